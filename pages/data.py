"""What did I load, and what was left out and why?"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from clustering_core.arrays import sample_rows
from clustering_core.data.demos import DEMOS, PREFIX, PUBLIC_SETS
from clustering_core.data.wording import counted
from clustering_core.interests.catalogue import entries_for
from clustering_core.paths import ASSETS
from clustering_core.workspace.collections import CollectionInfo
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets import reading
from pages.widgets.adding import add_collection
from pages.widgets.feedback import confirm, explained
from pages.widgets.gallery import Shelf, gallery
from pages.widgets.heading import heading
from pages.widgets.place import go, locate, look_at
from pages.widgets.steering import Form
from pages.widgets.text import items, plain, size
from pages.widgets.tiles import tiles

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection

ICONS = {"images": "imagesmode", "texts": "notes", "table": "table", "vectors": "data_array"}
PREVIEW_PICTURES = 30
PREVIEW_ROWS = 200
SHORTCUTS = 2
"""So many of the built-in interests have a button that opens Steer with their card ticked."""


def data_page() -> None:
    current = locate().collection
    if current:
        heading("Data", "What is loaded, and what was left out")
    else:
        welcome()
    side, main = st.columns([1, 2], gap="medium")
    with side:
        with st.card("Add your own", icon=":material/upload:", height="content"):
            if added := add_collection("add"):
                look_at(collection=added.id)
                st.rerun()
        if current:
            stored(current)
    with main:
        if current:
            with st.container(border=True), explained():
                describe(current)
        demos()


def welcome() -> None:
    words, picture = st.columns([3, 2], gap="large", vertical_alignment="center")
    with words.container(key="welcome"):
        st.title("Group your data the way you mean it", anchor=False)
        st.markdown(
            "Fruit by colour or by kind, messages by topic or by mood. Say what matters, and "
            "**Regroup** sorts your pictures, texts or table that way. Your data stays with you."
        )
    picture.image(ASSETS / "welcome.svg", width=440, alt="Objects regroup by colour, then by shape")


def demos() -> None:
    grid = st.grid(2, min_column_width=220)
    for name, description in DEMOS.items():
        with grid.card(f"Demo: {name}"):
            st.caption(plain(description))
            st.space("stretch")
            if st.button(f"Try {name}", key=f"demo-{name}", icon=":material/play_arrow:"):
                open_demo(name)
    with st.expander("Public benchmark sets"):
        for name, description in PUBLIC_SETS.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{name}**: {plain(description)}", width="stretch")
                if st.button("Load", key=f"demo-{name}", size="small"):
                    open_demo(name)


def open_demo(name: str) -> None:
    with st.spinner("Loading…", show_time=True):
        added = shared_workspace().collections.add(PREFIX + name)
    go("steer", collection=added.id)


def stored(current: CollectionInfo) -> None:
    workspace = shared_workspace()
    with st.card("Your collections", icon=":material/inventory_2:", height="content"):
        for info in workspace.collections.all():
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                label = f"{plain(info.name)} · {items(info.items, info.kind)}"
                st.button(
                    f"**{label}**" if info.content == current.content else label,
                    icon=f":material/{ICONS[info.kind]}:",
                    width="stretch",
                    key=f"open-{info.id}",
                    on_click=partial(look_at, collection=info.id),
                )
                st.button(
                    "Delete", type="tertiary", key=f"delete-{info.id}", on_click=ask, args=(info,)
                )
        st.caption(f"The workspace takes {size(workspace_size())} on disk.")


@st.cache_data(ttl=10, show_spinner=False)
def workspace_size() -> int:
    return shared_workspace().size()


def ask(info: CollectionInfo) -> None:
    def delete() -> None:
        shared_workspace().delete_collection(info.id)
        workspace_size.clear()
        look_at()

    runs = len(shared_workspace().runs.all(info.id))
    work = f", its {counted(runs, 'run')} and your corrections" if runs else ""
    question = f"This deletes Regroup's copy of {info.name}{work}. Your own files stay."
    confirm(question, "Delete", delete)


def describe(info: CollectionInfo) -> None:
    collection = shared_workspace().collections.open(info.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(info.name), anchor=False, width="content")
        st.badge(items(info.items, info.kind))
        if collection.notes:
            st.badge(f"{len(collection.notes):,} left out", color="orange")
        st.space("stretch")
        for name, entry in list(entries_for(info.kind).items())[:SHORTCUTS]:
            if st.button(f"By {entry.title.lower()}"):
                Form(info.id, collection).set_tick(name)
                go("steer")
        if st.button("Choose how to group", type="primary", icon=":material/arrow_forward:"):
            go("steer")
    if collection.kind == "images":
        shown = tiles(info.id, sample_rows(len(collection), PREVIEW_PICTURES))
        gallery([Shelf(tiles=shown)], "preview", across=10)
    elif collection.rows.shape[1]:
        st.dataframe(collection.rows.iloc[:PREVIEW_ROWS, :PREVIEW_ROWS], height=280)
    elif collection.kind == "texts":
        gallery([Shelf(tiles=tiles(info.id, sample_rows(len(collection), 6)))], "preview")
    for remark in collection.remarks:
        st.caption(f":material/info: {plain(remark)}")
    if collection.notes:
        with st.expander("What was left out, and why", expanded=True):
            notes = {"Item": list(collection.notes), "Reason": list(collection.notes.values())}
            st.dataframe(notes, hide_index=True)
    if collection.rows.shape[1]:
        options(info, collection)


def options(info: CollectionInfo, collection: Collection) -> None:
    # Going back to a reading must not find the choices that led away from it.
    key = f"read-{info.id}-{st.session_state.get('readings', 0)}"
    changes: dict[str, Any] = reading.column_roles(collection, key)
    if collection.kind != "images":
        with st.expander("Reading options"), st.form(f"{key}-form", border=False):
            chosen = reading.file_options(collection.source, key)
            if collection.kind == "table":
                chosen |= reading.table_columns(collection, key)
            if st.form_submit_button("Read again"):
                changes |= chosen
    if changes:
        with st.spinner("Reading…"):
            look_at(collection=shared_workspace().collections.reread(info.id, **changes).id)
        st.session_state["readings"] = st.session_state.get("readings", 0) + 1
        st.rerun()


data_page()
