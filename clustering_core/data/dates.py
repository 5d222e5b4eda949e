"""Dates in the usual spellings. The order of day and month is never guessed."""

import re
from typing import Literal

import pandas as pd

from clustering_core.data.source import Source
from clustering_core.errors import InputError

_TIME = r"([ T,]+(at )?\d{1,2}:\d\d.*)?"
_YEAR_FIRST = rf"\d{{4}}([-/.]\d\d?[-/.]\d\d?|-\d\d){_TIME}"
_YEAR_LAST = rf"\d\d?[-/.] ?\d\d?[-/.] ?(\d\d|\d{{4}}){_TIME}"
_MONTH_NAME = r"(?i)\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d\d"
_COMPACT = 1900_00_00, 2100_00_00
_NAME_OF_DATES = re.compile(
    r"(?i)(^|[\W_])(date|datetime|timestamp|created|updated|posted|published|fecha)($|[\W_])"
    r"|datum$|日期"
)
# Excel's days and Unix's seconds and milliseconds, each from about 1955 or 1975 to 2100.
_COUNTS: tuple[tuple[Literal["D", "s", "ms"], str, float, float], ...] = (
    ("D", "1899-12-30", 2e4, 73e3),
    ("s", "unix", 1.5e8, 4.1e9),
    ("ms", "unix", 1.5e11, 4.1e12),
)
_PARTS = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d+)"


def numbers_as_dates(numbers: pd.Series) -> pd.Series | None:
    """The dates that a whole column of numbers stands for, or None where they are just numbers.

    20240201 shows what it is. Counts of days or seconds do not, so their column's name must.
    """
    low, high = numbers.min(), numbers.max()
    if _COMPACT[0] <= low and high < _COMPACT[1] and not (numbers % 1 > 0).any():
        values = _parse(numbers.astype("Int64").astype("str"), "%Y%m%d")
        return values if values.count() == numbers.count() else None
    if _NAME_OF_DATES.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", str(numbers.name))):
        for unit, origin, least, beyond in _COUNTS:
            if least <= low and high < beyond:
                values = pd.to_datetime(numbers, unit=unit, origin=origin)
                return values.dt.round("s").dt.as_unit("us")
    return None


def read_dates(cells: pd.Series, source: Source) -> pd.Series:
    """Times without a zone (UTC where the cell names one), and NaT for every other cell."""
    cells = cells.str.replace(r"^(\d{4})[年년] ?(\d+)[月월] ?(\d+)[日일]", r"\1-\2-\3", regex=True)
    year_last = cells.str.fullmatch(_YEAR_LAST)
    if year_last.any():
        order = r"\2/\1/\3" if _is_day_first(cells[year_last], source) else r"\1/\2/\3"
        cells = cells.mask(year_last, cells.str.replace(_PARTS, order, regex=True))
        cells = cells.str.replace(r"^(\d\d?)/(\d\d?)/(\d{4})", r"\3-\1-\2", regex=True)
    year_first = cells.str.fullmatch(_YEAR_FIRST)
    # The ISO parser is many times faster, so the general one gets only what is left.
    values = _parse(cells.where(year_first), "ISO8601")
    spelt = year_last | year_first | cells.str.contains(_MONTH_NAME)
    return values.fillna(_parse(cells.where(spelt & values.isna()), "mixed"))


def _parse(cells: pd.Series, spelling: str) -> pd.Series:
    values = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
    # A cell without a year, such as "May 12", comes back in the year 1.
    return values.dt.tz_localize(None).dt.as_unit("us").where(values.dt.year > 1000)


def _is_day_first(cells: pd.Series, source: Source) -> bool:
    if source.day_first is not None:
        return source.day_first
    parts = cells.drop_duplicates().str.extract(_PARTS).astype(int)
    first, second = parts[0], parts[1]
    if (first > 12).any() != (second > 12).any():
        return bool((first > 12).any())
    if (first == second).all() or cells.str.match(r"\d+\.").all():
        return True  # No country writes the month first with full stops.
    example = cells[(first != second).idxmax()]
    raise InputError(
        f'The date "{example}" in the column "{cells.name}" can be read in two ways; '
        "set the day-first option."
    )
