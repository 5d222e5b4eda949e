"""The columns of a collection of files: those of its labels.csv, and its sub-folder names."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

import pandas as pd

from clustering_core.data.files import File
from clustering_core.data.source import Source
from clustering_core.data.tables import READERS, read_sheet
from clustering_core.data.wording import counted, listing
from clustering_core.errors import InputError

_FILE_COLUMNS = ("file", "filename", "file_name", "file name", "path", "image", "id")
_LABEL_FILES = tuple(f"labels{suffix}" for suffix in READERS)


def is_label_file(file: File) -> bool:
    """Whether this is a labels.csv, or the same in another table format."""
    return file.name.rpartition("/")[2].lower() in _LABEL_FILES


def listed_columns(
    ids: pd.Index, label_files: list[File], source: Source
) -> tuple[pd.DataFrame, list[str]]:
    """The label files' rows in the order of `ids`, empty for unlisted files, and remarks."""
    if not label_files:
        return pd.DataFrame(index=ids), []
    tables = []
    remarks: list[str] = []
    for file in label_files:
        sheet = read_sheet(file, source)
        rows = sheet.rows.drop(index=list(sheet.notes))
        entries = rows[_file_column(rows, file.name)]
        matches = pd.Index(match_names(entries.tolist(), ids.tolist(), file.name), dtype="str")
        remarks += sheet.remarks
        if matches.hasnans:
            unknown = listing(entries[matches.isna()], 3)
            remarks.append(f"{file.name} lists names that fit no file, or several: {unknown}.")
        tables.append(rows.set_axis(matches)[matches.notna()])
    table = pd.concat(tables)
    if table.index.has_duplicates:
        repeated = table.index[table.index.duplicated()].unique()
        remarks.append(f"Took the first row of labels for {listing(repeated, 3)}, listed again.")
        table = table[~table.index.duplicated()]
    if unlisted := len(ids) - len(table):
        remarks.append(f"{label_files[0].name} has no row for {counted(unlisted, 'file')}.")
    return table.reindex(ids).fillna(""), remarks


def folder_columns(ids: pd.Index, usable: pd.Index) -> pd.DataFrame:
    """`label_folder`, `label_folder_2`...: each depth at which usable files' folders differ."""
    paths = [dict(enumerate(name.split("/")[:-1])) for name in ids]
    levels = pd.DataFrame(paths, index=ids, dtype="str")
    varied = levels.loc[:, levels.loc[usable].nunique() > 1].fillna("")
    names = [f"label_folder_{i + 1}" if i else "label_folder" for i in range(varied.shape[1])]
    return varied.set_axis(names, axis=1)


def _file_column(rows: pd.DataFrame, name: str) -> str:
    columns = {column.lower(): column for column in rows.columns}
    for candidate in _FILE_COLUMNS:
        if candidate in columns:
            return columns[candidate]
    raise InputError(f'{name} needs a column "file" with the name of each file.')


def match_names(entries: list[str], ids: list[str], label_file: str = "") -> list[str | None]:
    """The id that each entry means: by its path from the label file, or else by its ending."""
    folder = label_file[: label_file.rfind("/") + 1]
    known = set(ids)
    paths = [_normal(entry) for entry in entries]
    if all(folder + path in known for path in paths):
        return [folder + path for path in paths]
    by_ending = defaultdict(list)
    for name in ids:
        for ending in set(_endings(name)) | set(_endings(str(PurePosixPath(name).with_suffix("")))):
            by_ending[ending].append(name)
    whole = {name.removeprefix(folder).casefold(): [name] for name in ids}

    def find(path: str) -> str | None:
        if folder + path in known:
            return folder + path
        longer = (whole[ending] for ending in _endings(path) if ending in whole)
        absolute = path.startswith("/") or ":" in path
        found = by_ending.get(path.casefold()) or (next(longer, []) if absolute else [])
        return found[0] if len(found) == 1 else None

    return [find(path) for path in paths]


def _normal(entry: str) -> str:
    return unicodedata.normalize("NFC", entry.strip()).replace("\\", "/").removeprefix("./")


def _endings(path: str) -> Iterator[str]:
    parts = path.casefold().split("/")
    return ("/".join(parts[i:]) for i in range(len(parts)))
