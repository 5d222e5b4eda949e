"""Numbers as spreadsheets show them: 1,234.5, 1 234,5, (12), 40 % and $3."""

import numpy as np
import pandas as pd

from clustering_core.data.source import Source
from clustering_core.errors import InputError

_DECORATION = "[\\s\u00a0\u202f\u2009]*([$€£¥₹%]|\\b(USD|EUR|GBP|CHF)\\b)[\\s\u00a0\u202f\u2009]*"
_GROUPING = " \u00a0\u202f\u2009'’"
_OTHER_MARK = {".": ",", ",": "."}


def read_numbers(cells: pd.Series, source: Source) -> pd.Series:
    """Finite floats, and NaN for every other cell."""
    if cells.str.fullmatch(r"-?\d+").all():
        return _finite(cells)
    bare = _undecorated(cells)
    fits = {mark: bare.str.fullmatch(_pattern(mark)) for mark in _OTHER_MARK}
    mark = _decimal_mark(bare, fits, source)
    digits = bare.where(fits[mark]).str.replace(f"[{_GROUPING}{_OTHER_MARK[mark]}]", "", regex=True)
    values = _finite(digits.str.replace(",", "."))
    return values.mask(cells.str.endswith("%"), values / 100)


def _finite(digits: pd.Series) -> pd.Series:
    values = digits.astype("float64")
    return values.where(np.isfinite(values))


def _undecorated(cells: pd.Series) -> pd.Series:
    bare = cells.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    return bare.str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)


def _pattern(mark: str) -> str:
    group = f"[{_GROUPING}{_OTHER_MARK[mark]}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})"
    return rf"[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"


def _decimal_mark(bare: pd.Series, fits: dict[str, pd.Series], source: Source) -> str:
    """The mark that more cells fit. Only cells such as 1,234 fit both and differ."""
    point, comma = int(fits["."].sum()), int(fits[","].sum())
    if point != comma:
        return "." if point > comma else ","
    doubtful = bare[fits["."] & bare.str.contains("[.,]")]
    if source.decimal or doubtful.empty or not doubtful.str.contains(",").any():
        return source.decimal or "."
    raise InputError(
        f'"{doubtful.iloc[0]}" in the column "{bare.name}" can be read in two ways; '
        'set the decimal option to "," or ".".'
    )
