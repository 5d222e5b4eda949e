"""The panel beside the map: the list of groups, or the selected items."""

from dataclasses import replace

import numpy as np
import streamlit as st

from clustering_core.analysis.notable import doubtful, typical
from clustering_core.arrays import Ints
from clustering_core.clustering import ASIDE
from clustering_core.presentation.palette import ASIDE_COLOUR, colours_for
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets import correcting, finding
from pages.widgets.feedback import finished
from pages.widgets.gallery import Clicks, Shelf, Tile, gallery
from pages.widgets.group_shelves import SAMPLES, group_shelves
from pages.widgets.naming import naming_button
from pages.widgets.paging import page_of
from pages.widgets.selection import Selection, select
from pages.widgets.shown import Shown
from pages.widgets.text import items, plain
from pages.widgets.tiles import tiles, tiles_per_page

GROUPS_PER_PAGE = 20
MOST_ROWS = 5000
ORDERS = {"Typical first": typical, "Doubtful first": doubtful}


def group_list(shown: Shown) -> None:
    """Every group with a few of its items. A click opens one."""
    _surprises(shown)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption("Click a group to open it, or lasso items on the map.")
        naming_button(shown, "Name them", size="small")
    slot = st.container()
    groups = tuple(page_of(list(shown.groups), GROUPS_PER_PAGE, "groups"))
    clicks = Clicks("shelf", lambda place: select(shown, Selection("", group=groups[place])))
    with slot:
        gallery(group_shelves(shown, groups), "groups", across=SAMPLES["images"], clicks=clicks)


def _surprises(shown: Shown) -> None:
    """One group only, or a word without items, needs its reason here and not under a tab."""
    clustering = shown.clustering
    edited = shared_workspace().results.history(shown.run.id, clustering.name).done
    if not edited and len(shown.groups) < max(len(clustering.groups), 2) and clustering.notes:
        st.info(plain(clustering.notes[0]))


def selection_panel(shown: Shown, selection: Selection) -> None:
    """The items, and what can be done with those that are ticked, or else with all of them."""
    group, rows = selection.group, selection.members(shown)
    title = selection.title if group is None else shown.groups[group]
    with st.container(horizontal=True, vertical_alignment="center", key="selection-title"):
        looking = selection.job and not selection.job.wait()
        amount = "" if looking else f" · {items(len(rows), shown.collection.kind)}"
        st.markdown(f"**{plain(title)}**{amount}", width="stretch")
        st.button(
            "All groups",
            icon=":material/close:",
            type="tertiary",
            on_click=select,
            args=(shown, None),
        )
    if selection.job:
        if not finished(selection.job):
            return
        selection.job.result()
        rows = selection.members(shown)
    if selection.query and shown.collection.kind in finding.WITH_MEANING:
        again = (shown, selection.query)
        st.button(
            "Search by meaning instead", size="small", on_click=finding.by_meaning, args=again
        )
    if not len(rows):
        st.caption("There are none.")
        return
    with st.container(key="actions", gap="xsmall"):
        _actions(shown, selection, rows)
    if group is not None:
        order = st.pills(
            "Order",
            list(ORDERS),
            default="Typical first",
            required=True,
            label_visibility="collapsed",
        )
        rows = ORDERS[order](shown.clustering, group, len(rows))
    slot = st.container()
    page = page_of(rows.tolist(), tiles_per_page(shown.collection.kind), f"page-{selection.token}")
    found = tiles(shown.run.collection, page)
    with slot:
        shelf = Shelf(tiles=found if group is not None else _with_groups(shown, found))
        gallery([shelf], "selected", clicks=Clicks("tile", selection.tick, selection.ticked))
    _all_columns(shown, rows)


def _all_columns(shown: Shown, rows: Ints) -> None:
    collection = shown.collection
    if collection.rows.shape[1]:
        with st.expander("These items as a table", key="columns", on_change="rerun") as table:
            if table.open:
                st.dataframe(collection.rows.iloc[collection.used[rows[:MOST_ROWS]]])


def _actions(shown: Shown, selection: Selection, rows: Ints) -> None:
    selection.ticked.intersection_update(rows.tolist())
    chosen = np.array(sorted(selection.ticked)) if selection.ticked else rows
    if not shown.clustering.provisional:
        with st.container(horizontal=True, gap="xsmall"):
            if selection.group is not None and not selection.ticked:
                correcting.group_actions(shown, selection.group)
            correcting.item_actions(shown, selection, chosen)
            if shown.has_space and (selection.group is None or selection.ticked):
                similar = (shown, chosen)
                st.button("More like this", size="small", on_click=finding.more_like, args=similar)
    if selection.ticked:
        st.caption(f"{len(chosen):,} ticked: the buttons act on these.")
    else:
        st.caption(f"{selection.hint} Click items to act on only some.")


def _with_groups(shown: Shown, found: list[Tile]) -> list[Tile]:
    """Tiles that carry the name and the colour of their group."""
    clustering = shown.clustering
    names = dict(enumerate(clustering.groups)) | {ASIDE: "Set aside"}
    colours = dict(enumerate(colours_for(clustering.groups))) | {ASIDE: ASIDE_COLOUR}
    labels = [int(clustering.labels[tile.row]) for tile in found]
    return [
        replace(tile, badge=names[label], colour=colours[label])
        for tile, label in zip(found, labels, strict=True)
    ]
