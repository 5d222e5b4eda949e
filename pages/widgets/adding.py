"""Adding a collection by upload or by path."""

from typing import Any

import streamlit as st

from clustering_core.data.source import Source
from clustering_core.errors import InputError
from clustering_core.server.serving import Server
from clustering_core.workspace.collections import CollectionInfo
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.reading import file_options
from pages.widgets.text import plain

FORMATS = (
    "Pictures or text files, best as one ZIP; a CSV, Excel, JSONL or Parquet table; "
    "a .txt with one text a line; or a .npy of vectors."
)


def add_collection(key: str, **fixed: Any) -> CollectionInfo | None:
    """The collection, on the one run of the page in which it was added.

    Files that fail to load stay in the uploader, to be tried again with other reading options.
    """
    state = st.session_state.setdefault(key, {"round": 0, "due": False, "error": ""})
    ways = ["Files", "Folder", "Path"] if Server(st.get_option).is_local else ["Files", "Folder"]
    way = st.segmented_control(
        "Way to add",
        ways,
        default="Files",
        required=True,
        key=f"{key}-way",
        label_visibility="collapsed",
        on_change=lambda: state.update(error=""),
    )
    common: dict[str, Any] = {
        "key": f"{key}-{way}-{state['round']}",
        "on_change": lambda: state.update(due=True, error=""),
        "label_visibility": "collapsed",
    }
    path, files = "", []
    if way == "Path":
        path = st.text_input("Path", placeholder="A file or folder on this computer", **common)
    elif way == "Folder":
        files = st.file_uploader("Folder", accept_multiple_files="directory", **common)
    else:
        files = st.file_uploader("Files", accept_multiple_files=True, **common)
    st.caption(FORMATS)
    options = _after_failure(key, state) if state["error"] else {}
    if not (state["due"] and (path or files)):
        return None
    collections, added = shared_workspace().collections, None
    try:
        with st.spinner("Reading…", show_time=True):
            if path:
                added = collections.add(path.strip().strip('"'), **fixed | options)
            else:
                added = collections.add_uploads([(f.name, f) for f in files], **fixed | options)
            # A new uploader lets go of the files' memory.
            state.update(due=False, error="", round=state["round"] + 1)
    except InputError as error:
        state.update(due=False, error=str(error))
        st.rerun()
    return added


def _after_failure(key: str, state: dict[str, Any]) -> dict[str, Any]:
    st.error(plain(state["error"]), icon=":material/error:")
    with st.expander("Reading options"):
        options = file_options(Source(), key)
        if text_column := st.text_input("Text column", key=f"{key}-text"):
            options["text_column"] = text_column
        st.button("Try again", key=f"{key}-again", on_click=lambda: state.update(due=True))
    return {name: value for name, value in options.items() if value is not None}
