"""Which collection, run and grouping are on view. The URL holds them, so a reload finds them."""

from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from clustering_core.errors import InputError
from clustering_core.workspace.collections import CollectionInfo
from clustering_core.workspace.runs import Run
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.text import plain

_KEYS = ("collection", "run", "by")


@dataclass(frozen=True)
class Place:
    """`runs` are those of the collection, newest first."""

    collection: CollectionInfo | None
    run: Run | None
    runs: list[Run]
    by: str | None
    """The name of the clustering, where the user has chosen one."""


def locate() -> Place:
    """What the URL names; or else what this session last saw; or else the newest."""
    workspace = shared_workspace()
    # The menu's links drop the query, so the session remembers it.
    wanted = {key: st.query_params[key] for key in _KEYS if key in st.query_params}
    wanted = wanted or st.session_state.get("place", {})
    try:
        asked = workspace.runs.get(wanted["run"]) if "run" in wanted else None
        collection_id = wanted.get("collection") or (asked and asked.collection)
        collection = workspace.collections.get(collection_id) if collection_id else None
    except InputError as error:
        st.toast(plain(error), icon=":material/info:")
        asked, collection = None, None
    collection = collection or next(iter(workspace.collections.all()), None)
    runs = workspace.runs.all(collection.id) if collection else []
    newest = min(runs, key=lambda run: run.comparison is not None, default=None)
    run = next((run for run in runs if asked and run.id == asked.id), newest)
    by = wanted.get("by")
    look_at(collection=collection.id if collection else None, run=run.id if run else None, by=by)
    return Place(collection, run, runs, by)


def look_at(**wanted: str | None) -> None:
    """Put a `collection`, a `run` and the clustering `by` on view; what is left out is chosen."""
    st.session_state["place"] = {key: value for key, value in wanted.items() if value}
    if st.query_params.to_dict() != st.session_state["place"]:
        st.query_params.from_dict(st.session_state["place"])


def go(page: str, **wanted: str | None) -> NoReturn:
    """Open another page, with something else on view if `wanted` says so."""
    if wanted:
        look_at(**wanted)
    st.switch_page(f"{page}.py", query_params=st.session_state["place"])
