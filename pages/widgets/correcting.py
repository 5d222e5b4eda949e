"""The controls that edit a clustering. Each edit is saved as it is made."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from clustering_core.arrays import Ints
from clustering_core.data.wording import counted
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.feedback import finished, toasted
from pages.widgets.selection import Selection, select
from pages.widgets.shown import Shown
from pages.widgets.text import plain


def edit(shown: Shown, change: Callable[..., None], *arguments: object) -> None:
    """Make one of the editor's changes, and say what it did or why it could not be made."""
    with toasted():
        change(*arguments)
        history = shared_workspace().results.history(shown.run.id, shown.clustering.name)
        st.toast(plain(history.done[-1]), icon=":material/check:")


def undo_and_redo(shown: Shown) -> None:
    """Each button's tooltip names the edit."""
    done, undone = shared_workspace().results.history(shown.run.id, shown.clustering.name)
    steps = {"Undo": (done[-1:], shown.editor.undo), "Redo": (undone[:1], shown.editor.redo)}
    for label, (nearest, step) in steps.items():
        st.button(
            label,
            icon=f":material/{label.lower()}:",
            type="tertiary",
            help=plain(nearest[0]) if nearest else None,
            disabled=not nearest,
            key=label.lower(),
            on_click=step,
        )


def learning(shown: Shown) -> None:
    """Once items have been moved, offer to regroup the rest from them."""
    workspace, where = shared_workspace(), (shown.run.id, shown.clustering.name)
    if pending := st.session_state.get("learning"):
        job, before = pending
        if not finished(job):
            return
        del st.session_state["learning"]
        with toasted():
            job.result()
            st.toast(_lesson(before), icon=":material/school:", duration="long")
            st.rerun()
    if shown.has_space and (moved := workspace.results.corrections(*where)):
        st.button(
            "Learn from my corrections",
            icon=":material/school:",
            help=f"Take the {counted(moved, 'item')} that you moved as examples for the rest.",
            width="stretch",
            on_click=lambda: st.session_state.update(learning=(workspace.learn(*where), shown)),
        )


def _lesson(before: Shown) -> str:
    """A few items among thousands move unseen, and so does nothing at all."""
    now = Shown.of(before.run, before.clustering.name).clustering
    if moved := int((now.labels != before.clustering.labels).sum()):
        return f"{counted(moved, 'more item')} moved. Undo takes that back."
    return "No other item moved. Correct a few more, and try again."


def group_actions(shown: Shown, group: int) -> None:
    """Rename, merge and split."""
    editor, key = shown.editor, f"{shown.stamp}-{group}"
    with st.popover("Rename", size="small", key=f"rename-{key}"), st.form("rename", border=False):
        st.text_input("New name", shown.groups[group], key=f"name-{key}")
        st.form_submit_button(
            "Save",
            type="primary",
            on_click=lambda: edit(shown, editor.rename, group, st.session_state[f"name-{key}"]),
        )
    others = {other: name for other, name in shown.groups.items() if other != group}
    with st.popover("Merge", size="small", key=f"merge-{key}", disabled=not others):
        st.selectbox(
            "Merge with",
            list(others),
            index=None,
            format_func=others.__getitem__,
            key=f"with-{key}",
            on_change=lambda: _merge(shown, [group, st.session_state[f"with-{key}"]]),
        )
    with (
        st.popover("Split", size="small", key=f"split-{key}", disabled=not shown.has_space),
        st.form("split", border=False),
    ):
        st.number_input("Number of parts", 2, key="parts")
        st.form_submit_button("Split it", type="primary", on_click=partial(_split, shown, group))


def _merge(shown: Shown, groups: list[int]) -> None:
    edit(shown, shown.editor.merge, groups)
    left = Shown.of(shown.run, shown.clustering.name).groups
    select(shown, next((Selection("", group=g) for g in groups if g in left), None))


def _split(shown: Shown, group: int) -> None:
    edit(shown, shown.editor.split, group, st.session_state["parts"])
    select(shown, None)


def item_actions(shown: Shown, selection: Selection, rows: Ints) -> None:
    """Move the rows, or set them aside."""
    key = f"{shown.stamp}-{selection.token}"

    def change(how: Callable[..., None], *arguments: object) -> None:
        edit(shown, how, rows, *arguments)
        selection.ticked.clear()

    with st.popover("Move", size="small", key=f"move-{key}"):
        st.selectbox(
            f"Move {counted(len(rows), 'item')} to",
            shown.clustering.groups if shown.clustering.named else list(shown.groups.values()),
            index=None,
            placeholder="A group, or type a new name",
            accept_new_options=True,
            key=f"to-{key}",
            on_change=lambda: change(shown.editor.move, st.session_state[f"to-{key}"] or ""),
        )
    st.button(
        "Set aside",
        size="small",
        help="Take them out of every group. Nothing is deleted.",
        key="set-aside",
        on_click=partial(change, shown.editor.set_aside),
    )
