"""The keywords of each group of texts."""

import streamlit as st

from clustering_core.analysis.keywords import Terms, count_terms, keywords
from clustering_core.data.items import Texts
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.shown import Shown, remembered


@remembered
def group_keywords(shown: Shown) -> list[dict[str, float]]:
    """Weights by word, for each group."""
    clustering = shown.clustering
    return keywords(_terms(shown.run.collection), clustering.labels, len(clustering.groups))


@st.cache_resource(max_entries=3, show_spinner="Counting words…")
def _terms(collection_id: str) -> Terms:
    texts = shared_workspace().collections.open(collection_id).items
    assert isinstance(texts, Texts)
    return count_terms(texts.texts)
