"""How do I take it away?"""

import io
from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st
from plotly.graph_objects import Figure

from clustering_core.analysis.trends import popularity
from clustering_core.clustering import Clustering
from clustering_core.data.wording import listed, listing
from clustering_core.presentation import figures, recipes
from clustering_core.presentation.map_data import LAYOUTS
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.adding import add_collection
from pages.widgets.downloads import download, table_download, whole_clusterings
from pages.widgets.labelings import column_values
from pages.widgets.matrices import confusion
from pages.widgets.naming import naming_button
from pages.widgets.place import go, locate
from pages.widgets.shown import Shown, open_result
from pages.widgets.text import plain

TABLES = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet"}


def share_page() -> None:
    shown = open_result(locate(), "Share")
    if shown.clustering.provisional:
        return
    names(shown)
    with st.grid(3, min_column_width=300):
        for card in (folders, report, table, present, figure_files, new_items):
            card(shown)
    repeat(shown)


def names(shown: Shown) -> None:
    """Automatic names are guesses, and here they are about to reach other people."""
    every = [each.groups[g] for each in whole_clusterings(shown) for g in each.sizes.nonzero()[0]]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        coming = (job := shown.missing().get("names")) and not job.error
        lead = (
            "Names are on their way. Until then, others see"
            if coming
            else "Others will see these names:"
        )
        st.caption(f"{lead} {plain(listing(every, 12))}.")
        naming_button(shown, "Name the groups")


def present(shown: Shown) -> None:
    with st.card("Present it", icon=":material/co_present:"):
        st.markdown("The map and the groups on a whole screen, for a meeting.")
        st.space("stretch")
        if st.button("Present", icon=":material/play_arrow:"):
            go("present")


def report(shown: Shown) -> None:
    def make() -> str:
        from clustering_core.presentation.report import report_html

        results, run = shared_workspace().results, shown.run
        maps = {name: results.maps(run.id, name) for name in results.names(run.id)}
        return report_html(shown.collection, whole_clusterings(shown), maps, run.name)

    with st.card("Send a report", icon=":material/mail:"):
        st.markdown(
            "The findings, the live map and samples of each group, in one file for any browser. "
            "It contains your data."
        )
        st.space("stretch")
        download("Report", f"{shown.run.name}.html", make)


def table(shown: Shown) -> None:
    with st.card("Take the table", icon=":material/table:"):
        st.markdown("Your rows, each with its group and its confidence. Corrections are included.")
        st.space("stretch")
        with st.container(horizontal=True, gap="xsmall"):
            for label, suffix in TABLES.items():
                table_download(shown, label, suffix)


def folders(shown: Shown) -> None:
    def make(clusterings: list[Clustering]) -> io.BytesIO:
        from clustering_core.presentation.folders import write_sorted_zip

        write_sorted_zip(shown.collection, clusterings, archive := io.BytesIO())
        return archive

    if shown.collection.kind != "images":
        return
    every, name, title = whole_clusterings(shown), shown.run.name, shown.clustering.title
    with st.card("Sort into folders", icon=":material/folder_zip:"):
        ways = listed([f"**{plain(each.title)}**" for each in every])
        st.markdown(f"Your original pictures, in one folder for each group of {ways}.")
        st.space("stretch")
        with st.container(horizontal=True, gap="xsmall"):
            download("ZIP", f"{name}.zip", partial(make, every))
            if len(every) > 1:
                alone = partial(make, [shown.clustering])
                download(f"Only {plain(title)}", f"{name} ({title}).zip", alone)


def figure_files(shown: Shown) -> None:
    def make(draw: Callable[[], Figure], kind: Literal["png", "svg"]) -> bytes:
        from clustering_core.presentation.static import figure_bytes

        return figure_bytes(draw(), kind)

    offered = figure_choices(shown)
    with st.card("Save a figure", icon=":material/image:"):
        if not offered:
            st.caption("Figures appear here once there is a map, a known answer or a date.")
            return
        title = st.selectbox("Figure", list(offered), label_visibility="collapsed")
        st.space("stretch")
        with st.container(horizontal=True, gap="xsmall"):
            for kind in ("png", "svg"):
                download(kind.upper(), f"{title}.{kind}", partial(make, offered[title], kind))


def figure_choices(shown: Shown) -> dict[str, Callable[[], Figure]]:
    clustering, collection = shown.clustering, shown.collection
    offered: dict[str, Callable[[], Figure]] = {}
    for key, xy in shared_workspace().results.maps(shown.run.id, clustering.name).items():
        offered[LAYOUTS[key]] = partial(figures.scatter_map, xy, clustering)
    for name in collection.label_columns:
        offered[f"Confusion matrix against {name}"] = partial(
            figures.matrix, confusion(shown, name)
        )
    for name in collection.date_columns:
        index = popularity(column_values(shown.run.collection, name), clustering)
        offered[f"Popularity by {name}"] = partial(figures.trends, index, clustering)
    return offered


def new_items(shown: Shown) -> None:
    if shown.run.applies:
        return
    with st.card("Put new items into these groups", icon=":material/move_to_inbox:"):
        if added := add_collection("apply", like=shown.run.collection):
            run_id = shared_workspace().apply(shown.run.id, added.id)
            st.session_state["awaited"] = run_id
            go("runs", run=run_id, by=shown.clustering.name)


def repeat(shown: Shown) -> None:
    if shown.run.applies:
        return
    source, request = shown.collection.source, shown.run.request
    caption = "The run as it was started, without your corrections"
    with st.card("Repeat it from a script", icon=":material/terminal:", caption=caption):
        command, python = st.columns(2)
        python.code(recipes.python_lines(source, request), "python", wrap_lines=True)
        with command:
            st.code(recipes.command_line(source, request), recipes.SHELL, wrap_lines=True)
            if examples := recipes.examples_csv(request):
                download("The examples that it reads", recipes.EXAMPLES_FILE, lambda: examples)


share_page()
