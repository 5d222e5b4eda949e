"""The items that the user is looking at, however they were found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st

from clustering_core.arrays import Ints
from clustering_core.workspace.files import new_id
from clustering_core.workspace.jobs import Job
from pages.widgets.shown import Shown


@dataclass
class Selection:
    """Fixed rows, a group's present members, or the rows that a job will find."""

    title: str
    rows: Sequence[int] | Ints = ()
    hint: str = ""
    group: int | None = None
    job: Job | None = None
    query: str = ""
    """The words of a search by letters, which can be repeated by meaning."""
    ticked: set[int] = field(default_factory=set)
    token: str = field(default_factory=new_id)
    """Gives each selection widgets of its own."""

    def members(self, shown: Shown) -> Ints:
        """The rows, in the order in which to show them."""
        if self.group is not None:
            return np.flatnonzero(shown.clustering.labels == self.group)
        if self.job and self.job.wait() and not self.job.error:
            found = self.job.result()  # Rows, or sets of rows.
            return np.hstack(found) if found else np.empty(0, int)
        return np.asarray(self.rows, int)

    def tick(self, row: int) -> None:
        """Tick an item, or untick it."""
        self.ticked ^= {row}


def select(shown: Shown, selection: Selection | None, searched: str = "") -> None:
    """Replace the selection. For callbacks only, since the search box is set to `searched`."""
    st.session_state["query"] = searched
    st.session_state["selection"] = (shown.run.id, shown.clustering.name, selection)


def selected(shown: Shown) -> Selection | None:
    """Rows stay selected across a run's clusterings, to show where they go; a group does not."""
    run_id, name, selection = st.session_state.get("selection", (None, None, None))
    if selection is None or run_id != shown.run.id:
        return None
    if selection.group is not None and (
        name != shown.clustering.name or selection.group not in shown.groups
    ):
        return None
    return selection


def from_map(shown: Shown, event: dict[str, Any]) -> Selection | None:
    """What the user lassoed or clicked."""
    if event["how"] == "group" and event["group"] in shown.groups:
        return Selection("", group=event["group"])
    return Selection("Selected on the map", event["rows"]) if event["rows"] else None
