"""What a column of typed cells holds: numbers, dates or categories."""

from dataclasses import dataclass

import pandas as pd

from clustering_core.data.dates import read_dates
from clustering_core.data.numbers import read_numbers
from clustering_core.data.source import Source

GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n", "?", "-", "--", "–", "—", "."}
    | {"#n/a", "#na", "#null!", "#value!", "#div/0!", "#ref!", "#num!", "#name?"}
)
# These are gaps among numbers and dates, but answers in their own right among categories.
_WORDS_FOR_GAPS = frozenset({"none", "nil", "missing", "unknown", "n.d.", "nd"})
_MOSTLY = 0.8
_SAMPLE = 500


@dataclass(frozen=True)
class Column:
    """Typed values, and the cells that became gaps because they did not fit the type."""

    values: pd.Series
    misfits: pd.Series


def is_gap(cells: pd.Series) -> pd.Series:
    """Which cells are empty or hold a usual mark for a missing value."""
    return cells.str.strip().str.lower().isin(GAPS)


def as_categories(cells: pd.Series) -> pd.Series:
    """The cells without padding, as categories."""
    return cells.str.strip().mask(is_gap(cells)).astype("category")


def read_column(cells: pd.Series, source: Source, kind: str | None = None) -> Column:
    """Floats or dates where most cells are, or else categories.

    `kind`, NumPy's letter f, M or O, dictates the type. Raises InputError for a spelling that
    can be read in two ways.
    """
    stripped = cells.str.strip()
    filled = stripped[~stripped.str.lower().isin(GAPS | _WORDS_FOR_GAPS)]
    for letter, read in (("f", read_numbers), ("M", read_dates)):
        if kind == letter or (kind is None and _mostly_has_digits(filled)):
            values = read(filled, source)
            if kind == letter or values.notna().mean() >= _MOSTLY:
                return Column(values.reindex(cells.index), filled[values.isna()])
    return Column(as_categories(cells), cells.iloc[:0])


def _mostly_has_digits(filled: pd.Series) -> bool:
    """A quick look that spares prose the slower readers."""
    sample = filled.iloc[:: max(1, len(filled) // _SAMPLE)]
    return bool(((sample.str.len() <= 48) & sample.str.contains(r"\d|(?i:inf)")).mean() >= 0.5)
