"""What a column of typed cells holds: numbers, dates or categories."""

from dataclasses import dataclass

import pandas as pd

from clustering_core.arrays import sample_rows
from clustering_core.data.dates import numbers_as_dates, read_dates
from clustering_core.data.numbers import plain_numbers, read_numbers
from clustering_core.data.source import Source

GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n", "?", "-", "--", "–", "—", "."}
    | {"#n/a", "#na", "#null!", "#value!", "#div/0!", "#ref!", "#num!", "#name?"}
)
# These are gaps among numbers and dates, but answers in their own right among categories.
_WORDS_FOR_GAPS = frozenset({"none", "nil", "missing", "unknown", "n.d.", "nd"})
_INFINITY = "(?i)[+-]?(?:inf|infinity|∞)"
_MOSTLY = 0.8
_SAMPLE = 500


@dataclass(frozen=True)
class Column:
    """Typed values, and the cells that became gaps because they did not fit the type."""

    values: pd.Series
    misfits: tuple[str, ...]


def is_gap(cells: pd.Series) -> pd.Series:
    """Which cells are empty or hold a usual mark for a missing value."""
    marks = cells.str.strip()
    gaps = marks.str.lower().isin(GAPS)
    if gaps.any() and not gaps.all():
        # Beside "+" a "-" is an answer, and beside "EU" and "APAC" so is "NA".
        gaps &= ~((marks == "-") & (marks == "+").any())
        gaps &= ~((marks == "NA") & marks[~gaps].str.fullmatch("[A-Z]{2,5}").all())
    return gaps


def tidy_cells(cells: pd.Series) -> pd.Series:
    """Without padding, and with accents composed, so that cells that look alike are equal."""
    stripped = cells.str.strip()
    return stripped if stripped.str.isascii().all() else stripped.str.normalize("NFC")


def as_categories(cells: pd.Series) -> pd.Series:
    """The tidy cells as categories."""
    return tidy_cells(cells).mask(is_gap(cells)).astype("category")


def read_column(cells: pd.Series, source: Source, kind: str | None = None) -> Column:
    """Floats or dates where most cells are, or else categories.

    `kind`, NumPy's letter f, M or O, dictates the type. Raises InputError for a spelling that
    can be read in two ways.
    """
    column = _as_spelt(cells, source, kind)
    if kind == "M" and column.values.isna().all():
        counted = _as_spelt(cells, source, "f")
    elif kind is None and column.values.dtype.kind == "f":
        counted = column
    else:
        return column
    dates = numbers_as_dates(counted.values)
    return column if dates is None else Column(dates, counted.misfits)


def _as_spelt(cells: pd.Series, source: Source, kind: str | None) -> Column:
    if kind in (None, "f") and (values := plain_numbers(cells, source.decimal)) is not None:
        return Column(values, ())
    if kind in ("f", "M") or (kind is None and _mostly_has_digits(cells)):
        filled = _filled(cells)
        for letter, read in (("f", read_numbers), ("M", read_dates)):
            if kind in (None, letter):
                values = read(filled, source)
                if kind or (values.notna() | filled.str.fullmatch(_INFINITY)).mean() >= _MOSTLY:
                    return Column(values.reindex(cells.index), tuple(filled[values.isna()]))
    return Column(as_categories(cells), ())


def _filled(cells: pd.Series) -> pd.Series:
    """The cells that are not gaps, with full-width digits and special spaces made ordinary."""
    if not cells.str.isascii().all():
        cells = cells.str.normalize("NFKC")
    stripped = cells.str.strip()
    return stripped[~stripped.str.lower().isin(GAPS | _WORDS_FOR_GAPS)]


def _mostly_has_digits(cells: pd.Series) -> bool:
    """A quick look that spares prose the slower readers."""
    present = cells[cells != ""]
    sample = _filled(present.iloc[sample_rows(len(present), _SAMPLE)].str[:60])
    return bool(((sample.str.len() < 50) & sample.str.contains(r"\d|∞|(?i:inf)")).mean() >= 0.5)
