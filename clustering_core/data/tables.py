"""Reading every table format into cells of text."""

import datetime
import io
import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from clustering_core.data import limits
from clustering_core.data.collection import numbered
from clustering_core.data.decoding import decode_text, guess_remark
from clustering_core.data.delimited import find_delimiter, split_records
from clustering_core.data.files import File, on_disk
from clustering_core.data.grid import Sheet, column_names, to_sheet
from clustering_core.data.source import Source
from clustering_core.data.workbooks import open_sheet
from clustering_core.errors import InputError


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """A table file's cells as text, "" where empty. `options` are those of `Source`."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return read_sheet(on_disk(path), Source(**options)).rows.reset_index(drop=True)


def read_sheet(file: File, source: Source) -> Sheet:
    """The table in a file of any format in READERS."""
    if source.delimiter and file.suffix == ".txt":
        return _read_delimited(file, source)
    if file.suffix not in READERS:
        raise InputError(f"{file.name} is not a CSV, TSV, Excel, JSONL or Parquet table.")
    return READERS[file.suffix](file, source)


def read_text(file: File, source: Source) -> tuple[str, tuple[str, ...]]:
    """A whole file as text, with a remark where its encoding was a guess."""
    data = file.read(limits.TABLE_FILE, file.name)
    text, guess = decode_text(data, source.encoding, file.name)
    return text, (guess_remark(file.name, guess),) if guess else ()


def split_lines(text: str, name: str) -> list[str]:
    """The lines, without blank ones at the end. `str.splitlines` would also break at form feeds."""
    limits.ITEMS.check(max(text.count("\n"), text.count("\r")), name)
    return re.split(r"\r\n|\r|\n", text[: len(text.rstrip())]) if text.strip() else []


def frame_sheet(frame: pd.DataFrame, name: str) -> Sheet:
    """A typed DataFrame as text."""
    limits.ITEMS.check(len(frame), name)
    limits.COLUMNS.check(frame.shape[1], name)
    limits.CELLS.check(frame.size, name)
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = column_names(map(str, frame.columns))
    cells = {name: _column_text(frame.iloc[:, i]).array for i, name in enumerate(names)}
    return Sheet(pd.DataFrame(cells, index=numbered(len(frame))), decimal=".")


def _column_text(column: pd.Series) -> pd.Series:
    if column.dtype == object:
        return pd.Series([_cell_text(value) for value in column.to_numpy()], dtype="str")
    if column.dtype.kind == "f":
        # Arrow writes the shortest digits that read back alike, and 3 for 3.0.
        return pd.Series(pa.array(column).cast(pa.string()), dtype="str").fillna("")
    return column.astype("str").fillna("")


def _cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half an emoji.
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | dict | bool):
        return _cell_text(json.dumps(value, default=str, ensure_ascii=False))
    if pd.isna(value):
        return ""
    return str(value).removesuffix(" 00:00:00" if isinstance(value, datetime.datetime) else ".0")


def _read_delimited(file: File, source: Source) -> Sheet:
    text, remarks = read_text(file, source)
    delimiter = source.delimiter
    if declared := re.match(r"sep=(.)\r?\n", text):
        text, delimiter = text[declared.end() :], delimiter or declared[1]
    delimiter = delimiter or find_delimiter(text)
    # With a delimiter that no text holds, a single column keeps its unquoted commas.
    sheet = to_sheet(split_records(text, delimiter or "\x1f"), file.name, source.header_row)
    decimal = "." if delimiter == "," else None
    return replace(sheet, remarks=remarks + sheet.remarks, decimal=decimal)


def _read_workbook(file: File, source: Source) -> Sheet:
    cells, remarks = open_sheet(file, source.sheet)
    records = ([_cell_text(value) for value in row] for row in cells.iter_rows())
    sheet = to_sheet(records, file.name, source.header_row)
    return replace(sheet, remarks=remarks + sheet.remarks, decimal=".")


def _read_json_lines(file: File, source: Source) -> Sheet:
    text, remarks = read_text(file, source)
    records = [_json_record(line) for line in split_lines(text, file.name) if line.strip()]
    columns = len({key for record in records for key in record or ()})
    limits.COLUMNS.check(columns, file.name)
    limits.CELLS.check(columns * len(records), file.name)
    if not columns:
        raise InputError(f"{file.name} does not hold one JSON object on each line.")
    sheet = frame_sheet(pd.DataFrame([record or {} for record in records], dtype=object), file.name)
    notes = {
        str(i): "The line is not a JSON object."
        for i, record in enumerate(records, 1)
        if record is None
    }
    return replace(sheet, notes=notes, remarks=remarks)


def _json_record(line: str) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _read_parquet(file: File, source: Source) -> Sheet:
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(io.BytesIO(file.read(limits.TABLE_FILE, file.name)))
        shape = table.metadata
        groups = map(shape.row_group, range(shape.num_row_groups))
        limits.TABLE_FILE.check(sum(g.total_byte_size for g in groups), f"Unpacked, {file.name}")
        limits.ITEMS.check(shape.num_rows, file.name)
        limits.CELLS.check(shape.num_rows * shape.num_columns, file.name)
        frame = table.read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError):
        raise InputError(f"{file.name} is damaged or not a Parquet file.") from None
    return frame_sheet(frame, file.name)


READERS: dict[str, Callable[[File, Source], Sheet]] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), _read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), _read_workbook),
    **dict.fromkeys((".jsonl", ".ndjson"), _read_json_lines),
    ".parquet": _read_parquet,
}
