"""Numbers as spreadsheets show them: 1,234.5, 1 234,5, (12), 40 % and $3."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustering_core.arrays import sample_rows
from clustering_core.data.source import Source
from clustering_core.errors import InputError

_DECORATION = r"\s*([$€£¥₹%]|\b(USD|EUR|GBP|CHF)\b)\s*"
_GROUPING = " '’"
_OTHER_MARK = {".": ",", ",": "."}
_SAMPLE_CELLS = 20_000


def find_decimal(rows: pd.DataFrame) -> str | None:
    """The decimal mark that a sample of a whole table's cells shows, if they show one.

    In a table where one column holds 2,5 another's 1.692 is more than a thousand.
    """
    sample = rows.iloc[sample_rows(len(rows), _SAMPLE_CELLS // max(rows.shape[1], 1) + 1)]
    cells = pd.Series(sample.to_numpy().ravel(), dtype="str").str.strip()
    return _majority(_fits(_undecorated(cells[cells.str.len() < 40])))


def plain_numbers(cells: pd.Series, decimal: str | None) -> pd.Series | None:
    """The quick way, for a column that holds nothing but numbers as programs write them."""
    text = pa.array(cells)
    if decimal != "." and pc.any(pc.match_substring(text, ".")).as_py():
        return None
    try:
        values = pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    floats = values.to_numpy(zero_copy_only=False)
    return None if np.isinf(floats).any() else pd.Series(floats, cells.index, name=cells.name)


def read_numbers(cells: pd.Series, source: Source) -> pd.Series:
    """Finite floats, and NaN for every other cell."""
    bare = _undecorated(cells)
    fits = _fits(bare)
    mark = _majority(fits) or source.decimal or _harmless_mark(bare[fits["."]])
    digits = bare.where(fits[mark]).str.replace(f"[{_GROUPING}{_OTHER_MARK[mark]}]", "", regex=True)
    values = digits.str.replace(",", ".").astype("float64")
    return values.where(np.isfinite(values)).mask(cells.str.endswith("%"), lambda v: v / 100)


def _undecorated(cells: pd.Series) -> pd.Series:
    bare = cells.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    return bare.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)


def _fits(bare: pd.Series) -> dict[str, pd.Series]:
    """For each decimal mark, which cells are numbers under it."""
    return {mark: bare.str.fullmatch(_pattern(mark)) for mark in _OTHER_MARK}


def _pattern(mark: str) -> str:
    group = f"[{_GROUPING}{_OTHER_MARK[mark]}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})"
    return rf"[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"


def _majority(fits: dict[str, pd.Series]) -> str | None:
    point, comma = fits["."].sum(), fits[","].sum()
    return None if point == comma else "." if point > comma else ","


def _harmless_mark(numbers: pd.Series) -> str:
    """Nothing shows the mark, so refuse cells such as 1,234 unless all have the usual point."""
    doubtful = numbers[numbers.str.contains("[.,]")]
    if doubtful.empty or numbers.str.contains(r"^[^,]*\.[^,]*$").all():
        return "."
    raise InputError(
        f'"{doubtful.iloc[0]}" in the column "{numbers.name}" can be read in two ways; '
        'set the decimal option to "," or ".".'
    )
