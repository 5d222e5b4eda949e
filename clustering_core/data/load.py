"""The one way in: from a path, a demo's name or a Python object to a Collection."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pydantic import ValidationError

from clustering_core.data import pictures
from clustering_core.data.collection import Collection
from clustering_core.data.demos import PREFIX, load_demo
from clustering_core.data.file_labels import is_label_file
from clustering_core.data.files import File, archive_files, folder_files, on_disk
from clustering_core.data.from_arrays import array_collection, read_array
from clustering_core.data.from_files import TEXT_SUFFIXES, files_collection
from clustering_core.data.from_table import table_collection
from clustering_core.data.grid import Sheet
from clustering_core.data.picture_checks import Checked
from clustering_core.data.source import NO_TEXT, Source
from clustering_core.data.tables import READERS, frame_sheet, read_sheet, read_text, split_lines
from clustering_core.data.wording import listed, listing
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress

Loadable: TypeAlias = str | Path | Source | pd.DataFrame | pd.Series | np.ndarray | Sequence[str]

_WHOLE_COLLECTIONS = frozenset({*READERS, ".npy", ".zip"})
_ITEM_FILES = TEXT_SUFFIXES | pictures.SUFFIXES
SUFFIXES = _WHOLE_COLLECTIONS | _ITEM_FILES
"""Every file ending that `load` knows, in lower case with its dot."""


class _Reading(NamedTuple):
    source: Source
    like: Collection | None
    progress: Progress
    checked: Checked


def load(
    data: Loadable, *, like: Collection | None = None, progress: Progress = SILENT, **options: Any
) -> Collection:
    """Read a folder, a file, `demo:NAME`, a DataFrame, a list of texts or an array.

    `options` are the fields of `Source`. With `like`, a table's columns get the roles and types
    that they have in that collection, as new items for an earlier grouping need.
    """
    return _load(data, _Reading(_source(data, options), like, progress, {}))


def load_checked(
    location: str, like: Collection | None, options: dict[str, Any], checked: Checked
) -> Collection:
    """`load` that does not read the pictures which are known from an earlier time."""
    return _load(location, _Reading(_source(location, options), like, SILENT, checked))


def _load(data: Loadable, reading: _Reading) -> Collection:
    source, like = reading.source, reading.like
    if like is not None and source.day_first is None:
        source = source.model_copy(update={"day_first": like.source.day_first})
    if isinstance(data, str | Path | Source):
        collection = _from_location(reading._replace(source=source))
    else:
        collection = _from_object(data, source, like)
    if source.text_column not in (None, NO_TEXT, collection.text_column):
        raise InputError(f"{collection.name} is not a table, so it has no text column to choose.")
    return collection


def _from_location(reading: _Reading) -> Collection:
    source = reading.source
    if source.location.startswith(PREFIX):
        return load_demo(source, reading.progress)
    path = Path(source.location)
    try:
        if path.is_dir():
            return _from_files(path.name, folder_files(path), reading)
        if path.is_file():
            return _from_file(on_disk(path), reading)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror or error}).") from None
    raise InputError(f"There is no file or folder {path}.")


def _source(data: Loadable, options: dict[str, Any]) -> Source:
    """With an absolute path, so that the source can be loaded again from any folder."""
    fields = (data.model_dump() if isinstance(data, Source) else {}) | options
    if isinstance(data, str | Path | Source):
        location = data.location if isinstance(data, Source) else str(data)
        if not location:
            raise InputError("Name a file, a folder or a demo to load.")
        is_demo = location.startswith(PREFIX)
        fields["location"] = location if is_demo else str(Path(location).expanduser().absolute())
    try:
        return Source(**fields)
    except ValidationError as error:
        first = error.errors()[0]
        name, known = first["loc"][0], [*Source.model_fields][1:]
        reason = first["msg"] if name in known else f"the options are {listed(known)}"
        raise InputError(f"The option {name} is not valid: {reason}.") from None


def _from_object(data: Any, source: Source, like: Collection | None) -> Collection:
    if isinstance(data, pd.DataFrame):
        return table_collection("table", frame_sheet(data, "The table"), source, like)
    if isinstance(data, np.ndarray) and data.dtype.kind not in "OUT":
        return array_collection("vectors" if data.ndim < 3 else "pictures", data, source)
    if isinstance(data, list | tuple | np.ndarray | pd.Series):
        values = list(data)
        if values and all(isinstance(value, list | tuple | dict | np.ndarray) for value in values):
            return _from_object(pd.DataFrame(values), source, like)
        if all(pd.api.types.is_scalar(value) for value in values):
            return table_collection("texts", _text_sheet(values, "The list"), source)
    raise InputError("Give a path, a demo's name, a DataFrame, a list of texts or a NumPy array.")


def _from_file(file: File, reading: _Reading) -> Collection:
    name, source = file.name.rpartition("/")[2], reading.source
    if file.suffix == ".zip":
        return _from_files(name, archive_files(file), reading)
    if file.suffix == ".npy":
        return array_collection(name, read_array(file), source)
    if file.suffix in READERS or (file.suffix == ".txt" and source.delimiter):
        return table_collection(name, read_sheet(file, source), source, reading.like)
    if file.suffix in TEXT_SUFFIXES:
        text, remarks = read_text(file, source)
        lines = split_lines(text, name)
        sheet = replace(_text_sheet(lines, name), remarks=remarks + _table_hint(lines))
        return table_collection(name, sheet, source)
    if file.suffix in pictures.SUFFIXES:
        return _from_files(name, [file], reading)
    raise InputError(
        f"{name} is not a kind of file that can be read; use a folder or ZIP of pictures or text "
        "files, a CSV, TSV, XLSX, JSONL or Parquet table, a .txt or a .npy."
    )


def _table_hint(lines: list[str]) -> tuple[str, ...]:
    """Excel saves its "Unicode text", a table with tabs, as a .txt."""
    if len(lines) < 2 or not all("\t" in line for line in lines[:100]):
        return ()
    return ('Took each line as one text; if this is a table, set the delimiter option to "tab".',)


def _from_files(name: str, files: list[File], reading: _Reading) -> Collection:
    """A folder or ZIP holds either one file per item, or one file with all the items."""
    if not files:
        raise InputError(f"{name} holds no files.")
    wholes = [f for f in files if f.suffix in _WHOLE_COLLECTIONS and not is_label_file(f)]
    singles = [f for f in files if f.suffix in _ITEM_FILES and not _is_paperwork(f)]
    if len(files) == 1 and files[0].suffix in _WHOLE_COLLECTIONS | TEXT_SUFFIXES:
        wholes = files
    elif not wholes or len(singles) > 1:
        return files_collection(name, files, reading.source, reading.progress, reading.checked)
    if len(wholes) > 1:
        raise InputError(f"{name} holds {listing(f.name for f in wholes)}; load one at a time.")
    if wholes[0].suffix == ".zip" and wholes[0].path is None:
        raise InputError(f"{name} holds another ZIP; unpack it first.")
    collection = _from_file(wholes[0], reading)
    unread = [file.name for file in files if file is not wholes[0]]
    remarks = (f"Did not read {listing(unread, 3)}.",) if unread else ()
    return replace(collection, remarks=remarks + collection.remarks)


def _is_paperwork(file: File) -> bool:
    return file.name.rpartition("/")[2].lower().startswith(("readme", "license", "licence"))


def _text_sheet(texts: list[Any], name: str) -> Sheet:
    return frame_sheet(pd.DataFrame({"text": pd.Series(texts, dtype=object)}), name)
