"""How pages show problems and work in progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from clustering_core.errors import InputError
from clustering_core.workspace.jobs import Job
from clustering_core.workspace.tracking import Status
from pages.widgets.text import duration, plain, size

POLL_SECONDS = 0.7


@contextmanager
def explained() -> Iterator[None]:
    """Show a problem that the user can fix in place of the rest of the block."""
    try:
        yield
    except InputError as error:
        st.error(plain(error), icon=":material/error:")


@contextmanager
def toasted() -> Iterator[None]:
    """Like `explained`, for callbacks, which have no place on the page. Also a decorator."""
    try:
        yield
    except InputError as error:
        st.toast(plain(error), icon=":material/error:", duration="long")


def progress_bar(status: Status) -> None:
    """The stage, how far it is and the time that it still needs."""
    parts = [f"**{plain(status.stage)}**"]
    if status.total and status.unit == "bytes":
        parts.append(f"{size(status.done)} of {size(status.total)}")
    elif status.total:
        parts.append(f"{status.done:,} of {status.total:,} {plain(status.unit)}")
    if status.seconds_left:
        parts.append(f"about {duration(status.seconds_left)} left")
    st.progress(status.fraction, " · ".join(parts))


def finished(job: Job) -> bool:
    """Whether the job has ended. Until it has, show its progress, and then redraw the page."""
    if job.wait():
        return True
    _follow(job)
    return False


@st.fragment(run_every=POLL_SECONDS)
def _follow(job: Job) -> None:
    if job.wait():
        st.rerun()
    progress_bar(job.status)


@st.dialog("Are you sure?")
def confirm(question: str, verb: str, action: Callable[[], None]) -> None:
    """Ask before something that cannot be undone. `question` is plain text."""
    st.text(question)
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Keep it"):
            st.rerun()
        if st.button(verb, type="primary", key="confirmed"):
            with explained():
                action()
                st.rerun()
