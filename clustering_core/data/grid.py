"""From rows of cells to a table: finding the header, and dropping what is not data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import pandas as pd

from clustering_core.data import limits
from clustering_core.data.collection import numbered
from clustering_core.data.wording import counted, numbered_repeats
from clustering_core.errors import InputError

_HEAD = 50
_TITLE_ROWS = 6
_NAME_WORDS = 6
_BATCH_CELLS = 500_000
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Sheet:
    """A table of text, indexed by id, with what the reader has to say about it."""

    rows: pd.DataFrame
    notes: dict[str, str] = field(default_factory=dict)
    """Id to the reason why that row cannot be trusted."""
    remarks: tuple[str, ...] = ()
    decimal: str | None = None
    """The decimal mark that the file's format implies."""


def column_names(cells: Iterable[str]) -> list[str]:
    """Names without padding, none of them empty or repeated."""
    return numbered_repeats(
        " ".join(cell.split()) or f"column {i}" for i, cell in enumerate(cells, 1)
    )


def to_sheet(records: Iterator[list[str]], name: str, header_row: int | None) -> Sheet:
    """The table in `records`. `header_row` counts from 1, is 0 for none and None to find it."""
    head = []
    for record in islice(records, _HEAD + (header_row or 0)):
        limits.COLUMNS.check(len(record), name)
        head.append(record)
    if not any(map(_filled, head)):
        raise InputError(f"{name} is empty.")
    guessed = header_row is None
    if header_row is None:
        header_row = _find_header(head)
    if header_row > len(head):
        raise InputError(f"{name} has no row {header_row} to take the column names from.")
    header = head[header_row - 1] if header_row else [""] * max(map(len, head))
    rows, notes = _body(chain(head[header_row:], records), header or [""], name)

    remarks = []
    if skipped := sum(map(bool, map(_filled, head[: max(header_row - 1, 0)]))):
        remarks.append(f"Skipped {counted(skipped, 'row')} above the header.")
    if guessed and header_row == 0:
        remarks.append("Read the first row as data; if it names the columns, set header-row to 1.")
    elif guessed and _may_be_data(header, head[header_row:]):
        remarks.append("Took the first row as column names; if it is data, set header-row to 0.")
    return Sheet(rows, notes, tuple(remarks))


def _filled(record: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in record)


def _find_header(head: list[list[str]]) -> int:
    """The first row that is about as full as the table is wide; 0 if that is a row of data."""
    counts = [_filled(record) for record in head]
    usual = Counter(count for count in counts if count).most_common(1)[0][0]
    first = next(i for i, count in enumerate(counts) if count)
    if max(counts) == 1:
        named = (i for i, row in enumerate(head[:_TITLE_ROWS]) if "".join(row).lower() == "text")
        at = next(named, first)
    elif usual == 1 or _is_index_header(head[first], usual):
        at = first
    else:
        at = next(i for i, count in enumerate(counts) if count > usual / 2)
        full = next(i for i, count in enumerate(counts) if count >= usual)
        if _is_preamble(head[at:full], head[full:]):
            at = full
    return 0 if at == first and _is_data(head[at]) else at + 1


def _is_index_header(record: list[str], width: int) -> bool:
    """pandas and R write ",text" above an index and one column."""
    return len(record) == width == 2 and not record[0]


def _is_preamble(above: list[list[str]], table: list[list[str]]) -> bool:
    """Whether narrow rows, such as "Exported,2024", stand above a table with its own header."""
    if not above or len(table) < 2 or _filled(above[0][len(table[0]) - 1 :]):
        return False
    has_header = not _numbers(table[0]) and bool(_numbers(table[1]))
    return has_header or not _filled(above[-1])


def _numbers(record: list[str]) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in record if _NUMBER.fullmatch(cell.strip())]


def _may_be_data(header: list[str], below: list[list[str]]) -> bool:
    """Whether a name is a long sentence or comes again as a value of its column."""
    pairs = (pair for row in below if row != header for pair in zip(header, row, strict=False))
    return any(len(name.split()) > _NAME_WORDS for name in header) or any(
        name == cell != "" for name, cell in pairs
    )


def _is_data(cells: list[str]) -> bool:
    """Whether a first row is measurements. Rising numbers, as years or wavelengths, are names."""
    numbers = _numbers(cells)
    rising = len(numbers) > 1 and numbers == sorted(set(numbers))
    whole = all(number.is_integer() for number in numbers)
    return 2 * len(numbers) > len(cells) and not (rising and (whole or len(numbers) > 8))


def _body(
    records: Iterator[list[str]], header: list[str], name: str
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Read in batches, since Arrow holds a cell in a tenth of the memory that Python needs."""
    width = len(header)
    notes: dict[str, str] = {}
    batches: list[pd.DataFrame] = []
    count = 0
    data = _data_records(records, header)
    while batch := list(islice(data, max(1, _BATCH_CELLS // width))):
        for i, record in enumerate(batch):
            if len(record) != width:
                if _filled(record[width:]):
                    notes[str(count + i + 1)] = "The row has more cells than the header."
                batch[i] = (record + [""] * width)[:width]
        count += len(batch)
        limits.ITEMS.check(count, name)
        limits.CELLS.check(count * width, name)
        batches.append(pd.DataFrame(batch, dtype="str"))
    if not batches:
        raise InputError(f"{name} has a header but no rows.")
    rows = pd.concat(batches).set_axis(numbered(count))
    kept = [i for i, cell in enumerate(header) if cell.strip() or (rows[i] != "").any()]
    return rows[kept].set_axis(column_names(header[i] for i in kept), axis=1), notes


def _data_records(records: Iterator[list[str]], header: list[str]) -> Iterator[list[str]]:
    """Without empty rows and repeats of the header.

    In a single column an empty row is an empty cell, which keeps its place unless it is trailing.
    """
    single = len(header) == 1
    blanks = 0
    for record in records:
        if not "".join(record).strip():
            blanks += single
        elif single or record != header:
            yield from ([""] for _ in range(blanks))
            blanks = 0
            yield record
