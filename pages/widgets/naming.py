"""One form for the run's title and the names of all its groups, each beside its items."""

from dataclasses import replace
from typing import Any

import streamlit as st

from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.feedback import explained
from pages.widgets.gallery import gallery
from pages.widgets.group_shelves import SAMPLES, group_shelves
from pages.widgets.shown import Shown
from pages.widgets.text import plain

MOST_GROUPS = 40


def naming_button(shown: Shown, label: str, **style: Any) -> None:
    """The form stays open while maps that arrive in the background redraw the page."""
    if st.button(label, icon=":material/edit:", disabled=shown.clustering.provisional, **style):
        st.session_state["naming"] = shown.run.id
    if st.session_state.get("naming") == shown.run.id:
        _form(shown)


def _close() -> None:
    st.session_state.pop("naming", None)


@st.dialog("Name the groups", width="medium", on_dismiss=_close)
def _form(shown: Shown) -> None:
    run, workspace = shown.run, shared_workspace()
    every = (Shown.of(run, name) for name in workspace.results.names(run.id))
    whole = [each for each in every if not each.clustering.provisional]
    with st.form("names", border=False):
        title = st.text_input("Title of the report and the files", run.name)
        st.caption("Groups that you give the same name are merged. Undo takes that back.")
        with st.container(gap="xsmall"):
            # The grouping on view comes first.
            whole.sort(key=lambda each: each.clustering.name != shown.clustering.name)
            typed = [_names(each, place) for place, each in enumerate(whole)]
        saved = st.form_submit_button("Save the names", type="primary")
    if saved:
        with explained():
            if title != run.name:
                workspace.runs.rename(run.id, title)
            for each, names in zip(whole, typed, strict=True):
                if names:
                    each.editor.rename_all(names)
            _close()
            st.rerun()


def _names(shown: Shown, place: int) -> dict[int, str]:
    """The names that the user changed, by group."""
    sizes = shown.clustering.sizes
    groups = tuple(sorted(shown.groups, key=lambda group: -sizes[group])[:MOST_GROUPS])
    cut = f": the {MOST_GROUPS} largest" if len(groups) < len(shown.groups) else ""
    st.markdown(f"**{plain(shown.clustering.title)}**{cut}")
    typed = {}
    for group, shelf in zip(groups, group_shelves(shown, groups), strict=True):
        field, samples = st.columns([1, 2], vertical_alignment="center")
        key = f"name-{shown.run.id}-{shown.clustering.name}-{group}-{shelf.title}"
        typed[group] = field.text_input(shelf.detail, shelf.title, key=key)
        with samples:
            gallery([replace(shelf, title="")], f"named-{place}-{group}", across=SAMPLES["images"])
    return {group: name for group, name in typed.items() if name != shown.groups[group]}
