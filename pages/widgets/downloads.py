"""Download buttons whose files are made only when they are asked for."""

from collections.abc import Callable
from typing import Any, BinaryIO

import streamlit as st

from clustering_core.clustering import Clustering
from clustering_core.data.file_names import safe_path
from clustering_core.presentation.exports import result_frame, table_bytes
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.shown import Shown


def download(
    label: str, name: str, make: Callable[[], bytes | str | BinaryIO], **style: Any
) -> None:
    """`name` may hold the user's text."""
    file_name = "-".join(safe_path(name).parts)
    st.download_button(
        label, make, file_name, icon=":material/download:", on_click="ignore", **style
    )


def whole_clusterings(shown: Shown) -> list[Clustering]:
    """The run's clusterings as they are now, without first looks."""
    return [each for each in shared_workspace().results.all(shown.run.id) if not each.provisional]


def table_download(shown: Shown, label: str, suffix: str, **style: Any) -> None:
    """Every item with its group in each of the run's clusterings."""

    def make() -> bytes:
        return table_bytes(result_frame(shown.collection, whole_clusterings(shown)), suffix)

    download(label, shown.run.name + suffix, make, **style)
