"""Ways to find items: by words, by example, and lists of those worth a look."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from clustering_core.analysis import notable, search
from clustering_core.arrays import Ints
from clustering_core.clustering import ASIDE
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.feedback import toasted
from pages.widgets.selection import Selection, select
from pages.widgets.shown import Shown

FOUND = 60
WITH_MEANING = ("images", "texts")


def finder(shown: Shown) -> None:
    """The search box and the menu of lists."""
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        st.text_input(
            "Search",
            placeholder="Search",
            icon=":material/search:",
            label_visibility="collapsed",
            key="query",
            on_change=lambda: _search(shown, st.session_state["query"].strip()),
        )
        st.menu_button(
            "Worth a look",
            list(lists := _lists(shown)),
            key="list",
            on_click=lambda: select(shown, lists[st.session_state["list"]](shown)),
        )


def _search(shown: Shown, query: str) -> None:
    if not query:
        select(shown, None)
        return
    rows = search.containing(shown.collection, query)
    if len(rows) or shown.collection.kind not in WITH_MEANING:
        select(shown, Selection(f"Containing “{query}”", rows, query=query), query)
    else:
        by_meaning(shown, query)


@toasted()
def by_meaning(shown: Shown, query: str) -> None:
    """Select the items that the words describe best."""
    job = shared_workspace().search(shown.run.collection, query, FOUND)
    found = Selection(f"Most like “{query}”", hint="The best match comes first.", job=job)
    select(shown, found, query)


def more_like(shown: Shown, rows: Ints) -> None:
    """Select the items nearest to these, as this grouping sees them."""
    found = search.more_like(shown.clustering.space, rows, FOUND)
    select(shown, Selection("More like these", found, "The most alike comes first."))


def _doubtful(shown: Shown) -> Selection:
    rows = notable.doubtful(shown.clustering, None, FOUND)
    return Selection("Doubtful items", rows, "The likeliest mistakes come first.")


def _helpful(shown: Shown) -> Selection:
    from clustering_core.interests.examples import worth_asking

    hint = "Move each to its right group, even if it is there already; then let Regroup learn."
    return Selection("Your answer helps most", worth_asking(shown.clustering, count=12), hint)


def _outliers(shown: Shown) -> Selection:
    count = min(FOUND, len(shown.collection) // 10 + 1)
    rows = shared_workspace().results.outliers(shown.run.id, shown.clustering.name, count)
    return Selection("Outliers", rows, "The least like any other comes first.")


def _duplicates(shown: Shown) -> Selection:
    job = shared_workspace().near_duplicates(shown.run.collection)
    return Selection("Near-duplicates", hint="Copies stand next to each other.", job=job)


def _aside(shown: Shown) -> Selection:
    rows = np.flatnonzero(shown.clustering.labels == ASIDE)
    return Selection("Set aside", rows, "Move an item to bring it back.")


def _misfits(shown: Shown) -> Selection:
    rows = np.flatnonzero(shown.clustering.record["fits_none"])
    return Selection("Fitting no group", rows, "Each is in its nearest group, but unlike it.")


def _lists(shown: Shown) -> dict[str, Callable[[Shown], Selection]]:
    lists = {"Doubtful items": _doubtful, "Near-duplicates": _duplicates, "Items set aside": _aside}
    if shown.has_space:
        lists |= {"Outliers": _outliers, "Where your answer helps most": _helpful}
    if "fits_none" in shown.clustering.record:
        lists["Items that fit no group"] = _misfits
    return dict(lists)
