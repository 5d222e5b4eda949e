"""The views under the map: word clouds, trends and the number of groups."""

from dataclasses import replace

import streamlit as st

from clustering_core.analysis.group_count import Curves, count_curves
from clustering_core.analysis.trends import PEAK, popularity
from clustering_core.data.wording import NOUNS
from clustering_core.methods.registry import ONE_CLOUD
from clustering_core.presentation import figures, training_figures
from clustering_core.presentation.thumbnails import data_uri
from clustering_core.presentation.timeline import Timeline, percent, timeline
from clustering_core.presentation.word_clouds import word_cloud
from pages.widgets.correcting import edit
from pages.widgets.figure import show_figure
from pages.widgets.gallery import Shelf, Tile, gallery
from pages.widgets.group_shelves import shelf_of
from pages.widgets.labelings import column_values
from pages.widgets.paging import page_of
from pages.widgets.shown import Shown, remembered_by_space
from pages.widgets.text import plain
from pages.widgets.words import group_keywords

CLOUDS_PER_PAGE = 12


def notes(shown: Shown) -> None:
    """Whether the grouping followed the request."""
    sentences = dict.fromkeys([*shown.clustering.notes, *shown.run.status.notes])
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in sentences))
    if not sentences:
        st.caption("There is nothing to report. The Compare page tells how solid the groups are.")


def word_clouds(shown: Shown) -> None:
    """The words that set each group apart."""
    st.caption("The larger a word, the more it sets its group apart from the others.")
    slot, weights = st.container(), group_keywords(shown)
    shelves: list[Shelf] = []
    for group in page_of(list(shown.groups), CLOUDS_PER_PAGE, "clouds"):
        shelf = shelf_of(shown, group)
        cloud = _cloud(tuple(weights[group].items()), shelf.colour)
        shelves.append(
            replace(shelf, cloud=cloud, tiles=[] if cloud else [Tile(text="No word stands out")])
        )
    with slot:
        gallery(shelves, "clouds", wall=True)


def trends(shown: Shown) -> None:
    """Which groups rose and fell, and each group's popularity over time."""
    columns = shown.collection.date_columns
    column = st.selectbox("Date", columns, width=260) if len(columns) > 1 else columns[0]
    dates = column_values(shown.run.collection, column)
    if moves := timeline(dates, shown.clustering):
        findings = moves.findings(NOUNS[shown.collection.kind])
        st.markdown("\n".join(f"- {plain(sentence)}" for sentence in findings))
        _courses(moves)
    show_figure(figures.trends(popularity(dates, shown.clustering), shown.clustering), "trends")


def _courses(moves: Timeline) -> None:
    span = f"{moves.periods[0]} to {moves.periods[-1]}"
    rows = [
        {
            "Group": course.name,
            span: course.popularity,
            f"Share before {moves.turn}": percent(course.shift.before),
            "Share since": percent(course.shift.after),
            "Change": course.move,
        }
        for course in moves.courses
    ]
    bars = st.column_config.BarChartColumn(width="large", y_min=0, y_max=PEAK, color="primary")
    st.dataframe(rows, hide_index=True, column_config={span: bars})


def group_count(shown: Shown) -> None:
    """Another number of groups, with the curves that help to choose it."""
    curves, key = _curves(shown), f"count-{shown.stamp}"
    control, chart = st.columns([1, 3], gap="medium")
    with control, st.form("count", border=False):
        st.markdown(f"There are **{len(shown.groups)}** now. We suggest **{curves.recommended}**.")
        if ONE_CLOUD in shown.clustering.notes:
            st.warning(ONE_CLOUD)
        st.number_input("Number of groups", 1, value=curves.recommended, key=key)
        st.form_submit_button(
            "Regroup", on_click=lambda: edit(shown, shown.editor.regroup, st.session_state[key])
        )
        st.caption("This replaces the groups and their names. Undo brings them back.")
    with chart:
        show_figure(training_figures.count_curves(curves), "count-curves")


@remembered_by_space
def _curves(shown: Shown) -> Curves:
    return count_curves(shown.clustering.space)


@st.cache_resource(max_entries=200, show_spinner=False)
def _cloud(weights: tuple[tuple[str, float], ...], colour: str) -> str:
    picture = word_cloud(dict(weights), colour)
    return data_uri(picture) if picture else ""
