"""The canvas map on a page."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import streamlit as st

from clustering_core.presentation.map_data import (
    MapItems,
    MapView,
    map_items,
    map_payload,
    map_script,
    map_style,
)
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.shown import Shown

# Only variables reach into a component, so style.css sizes the map to the window through these.
_FIT = """
.rg-map { height: var(--map-height, var(--rg-height)); }
.rg-choices.rg-tools:not(:empty) { display: var(--map-tools, flex); }
.rg-names { font-size: min(var(--map-names, 1em), 17px); } /* A block has little room above it. */
.rg-names:not([data-layout="mosaic"]) { font-size: var(--map-names, 1em); }
"""
_PREPARING = ThreadPoolExecutor(3)


def group_map(
    shown: Shown,
    view: MapView,
    key: str,
    on_select: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """Under one key, items glide from one clustering or layout to the next."""
    name = shown.clustering.name
    maps = {name: shared_workspace().results.maps(shown.run.id, name)}

    def report() -> None:
        if on_select and (event := st.session_state[key]["selection"]):
            on_select(event)

    mount = st.components.v2.component("regroup_map", js=map_script(), css=map_style() + _FIT)
    if not (items := prepare_map(shown.run.collection)).done():
        with st.spinner("Laying out the map…"):
            items.result()
    data = map_payload(items.result(), [shown.clustering], maps, view)
    mount(data=data, key=key, on_selection_change=report)


def _sound(items: Future[MapItems]) -> bool:
    return not (items.done() and items.exception())


@st.cache_resource(max_entries=3, show_spinner=False, validate=_sound)
def prepare_map(collection_id: str) -> Future[MapItems]:
    """Start on the thumbnails, which take seconds for thousands of pictures and need no groups."""
    return _PREPARING.submit(map_items, shared_workspace().collections.open(collection_id))
