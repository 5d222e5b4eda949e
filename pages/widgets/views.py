"""Tabs of which only the open one is computed."""

from collections.abc import Callable, Mapping

import streamlit as st

from pages.widgets.feedback import explained
from pages.widgets.shown import Shown


def show_views(shown: Shown, views: Mapping[str, Callable[[Shown], None]], key: str) -> None:
    """`st.session_state[key]` is the title of the open tab, and another page may set it."""
    if st.session_state.get(key) not in views:
        st.session_state.pop(key, None)
    for tab, view in zip(
        st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab, explained():
                view(shown)
