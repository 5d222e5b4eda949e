"""The columns that set each group of a table apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clustering_core.arrays import TINY, Floats, Ints, sample_rows

MOST_ROWS = 50_000
MOST_CATEGORIES = 30
WEAKEST = 0.5


class Trait(NamedTuple):
    """One way in which a group differs from the other items."""

    column: str
    phrase: str
    """Such as "high alcohol" or "region: north"."""
    strength: float
    """The gap between the group's mean and the others', in the column's standard deviations."""


def traits(frame: pd.DataFrame, labels: Ints, k: int, most: int = 6) -> list[list[Trait]]:
    """Each group's strongest traits, one per column. Weak and chance differences are left out."""
    rows = sample_rows(len(frame), MOST_ROWS)
    frame, labels = frame.iloc[rows], labels[rows]
    found: list[list[Trait]] = [[] for _ in range(k)]
    for name, column in frame.items():
        options = _phrased(str(name), column)
        if not options:
            continue
        gaps = np.array([_gaps(values, labels, k) for values in options.values()])
        phrases = list(options)
        for group in np.flatnonzero(gaps.max(axis=0) >= WEAKEST):
            best = gaps[:, group].argmax()
            found[group].append(Trait(str(name), phrases[best], float(gaps[best, group])))
    return [sorted(each, key=lambda trait: -trait.strength)[:most] for each in found]


def _phrased(name: str, column: pd.Series) -> dict[str, Floats]:
    """What could be said of this column, each with the values (NaN for gaps) that are then high."""
    if pd.api.types.is_datetime64_any_dtype(column):
        days = ((column - column.min()) / pd.Timedelta(days=1)).to_numpy(float)
        return {f"late {name}": days, f"early {name}": -days}
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(float)
        return {f"high {name}": values, f"low {name}": -values}
    common = column.value_counts().index[:MOST_CATEGORIES]
    return {f"{name}: {value}": (column == value).to_numpy(float) for value in common}


def _gaps(values: Floats, labels: Ints, k: int) -> Floats:
    """(k,) standardised gaps; zero where a gap is within 2.5 standard errors of none."""
    known = np.isfinite(values) & (labels >= 0)
    if not known.any():
        return np.zeros(k)
    values, labels = values[known], labels[known]
    values = values / (np.abs(values).max() or 1)  # Squares of the largest floats would overflow.
    standard = (values - values.mean()) / max(values.std(), TINY)
    sizes = np.bincount(labels, minlength=k)
    balance = np.maximum(sizes * (1 - sizes / len(labels)), TINY)
    gaps = np.bincount(labels, standard, k) / balance
    return np.where((gaps * np.sqrt(balance) > 2.5) & (sizes < len(labels)), gaps, 0)
