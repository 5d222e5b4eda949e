"""The canvas map on a page."""

from collections.abc import Callable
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
    data = map_payload(_items(shown.run.collection), [shown.clustering], maps, view)
    mount(data=data, key=key, on_selection_change=report)


@st.cache_resource(max_entries=3, show_spinner="Laying out the map…")
def _items(collection_id: str) -> MapItems:
    return map_items(shared_workspace().collections.open(collection_id))
