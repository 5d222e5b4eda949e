"""The clustering on view, which Explore, Compare, Share and the presentation all start from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

import numpy as np
import streamlit as st

from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.errors import InputError
from clustering_core.request import SINGLE
from clustering_core.workspace.edits import Editor
from clustering_core.workspace.jobs import Job
from clustering_core.workspace.runs import Run
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.feedback import POLL_SECONDS, progress_bar
from pages.widgets.heading import heading, need_collection, nothing_yet, picker
from pages.widgets.place import Place, look_at
from pages.widgets.text import distinct, items, plain

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Shown:
    """One clustering of a run, with the user's edits."""

    run: Run
    collection: Collection
    clustering: Clustering
    stamp: str
    """Changes whenever the clustering does."""
    space_key: str

    @classmethod
    def of(cls, run: Run, name: str) -> "Shown":
        """Read it from the workspace."""
        workspace = shared_workspace()
        while True:  # Names may arrive between the two reads, and caches trust the stamp.
            stamp = workspace.results.stamp(run.id, name)
            clustering = workspace.results.get(run.id, name)
            space_key = workspace.results.outcome(run.id, name).space
            if stamp == workspace.results.stamp(run.id, name):
                collection = workspace.collections.open(run.collection)
                return cls(run, collection, clustering, stamp, space_key)

    @property
    def editor(self) -> Editor:
        return shared_workspace().edit(self.run.id, self.clustering.name)

    @property
    def groups(self) -> dict[int, str]:
        """The groups that have items, by position."""
        filled = np.flatnonzero(self.clustering.sizes)
        return {int(group): self.clustering.groups[group] for group in filled}

    @property
    def has_space(self) -> bool:
        """First looks and newly placed items have no distances to map, search or regroup by."""
        return not (self.clustering.provisional or self.run.applies)

    def missing(self) -> dict[str, Job]:
        """The jobs that make the maps and names which it still lacks."""
        return shared_workspace().complete(self.run.id, self.clustering.name)


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function of a `Shown` until its clustering changes."""
    cache = st.cache_resource(
        max_entries=48, show_spinner=False, hash_funcs={Shown: lambda shown: shown.stamp}
    )
    return cache(function)


def remembered_by_space(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function of a `Shown` that reads only its space, which edits leave alone."""
    cache = st.cache_resource(
        max_entries=48, show_spinner=False, hash_funcs={Shown: lambda shown: shown.space_key}
    )
    return cache(function)


def need_groups(place: Place) -> tuple[Run, list[str]]:
    """The run on view and the names of its clusterings. Without any the page ends here."""
    need_collection(place)
    if place.run is None:
        nothing_yet("There are no groups yet.", "Choose how to group", "steer")
    names = shared_workspace().results.names(place.run.id)
    if not names and place.run.active:
        watch(place.run)
        nothing_yet("The groups will appear here as soon as they exist.", "Watch the run", "runs")
    if not names:
        nothing_yet("This run made no groups.", "See why", "runs")
    return place.run, names


def open_result(place: Place, title: str) -> Shown:
    """Draw the page's heading, with the choice of clustering and run, and keep the page fresh."""
    line = heading(title)
    switch = line.container(width="content")
    news = line.container(key="news")
    if place.run:
        with line:
            picker("Run", {run.id: run.name for run in place.runs}, place.run.id)
    run, names = need_groups(place)
    shown = Shown.of(run, place.by if place.by in names else names[0])
    with switch:
        grouping_switch(run, names, shown.clustering.name)
    with news:
        watch(run, shown)
    with st.container(key="notice"):
        _notice(shown)
    return shown


def _notice(shown: Shown) -> None:
    clustering, kind = shown.clustering, shown.collection.kind
    if error := shown.run.error:
        st.warning(f"This run stopped short. {plain(error)} Restart it under Runs.")
    elif clustering.provisional:
        seen = items(int(clustering.sizes.sum()), kind)
        st.info(f"A first look at {seen} of {len(shown.collection):,}. The rest will follow.")
    elif misfits := int(np.count_nonzero(clustering.record.get("fits_none", ()))):
        st.warning(f"No group fits {items(misfits, kind)}: see Worth a look on the Explore page.")


def grouping_switch(run: Run, names: list[str], current: str) -> None:
    """A button for each of the run's clusterings, unless it has just one about nothing special."""
    if names == [SINGLE]:
        return
    results = shared_workspace().results
    titles = distinct({name: plain(results.outcome(run.id, name).title) for name in names})
    st.session_state["grouping"] = current
    st.segmented_control(
        "Grouping",
        names,
        required=True,
        format_func=titles.__getitem__,
        key="grouping",
        on_change=lambda: look_at(
            collection=run.collection, run=run.id, by=st.session_state["grouping"]
        ),
        label_visibility="collapsed",
        size="large",
    )


def watch(run: Run, shown: Shown | None = None) -> None:
    """Show the run's progress, and redraw the page when the run has news or `shown` gets more."""
    jobs = [job for job in shown.missing().values() if not job.error] if shown else []
    stamps = _stamps(run.id)
    if shown and shown.stamp not in stamps:  # It has changed since it was read.
        st.rerun()
    if run.active or jobs:
        _watch(run, stamps, jobs)


@st.fragment(run_every=POLL_SECONDS)
def _watch(seen: Run, stamps: list[str], jobs: list[Job]) -> None:
    try:
        run = shared_workspace().runs.get(seen.id)
        news = run.state != seen.state or _stamps(run.id) != stamps
    except InputError:  # It was deleted in another tab.
        news = True
    if news or any(job.wait() for job in jobs):
        st.rerun()
    if run.active:
        progress_bar(run.status)


def _stamps(run_id: str) -> list[str]:
    results = shared_workspace().results
    return [results.stamp(run_id, name) for name in results.names(run_id)]
