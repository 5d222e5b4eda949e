"""Any two clusterings or columns: a cross-table, a flow diagram or linked maps."""

from functools import partial
from typing import Any

import streamlit as st

from clustering_core.analysis.cross_table import Labeling, cross_table
from clustering_core.presentation import figures
from clustering_core.presentation.map_data import MapView
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.figure import show_figure
from pages.widgets.group_map import group_map
from pages.widgets.labelings import column_labeling, column_values, columns_of
from pages.widgets.matrices import show_matrix
from pages.widgets.place import go
from pages.widgets.selection import from_map
from pages.widgets.shown import Shown, watch
from pages.widgets.text import distinct

MOST_RUNS = 30
WAYS = ("Cross-table", "Flow", "Maps")


def two_groupings(shown: Shown) -> None:
    """Any two clusterings or columns of the collection."""
    sides = _sides(shown)
    if len(sides) < 2:
        st.info("There is nothing to compare with yet. Group the collection in another way first.")
        if st.button("Go to Steer"):
            go("steer")
        return
    titles = distinct(sides)
    here = (shown.run.id, shown.clustering.name)
    order = [here, *(side for side in sides if side != here)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = [
            st.selectbox(label, order, place, titles.__getitem__, key=f"side-{place}-{here}")
            for place, label in enumerate(("Compare", "with"))
        ]
        way = st.segmented_control(
            "As", WAYS, default=WAYS[0], required=True, size="large", key="way"
        )
    layers = [
        Shown.of(shared_workspace().runs.get(run), name) if run else name for run, name in chosen
    ]
    down, across = (
        Labeling.of_clustering(layer.clustering)
        if isinstance(layer, Shown)
        else column_labeling(shown.run.collection, layer)
        for layer in layers
    )
    table = cross_table(down, across)
    if way == "Maps":
        _linked_maps(shown, layers)
    elif way == "Flow" and table.counts.size:
        show_figure(figures.flow(table), "flow")
    else:
        stamps = [layer.stamp if isinstance(layer, Shown) else layer for layer in layers]
        show_matrix(shown, table, f"cross-table-{stamps}")


def _sides(shown: Shown) -> dict[tuple[str, str], str]:
    """Titles by (run, clustering), or by ("", column). Other readings may have other items."""
    workspace = shared_workspace()
    others = [run for run in workspace.runs.all(shown.run.collection) if run.id != shown.run.id]
    runs = [shown.run, *(run for run in others if run.collection == shown.run.collection)]
    sides = {
        (run.id, name): workspace.results.outcome(run.id, name).title
        + ("" if run is shown.run else f" in {run.name}")
        for run in runs[:MOST_RUNS]
        for name in workspace.results.names(run.id)
    }
    return sides | {("", name): f"Column {name}" for name in columns_of(shown.collection)}


def _linked_maps(shown: Shown, layers: list[Shown | str]) -> None:
    st.caption("Lasso items, or click a group's name, on one map to find them on the other.")
    rows = st.session_state.get(f"linked-{shown.run.collection}")
    for place, (column, side) in enumerate(zip(st.columns(2), layers, strict=True)):
        layer = side if isinstance(side, Shown) else shown
        colours = column_values(shown.run.collection, side) if isinstance(side, str) else None
        view = MapView(selected=rows, colour_by=colours, height=460)
        with column:
            group_map(layer, view, f"linked-map-{place}", partial(_link, layer))
            if layer.stamp != shown.stamp:
                watch(layer.run, layer)


def _link(layer: Shown, event: dict[str, Any]) -> None:
    selection = from_map(layer, event)
    st.session_state[f"linked-{layer.run.collection}"] = selection and selection.members(layer)
