"""What is running, how far is it, and what did I run before?"""

from datetime import datetime
from functools import partial
from importlib import import_module

import streamlit as st

from clustering_core.errors import InputError
from clustering_core.methods.registry import METHODS
from clustering_core.presentation.training_figures import loss_curves
from clustering_core.workspace.runs import Run
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.feedback import POLL_SECONDS, confirm, progress_bar, toasted
from pages.widgets.figure import show_figure
from pages.widgets.gallery import gallery
from pages.widgets.group_map import prepare_map
from pages.widgets.heading import heading, need_collection, nothing_yet
from pages.widgets.paging import page_of
from pages.widgets.place import go, locate, look_at
from pages.widgets.shown import Shown
from pages.widgets.text import duration, plain

STATES = {
    "queued": ":gray-badge[Waiting]",
    "running": ":blue-badge[Running]",
    "done": ":green-badge[Done]",
    "failed": ":red-badge[Failed]",
    "cancelled": ":gray-badge[Cancelled]",
    "interrupted": ":orange-badge[Interrupted]",
}
RUNS_PER_PAGE = 8


def runs_page() -> None:
    place = locate()
    heading("Runs", "Work goes on if you close this page")
    need_collection(place)
    if place.run is None:
        nothing_yet("This collection has not been grouped yet.", "Choose how to group", "steer")
    else:
        with st.container(border=True, key="run"):
            run_on_view(place.run)
    every_run(place.run)
    if place.run and place.run.active:
        # What Explore will need is made during the wait, and only after this page is drawn.
        prepare_map(place.run.collection)
        import_module("pages.widgets.group_shelves")


def run_on_view(run: Run) -> None:
    names = shared_workspace().results.names(run.id)
    go_on_to_explore(run, names)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(run.name), anchor=False, width="content")
        st.markdown(STATES[run.state], width="stretch")
        actions(run)
    if run.active:
        live(run.id, run.state, names)
    else:
        ending(run, names)
    if names:
        groupings(run, names)


def go_on_to_explore(run: Run, names: list[str]) -> None:
    """Whoever waits here for the first groups is taken to them; proposals are picked here."""
    if run.active and not names:
        st.session_state["awaited"] = run.id
    elif st.session_state.pop("awaited", None) == run.id and names and not run.request.discover:
        go("explore")


def actions(run: Run) -> None:
    workspace = shared_workspace()
    if run.active:
        if run.state == "running" and METHODS[run.request.method].trains:
            st.button(
                "Finish early",
                help="End the training now and keep the result so far.",
                disabled=run.wish is not None,
                on_click=workspace.runs.finish_early,
                args=(run.id,),
            )
        cancelling = run.wish == "cancel"
        st.button("Cancel", disabled=cancelling, on_click=workspace.runs.cancel, args=(run.id,))
        return
    if run.state != "done":
        st.button(
            "Restart",
            type="primary",
            help="What was done already is not done again.",
            on_click=workspace.restart,
            args=(run.id,),
        )
    with st.popover("Rename"), st.form(f"rename-{run.id}", border=False):
        st.text_input("The run's name", run.name, key=f"name-{run.id}")
        st.form_submit_button("Save", on_click=rename, args=(run,))
    question = f"This deletes the run {run.name} with its groups and your corrections."
    st.button("Delete", on_click=confirm, args=(question, "Delete", partial(delete, run)))


@toasted()
def rename(run: Run) -> None:
    shared_workspace().runs.rename(run.id, st.session_state[f"name-{run.id}"])


def delete(run: Run) -> None:
    shared_workspace().runs.delete(run.id)
    look_at(collection=run.collection)


@st.fragment(run_every=POLL_SECONDS)
def live(run_id: str, state: str, names: list[str]) -> None:
    workspace = shared_workspace()
    try:
        run = workspace.runs.get(run_id)
    except InputError:  # It was deleted in another tab.
        st.rerun()
    if (run.state, workspace.results.names(run_id)) != (state, names):
        st.rerun()
    progress_bar(run.status)
    if run.state == "queued":
        st.caption("It starts as soon as the work before it is done.")
    else:
        timing(f"Running for {duration(run.seconds)}", run)
    remarks(run)
    if curves := workspace.runs.losses(run_id):
        title, terms = list(curves.items())[-1]
        # Only whoever chose a method that trains has asked to watch it.
        trains = METHODS[run.request.method].trains
        with st.expander("How the fit improves", trains, type="compact", on_change="rerun") as box:
            if box.open:
                chart = loss_curves(
                    terms, f"{title}: what it tries to lower", "Epoch" if trains else "Try"
                )
                show_figure(chart, "loss")


def timing(sentence: str, run: Run) -> None:
    """With the device. Its engine and precision, which follow in brackets, go to the tooltip."""
    device, _, engine = (run.status.device or "CPU").partition(" (")
    st.caption(f"{sentence} on {plain(device)}", help=plain(engine.rstrip(")")) or None)


def ending(run: Run, names: list[str]) -> None:
    if run.error:
        st.error(plain(run.error), icon=":material/error:")
    elif run.state == "done":
        timing(f"Took {duration(run.seconds)}", run)
    remarks(run)
    if not names and st.button("Try another way of grouping", icon=":material/explore:"):
        go("steer")


def remarks(run: Run) -> None:
    for note in run.status.notes:
        st.info(plain(note), icon=":material/info:")


def groupings(run: Run, names: list[str]) -> None:
    from pages.widgets.group_shelves import grouping_shelf

    if run.request.discover:
        st.markdown("**Pick a grouping to explore.** Each colour under the samples is one group.")
    with st.grid(2, min_column_width=420):
        for position, name in enumerate(names):
            with st.container(gap="xsmall"):
                gallery([grouping_shelf(Shown.of(run, name))], f"grouping-{position}", across=12)
                if st.button("Explore this", key=f"explore-{position}", type="primary"):
                    go("explore", run=run.id, by=name)


def every_run(current: Run | None) -> None:
    others = [run for run in shared_workspace().runs.all() if not current or run.id != current.id]
    if not others:
        return
    st.subheader("Other runs", anchor=False)
    slot = st.container(gap="xsmall")
    for run in page_of(others, RUNS_PER_PAGE, "runs"):
        with slot.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(run.name)}** &nbsp;{STATES[run.state]}", width="stretch")
            st.caption(f"{datetime.fromtimestamp(run.created):%d %b %Y, %H:%M}", width="content")
            if st.button("Open", key=f"open-{run.id}", size="small"):
                go("runs", run=run.id)


runs_page()
