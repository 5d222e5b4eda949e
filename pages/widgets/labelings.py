"""A collection's columns, for colouring, filtering and comparing."""

import pandas as pd
import streamlit as st

from clustering_core.analysis.cross_table import Labeling
from clustering_core.data.collection import Collection
from clustering_core.workspace.workspace import shared_workspace


def columns_of(collection: Collection) -> list[str]:
    """Every column but the text itself, with the reference labels first."""
    others = [name for name in collection.rows.columns if name != collection.text_column]
    return list(dict.fromkeys([*collection.label_columns, *others]))


@st.cache_resource(max_entries=16, show_spinner=False)
def column_labeling(collection_id: str, name: str) -> Labeling:
    """One class for each of the column's values."""
    return Labeling.of_values(
        name, shared_workspace().collections.open(collection_id).reference(name)
    )


@st.cache_resource(max_entries=16, show_spinner=False)
def column_values(collection_id: str, name: str) -> pd.Series:
    """The column as numbers or dates where it holds them."""
    return shared_workspace().collections.open(collection_id).typed(name).rename(name)
