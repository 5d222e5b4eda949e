"""What are the groups?"""

from collections.abc import Callable

import numpy as np
import streamlit as st

from clustering_core.analysis.cross_table import Labeling
from clustering_core.arrays import Ints
from clustering_core.presentation.map_data import LAYOUTS, MapView
from clustering_core.workspace.jobs import Job
from pages.widgets import correcting, details, finding, panel
from pages.widgets.downloads import table_download
from pages.widgets.feedback import explained
from pages.widgets.figure import load_plotly_in_a_pause
from pages.widgets.group_map import group_map
from pages.widgets.labelings import column_labeling, column_values, columns_of
from pages.widgets.place import locate
from pages.widgets.selection import from_map, select, selected
from pages.widgets.shown import Shown, open_result
from pages.widgets.text import plain
from pages.widgets.views import show_views

HEIGHT = 560


def explore_page() -> None:
    shown = open_result(locate(), "Explore")
    selection = selected(shown)
    left, right = st.columns([3, 2])
    with left, st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = map_controls(shown, None if selection is None else selection.members(shown))
    with right:
        finding.finder(shown)
        # Each selection gets a new panel, which starts at its top.
        key = f"panel-{selection.token if selection else 'groups'}"
        with st.container(height=HEIGHT, gap="xsmall", key=key), explained():
            correcting.learning(shown)
            with st.container(gap="xsmall"):
                if selection:
                    panel.selection_panel(shown, selection)
                else:
                    panel.group_list(shown)
    with left:
        group_map(shown, view, "map", lambda event: select(shown, from_map(shown, event)))
        still_to_come(shown.missing(), view.layout)
    if shown.has_space:
        show_views(shown, detail_views(shown), "explore-view")
    if not shown.run.active:
        load_plotly_in_a_pause()


def map_controls(shown: Shown, highlighted: Ints | None) -> MapView:
    layout = chosen_layout(shown) if shown.has_space else "mosaic"
    with st.container(width="content"):
        column, visible = colour_and_filter(shown)
    st.space("stretch")
    with st.container(horizontal=True, width="content", vertical_alignment="center"):
        correcting.undo_and_redo(shown)
        table_download(shown, "CSV", ".csv", type="tertiary", disabled=shown.clustering.provisional)
    return MapView(
        clustering=shown.clustering.name,
        layout=layout,
        colour_by=None if column is None else column_values(shown.run.collection, column),
        visible=visible,
        selected=highlighted,
        height=HEIGHT,
    )


def chosen_layout(shown: Shown) -> str:
    kind = shown.collection.kind
    return st.segmented_control(
        "Layout",
        list(LAYOUTS),
        default="mosaic" if kind == "images" else "tsne",
        required=True,
        format_func=LAYOUTS.__getitem__,
        label_visibility="collapsed",
        size="large",
        key=f"layout-{kind}",
        persist_state="session",
    )


def colour_and_filter(shown: Shown) -> tuple[str | None, Ints | None]:
    """The column to colour by, and the rows to show; None for the groups, and for all rows."""
    columns, key = columns_of(shown.collection), shown.run.collection
    with st.popover("Colour and filter", key="filter"):
        colour = st.selectbox("Colour by", columns, None, placeholder="Group", key=f"colour-{key}")
        by = st.selectbox("Filter by", columns, None, placeholder="Group", key=f"filter-{key}")
        labeling = (
            Labeling.of_clustering(shown.clustering) if by is None else column_labeling(key, by)
        )
        names = shown.groups if by is None else dict(enumerate(labeling.names))
        wanted = st.multiselect(
            "Show only",
            list(names),
            format_func=names.__getitem__,
            placeholder="Everything",
            key=f"only-{key}-{by}" if by else f"only-{shown.run.id}-{shown.clustering.name}",
        )
    return colour, np.flatnonzero(np.isin(labeling.codes, wanted)) if wanted else None


def still_to_come(jobs: dict[str, Job], layout: str) -> None:
    for key, what in {layout: f"The {LAYOUTS[layout]}", "names": "The groups' names"}.items():
        if key in jobs and jobs[key].error:
            st.warning(f"{what} could not be made. {plain(jobs[key].error)}")
        elif key in jobs:
            st.caption(f":material/hourglass_top: {what} will appear in a moment.")


def detail_views(shown: Shown) -> dict[str, Callable[[Shown], None]]:
    """The first is open until the user picks another."""
    views: dict[str, Callable[[Shown], None]] = {}
    if shown.collection.kind == "texts":
        views["Word clouds"] = details.word_clouds
    views["Did it follow me?"] = details.notes
    if shown.collection.date_columns:
        views["Over time"] = details.trends
    return views | {"Number of groups": details.group_count}


explore_page()
