"""Two labelings side by side: the scores, the matrix, and the items behind its cells."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from clustering_core.analysis.cross_table import CrossTable, Labeling, cross_table, verdicts
from clustering_core.arrays import Ints
from clustering_core.presentation import figures
from clustering_core.presentation.map_data import MapView
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.figure import clicked_point, show_figure
from pages.widgets.gallery import Shelf, gallery
from pages.widgets.group_map import group_map
from pages.widgets.labelings import column_labeling, column_values, columns_of
from pages.widgets.paging import page_of
from pages.widgets.place import go
from pages.widgets.selection import from_map
from pages.widgets.shown import Shown, remembered, watch
from pages.widgets.text import distinct, items, plain
from pages.widgets.tiles import tiles, tiles_per_page

SCORES = {
    "acc": ("Accuracy (ACC)", "The share of items in the group that is matched to their class."),
    "nmi": (
        "Shared information (NMI)",
        "0 where one tells nothing of the other, 1 where they are the same.",
    ),
    "ari": ("Agreement on pairs (ARI)", "0 is what chance gives, 1 is full agreement."),
    "jaccard": ("Pair Jaccard", "Of the pairs that either puts together, the share that both do."),
}
MOST_RUNS = 30


def against_reference(shown: Shown) -> None:
    """The confusion matrix against one column of reference labels, the nearest by default."""
    references = shown.collection.label_columns
    if not references:
        st.info("This collection has no known answers. If a column holds some, mark it under Data.")
        if st.button("Go to Data"):
            go("data")
        return
    column = st.pills(
        "Known answers",
        references,
        default=nearest_reference(shown),
        required=True,
        format_func=plain,
        key=f"reference-{shown.run.id}-{shown.clustering.name}",
    )
    table = confusion(shown, column)
    if _matrix(shown, table, f"confusion-{shown.stamp}-{references.index(column)}"):
        _verdicts(shown, table)


@remembered
def confusion(shown: Shown, column: str) -> CrossTable:
    """The column's classes down, the groups across."""
    reference = column_labeling(shown.run.collection, column)
    return cross_table(reference, Labeling.of_clustering(shown.clustering))


@remembered
def nearest_reference(shown: Shown) -> str:
    """The reference label that the clustering agrees with most."""
    scores = {name: confusion(shown, name).scores() for name in shown.collection.label_columns}
    return max(scores, key=lambda name: getattr(scores[name], "nmi", -1))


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
    chosen = [
        column.selectbox(label, order, place, titles.__getitem__, key=f"side-{place}-{here}")
        for place, (label, column) in enumerate(
            zip(("Compare", "with"), st.columns(2), strict=True)
        )
    ]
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
    way = st.pills(
        "As",
        ["Cross-table", "Flow", "Maps"],
        default="Cross-table",
        required=True,
        label_visibility="collapsed",
        key="way",
    )
    if way == "Maps":
        _linked_maps(shown, layers)
    elif way == "Flow" and table.counts.size:
        show_figure(figures.flow(table), "flow")
    else:
        stamps = [layer.stamp if isinstance(layer, Shown) else layer for layer in layers]
        _matrix(shown, table, f"cross-table-{stamps}")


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
    for place, (column, layer) in enumerate(zip(st.columns(2), layers, strict=True)):
        view = MapView(selected=rows, height=480)
        if isinstance(layer, str):
            layer, view = shown, replace(view, colour_by=column_values(shown.run.collection, layer))
        with column:
            group_map([layer], view, f"linked-map-{place}", partial(_link, layer))
            if layer.stamp != shown.stamp:
                watch(layer.run, layer.missing())


def _link(layer: Shown, event: dict[str, Any]) -> None:
    selection = from_map(layer, event)
    st.session_state[f"linked-{layer.run.collection}"] = selection and selection.members(layer)


def _matrix(shown: Shown, table: CrossTable, key: str) -> bool:
    """Returns whether there was anything to show."""
    scores = table.scores()
    if scores is None:
        st.info("No item has a value in both.")
        return False
    with st.grid(4, min_column_width=170):
        for name, (label, meaning) in SCORES.items():
            st.metric(label, f"{getattr(scores, name):.2f}", help=meaning, border=True)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        cell = clicked_point(figures.matrix(table), key)
    with right:
        st.caption("Each number counts the items that its row and its column share. Click one.")
        i, j = (cell[0], cell[1]) if cell else _largest_mismatch(table)
        title = f"{table.down_names[i]} × {table.across_names[j]}"
        _items(shown, title, table.items_in(i, j), "cell")
    return True


def _largest_mismatch(table: CrossTable) -> tuple[int, int]:
    """The fullest cell off the diagonal; the first cell where all items are on it."""
    off = table.counts * ~np.eye(*table.counts.shape, dtype=bool)
    return divmod(int(off.argmax()), off.shape[1])


def _verdicts(shown: Shown, table: CrossTable) -> None:
    names = table.down_names
    i = st.selectbox(
        "Look closer at one class", range(len(names)), None, names.__getitem__, width=300
    )
    if i is None:
        return
    titles = ("In its group", "Missed: in other groups", "Intruding from other classes")
    for column, title, rows in zip(st.columns(3), titles, verdicts(table, i), strict=True):
        with column:
            _items(shown, title, rows, title.split()[0].strip(":").lower())


def _items(shown: Shown, title: str, rows: Ints, key: str) -> None:
    kind, slot = shown.collection.kind, st.container()
    page = page_of(rows.tolist(), tiles_per_page(kind) // 2, f"{key}-page-{title}")
    shelf = Shelf(
        title=title, detail=items(len(rows), kind), tiles=tiles(shown.run.collection, page)
    )
    with slot:
        gallery([shelf], f"items-{key}")
