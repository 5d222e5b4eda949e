"""How two labelings of the same items overlap: confusion matrices and cross-tables."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clustering_core.arrays import Ints
from clustering_core.clustering import Clustering

if TYPE_CHECKING:
    from clustering_core.analysis.metrics import Scores

MOST_VALUES = 1000
OTHER_VALUES = "(other values)"


@dataclass(frozen=True, eq=False)
class Labeling:
    """A clustering or a column, as named classes."""

    title: str
    codes: Ints
    """(items,) positions in `names`; -1 for a missing value or an item that was set aside."""
    names: tuple[str, ...]

    @classmethod
    def of_clustering(cls, clustering: Clustering, title: str | None = None) -> Labeling:
        return cls(title or clustering.title, clustering.labels, clustering.groups)

    @classmethod
    def of_values(cls, title: str, values: ArrayLike, most: int = MOST_VALUES) -> Labeling:
        """One class per value, in sorted order. Beyond `most`, the rarest share the last class."""
        text = pd.Series(values).astype("str").replace("", None)
        common = text.value_counts().index
        names = sorted(common if len(common) <= most else common[: most - 1], key=_natural)
        codes = pd.Index(names, dtype="str").get_indexer(text)
        if len(names) < len(common):
            codes[(codes < 0) & text.notna().to_numpy()] = len(names)
            names.append(OTHER_VALUES)
        return cls(title, codes, tuple(names))


@dataclass(frozen=True, eq=False)
class CrossTable:
    """Counts of the items that have a class in both labelings, without empty rows or columns."""

    down: Labeling
    across: Labeling
    down_order: Ints
    """The code in `down` of each row of `counts`."""
    across_order: Ints
    counts: Ints

    @property
    def down_names(self) -> list[str]:
        return [self.down.names[code] for code in self.down_order]

    @property
    def across_names(self) -> list[str]:
        return [self.across.names[code] for code in self.across_order]

    def items_in(self, i: int, j: int) -> Ints:
        """The items counted in `counts[i, j]`."""
        in_row = self.down.codes == self.down_order[i]
        return np.flatnonzero(in_row & (self.across.codes == self.across_order[j]))

    def scores(self) -> Scores | None:
        """The labelings' agreement; None where no item has a class in both."""
        from clustering_core.analysis.metrics import scores

        both = (self.down.codes >= 0) & (self.across.codes >= 0)
        return scores(self.down.codes[both], self.across.codes[both]) if both.any() else None


class Verdicts(NamedTuple):
    """The items of one reference class and of the group that is matched to it."""

    correct: Ints
    missed: Ints
    intruding: Ints


def cross_table(down: Labeling, across: Labeling) -> CrossTable:
    """Count the overlaps, with the best one-to-one matches on the diagonal."""
    from scipy.optimize import linear_sum_assignment

    both = (down.codes >= 0) & (across.codes >= 0)
    rows, row_of = np.unique(down.codes[both], return_inverse=True)
    columns, column_of = np.unique(across.codes[both], return_inverse=True)
    counts = np.bincount(row_of * len(columns) + column_of, minlength=len(rows) * len(columns))
    counts = counts.reshape(len(rows), len(columns))
    i, j = (
        np.concatenate([matched, np.setdiff1d(np.arange(size), matched)])
        for matched, size in zip(linear_sum_assignment(-counts), counts.shape, strict=True)
    )
    return CrossTable(down, across, rows[i], columns[j], counts[np.ix_(i, j)])


def verdicts(table: CrossTable, i: int) -> Verdicts:
    """How the class in row `i` fared. A class that no group is matched to is all missed."""
    known = (table.down.codes >= 0) & (table.across.codes >= 0)
    in_class = known & (table.down.codes == table.down_order[i])
    in_group = known & np.isin(table.across.codes, table.across_order[i : i + 1])
    masks = (in_class & in_group, in_class & ~in_group, in_group & ~in_class)
    return Verdicts(*(np.flatnonzero(mask) for mask in masks))


def _natural(name: str) -> tuple[int, str]:
    """Whole numbers by value, before other names in alphabetical order."""
    return (len(name), name) if name.isdecimal() else (2**31, name.casefold())
