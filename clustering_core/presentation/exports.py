"""The table of results, and its bytes in each file format."""

from __future__ import annotations

import io
from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clustering_core.clustering import ASIDE, Clustering
from clustering_core.errors import InputError
from clustering_core.request import SINGLE

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_575, 16_384, 32_767
FORMULA = r"[\t\r]|\s*[=@]|\s*[+-](?![\d.,\s]*(?:[eE][+-]?\d+)?%?$)"
"""The start of a cell that a spreadsheet would run. A signed number is no formula."""


def result_frame(collection: Collection, clusterings: Sequence[Clustering]) -> pd.DataFrame:
    """One row per input item: `id`, the input's columns, each clustering's two, and `note`.

    `note` is there only where an item was left out, set aside or fits no group. An input column
    that has the name of an added one is kept as `input_<name>`.
    """
    ids, used = collection.rows.index, collection.used
    notes = pd.Series(collection.notes, dtype="str").reindex(ids).fillna("").to_numpy(object, True)
    added: dict[str, Any] = {}
    for clustering in clusterings:
        suffix = "" if clustering.name == SINGLE else f"_{clustering.name}"
        grouped = clustering.labels != ASIDE
        groups, confidence = np.full(len(ids), None), np.full(len(ids), np.nan)
        groups[used[grouped]] = np.array(clustering.groups, object)[clustering.labels[grouped]]
        confidence[used[grouped]] = clustering.confidence[grouped]
        added[f"cluster{suffix}"] = pd.array(groups, dtype="str")
        added[f"confidence{suffix}"] = confidence.round(4)
        notes[used[~grouped]] += f" Set aside in cluster{suffix}."
        if "fits_none" in clustering.record:
            strangers = clustering.record["fits_none"].astype(bool)
            notes[used[strangers]] += f" Fits no group of cluster{suffix}."
    if any(notes):
        added["note"] = pd.array([note.strip() or None for note in notes], dtype="str")
    own = collection.rows.reset_index(drop=True)
    reserved = {"id", *added}
    taken = reserved | set(own.columns)
    own = own.rename(columns={name: _free_name(name, taken) for name in reserved})
    return pd.concat([pd.DataFrame({"id": ids}), own, pd.DataFrame(added)], axis=1)


def table_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    """The table as a file with one of `TABLE_SUFFIXES`."""
    if suffix.lower() not in _WRITERS:
        raise InputError(f"The output file's name must end in one of {', '.join(_WRITERS)}.")
    return _WRITERS[suffix.lower()](frame)


def _free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name = f"input_{name}"
    return name


def _delimited(frame: pd.DataFrame, separator: str) -> bytes:
    """Text files cannot mark a cell as text, so an apostrophe goes before would-be formulas."""
    safe = frame.apply(_disarmed)
    safe.columns = pd.Index(_disarmed(frame.columns.to_series()))
    # Excel reads UTF-8 only after a byte-order mark, which ASCII tables can do without.
    text = safe.to_csv(index=False, sep=separator, lineterminator="\r\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _disarmed(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    suspects = text[text.str.match(r"\s*[=@+-]|[\t\r]", na=False)].astype(object)
    formulas = suspects[suspects.str.match(FORMULA)]
    return text.mask(text.index.isin(formulas.index), "'" + text)


def _workbook(frame: pd.DataFrame) -> bytes:
    import xlsxwriter

    if len(frame) > SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS:
        raise InputError("This table is too large for an Excel sheet; use CSV or Parquet.")
    file = io.BytesIO()

    with xlsxwriter.Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet("Groups")
        sheet.freeze_panes(1, 0)
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
        for row, values in enumerate([frame.columns, *cells]):
            for column, value in enumerate(values):
                if isinstance(value, int | float | None):
                    sheet.write(row, column, value)
                elif len(text := str(value)) > CELL_CHARACTERS:
                    raise InputError(
                        f"A text in row {row:,} is too long for an Excel cell; use CSV or Parquet."
                    )
                else:
                    sheet.write_string(row, column, text)
    return file.getvalue()


_WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    ".csv": lambda frame: _delimited(frame, ","),
    ".tsv": lambda frame: _delimited(frame, "\t"),
    ".xlsx": _workbook,
    ".parquet": lambda frame: frame.to_parquet(index=False),
    ".jsonl": lambda frame: frame.to_json(orient="records", lines=True, force_ascii=False).encode(),
}
TABLE_SUFFIXES = tuple(_WRITERS)
