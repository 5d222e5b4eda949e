"""The top of a page, and what it says when there is nothing to show yet."""

from collections.abc import Mapping
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering_core.workspace.collections import CollectionInfo
from pages.widgets.place import Place, go, look_at
from pages.widgets.text import distinct


def heading(title: str, question: str = "") -> DeltaGenerator:
    """The page's title. Controls that are written to the result stand on its line."""
    line = st.container(horizontal=True, vertical_alignment="center", key="heading")
    line.title(title, anchor=False, width="content")
    if question:
        line.caption(question)
    return line


def nothing_yet(sentence: str, label: str, page: str) -> NoReturn:
    """End the page with the next step to take."""
    with st.container(border=True, horizontal_alignment="center"):
        st.space("medium")
        st.subheader(sentence, anchor=False, text_alignment="center")
        if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
            go(page)
        st.space("medium")
    st.stop()


def need_collection(place: Place) -> CollectionInfo:
    """The collection on view. Without one the page ends here."""
    if place.collection is None:
        nothing_yet("First load some pictures, texts or a table.", "Go to Data", "data")
    return place.collection


def picker(label: str, names: Mapping[str, str], current: str) -> None:
    """A list, by id, of collections or runs. `label` in lower case is the URL's key for them."""
    key = f"pick-{label}"
    st.session_state[key] = current
    st.selectbox(
        label,
        list(names),
        format_func=distinct(names).__getitem__,
        key=key,
        on_change=lambda: look_at(**{label.lower(): st.session_state[key]}),
        label_visibility="collapsed",
        width=300,
    )
