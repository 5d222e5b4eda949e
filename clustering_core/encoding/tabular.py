"""A table of numbers, categories, dates and gaps as one matrix."""

import numpy as np
import pandas as pd

from clustering_core.arrays import Floats

MOST_CATEGORIES = 50
MOST_DEVIATIONS = 6


def encode_table(frame: pd.DataFrame) -> tuple[Floats, list[str]]:
    """The (rows, width) matrix, and for each of its columns the table column that it came from.

    Every table column gets the same variance, whatever its unit or its number of categories.
    A gap takes the column's mean, so it pulls its row towards no group.
    """
    blocks = {name: _encode(frame[name]) for name in frame.columns}
    sources = [str(name) for name, block in blocks.items() for _ in range(block.shape[1])]
    return np.hstack(list(blocks.values()), dtype=np.float32), sources


def _encode(column: pd.Series) -> Floats:
    if pd.api.types.is_datetime64_any_dtype(column):
        column = (column - column.min()).dt.total_seconds()
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(np.float64, na_value=np.nan)[:, None]
        return _standardised(values).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    common = column.value_counts().sort_index().nlargest(MOST_CATEGORIES).index
    members = (pd.Index(common).get_indexer(column)[:, None] == np.arange(len(common))) * 1.0
    members[column.isna().to_numpy()] = np.nan
    return _standardised(members)


def _standardised(values: Floats) -> Floats:
    known = np.ma.masked_invalid(values)
    if not known.count() or (known.min(axis=0) == known.max(axis=0)).all():
        return np.zeros((len(values), max(values.shape[1], 1)))
    known = known / np.abs(known).max()  # Squares of the largest floats would overflow.
    return ((known - known.mean(axis=0)) / np.sqrt(known.var(axis=0).sum())).filled(0)
