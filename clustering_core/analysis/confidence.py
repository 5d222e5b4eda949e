"""How sure each item's group is, measured the same way whatever method made the groups."""

import numpy as np
from numpy.typing import NDArray

from clustering_core.analysis.kmeans import chunks, distinct, squared_distances
from clustering_core.analysis.neighbours import search
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows

MOST_WITNESSES = 3000
NEIGHBOURS = 12
SUPPORT_FLOOR = 0.2


def confidence(space: Floats, labels: Ints) -> Floats:
    """(items,) from 0 to 1: near 1 deep inside a group, about 0.5 on a border, less beyond it.

    It ranks the items by how likely they are to be misplaced, and is not a probability. Items
    with a negative label are set aside and get 0.
    """
    result = np.zeros(len(space), np.float32)
    rows = np.flatnonzero(labels >= 0)
    if len(rows):
        kept = space if len(rows) == len(space) else space[rows]
        witnesses = Witnesses(kept, labels[rows])
        result[rows] = witnesses.confidence(kept, labels[rows], witnesses.includes)
    return result


class Witnesses:
    """The centres of the groups and a sample of their items, against which any point is judged."""

    def __init__(self, space: Floats, labels: Ints) -> None:
        unique = distinct(space)
        chosen = sample_rows(len(unique.rows), MOST_WITNESSES)
        self.includes = np.isin(unique.inverse, chosen)
        """For each item, whether it or a copy of it is in the sample."""
        self._origin = space.mean(axis=0, dtype=np.float64).astype(np.float32)
        self._points = space[unique.rows[chosen]] - self._origin
        self._labels = labels[unique.rows[chosen]]
        self._sizes = np.bincount(self._labels, minlength=labels.max() + 1)
        self._centres = group_means(space, labels, len(self._sizes)) - self._origin
        self._empty = np.bincount(labels) == 0
        everyone = np.ones(len(chosen), bool)
        self._support = self._agreement(self._points, self._labels, everyone)[0]

    def confidence(self, points: Floats, labels: Ints, sampled: NDArray[np.bool_]) -> Floats:
        """The geometric mean of the neighbours' support and the margin over the next centre."""
        result = np.ones(len(points), np.float32)
        if np.count_nonzero(~self._empty) < 2:
            return result
        for part in chunks(len(points)):
            x = points[part] - self._origin
            own, nearest, counted = self._agreement(x, labels[part], sampled[part])
            theirs = _share(self._support[nearest], counted)
            support = (SUPPORT_FLOOR + (own + 2 * theirs) / 3) / (SUPPORT_FLOOR + 1)
            result[part] = np.sqrt(support * self._margin(x, labels[part])).clip(0, 1)
        return result

    def _agreement(
        self, x: Floats, labels: Ints, sampled: NDArray[np.bool_]
    ) -> tuple[Floats, Ints, NDArray[np.bool_]]:
        nearest = search(self._points, x, NEIGHBOURS + 1).indices
        # A point does not vouch for itself, and a small group is asked only for those it has.
        rank = np.arange(nearest.shape[1])
        counted = (rank >= sampled[:, None]) & (rank < self._sizes[labels, None])
        return _share(self._labels[nearest] == labels[:, None], counted), nearest, counted

    def _margin(self, x: Floats, labels: Ints) -> Floats:
        squared = squared_distances(x, self._centres) + TINY
        own = np.arange(len(x)), labels
        inside = squared[own]
        squared[own] = squared[:, self._empty] = np.inf
        outside = squared.min(axis=1)
        return outside / (inside + outside)


def _share(values: Floats, counted: NDArray[np.bool_]) -> Floats:
    """The mean of each row's counted values, or 1 where none counts."""
    return ((values * counted).sum(axis=1) + TINY) / (counted.sum(axis=1) + TINY)
