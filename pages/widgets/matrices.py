"""Confusion matrices with their scores, and the items behind their cells."""

import numpy as np
import streamlit as st

from clustering_core.analysis.cross_table import CrossTable, Labeling, cross_table, verdicts
from clustering_core.arrays import Ints
from clustering_core.presentation import figures
from pages.widgets.figure import clicked_point
from pages.widgets.gallery import Shelf, gallery
from pages.widgets.labelings import column_labeling
from pages.widgets.paging import page_of
from pages.widgets.place import go
from pages.widgets.shown import Shown, remembered
from pages.widgets.text import items, plain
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
NO_ANSWERS = (
    "This run had no known answers. If a column holds some, mark it under Data and start a new "
    "run, because this one may have used that column to make its groups."
)


def against_reference(shown: Shown) -> None:
    """The confusion matrix against one column of reference labels, the nearest by default."""
    references = shown.collection.label_columns
    if not references:
        st.info(NO_ANSWERS)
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
    if show_matrix(shown, table, f"confusion-{shown.stamp}-{references.index(column)}"):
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


def show_matrix(shown: Shown, table: CrossTable, key: str) -> bool:
    """The scores, the matrix and one cell's items. False where there is nothing to show."""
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
        st.caption("Each cell holds the items that its row and its column share. Click one.")
        i, j = (cell[0], cell[1]) if cell else _largest_mismatch(table)
        down, across = table.down_names[i], table.across_names[j]
        title = f"Row “{down}”, column “{across}”"
        _items(shown, title, table.items_in(i, j), "cell")
    return True


def _largest_mismatch(table: CrossTable) -> tuple[int, int]:
    """The fullest cell off the diagonal; the first cell where all items are on it."""
    off = table.counts.copy()
    np.fill_diagonal(off, 0)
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
