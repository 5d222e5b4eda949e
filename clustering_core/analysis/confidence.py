"""How sure each item's group is, measured the same way whatever method made the groups."""

import numpy as np
from numpy.typing import NDArray

from clustering_core.analysis.kmeans import chunks, distinct, row_hashes, squared_distances
from clustering_core.analysis.neighbours import search
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows
from clustering_core.clustering import Clustering

MOST_CANDIDATES = 20_000
MOST_WITNESSES = 3000
NEIGHBOURS = 12
SUPPORT_FLOOR = 0.2
NOTICED = 0.01
"""A group that gains or loses a smaller share of its items has hardly moved."""


def confidence(space: Floats, labels: Ints, rows: Ints | None = None) -> Floats:
    """For each item, or each of `rows`: near 1 deep in a group, about 0.5 on a border, less beyond.

    It ranks the items by how likely they are to be misplaced, and is not a probability. Items
    with a negative label are set aside and get 0.
    """
    rows = np.arange(len(space)) if rows is None else rows
    result = np.zeros(len(rows), np.float32)
    judged = np.flatnonzero(labels[rows] >= 0)
    if len(judged):
        witnesses = Witnesses(space, labels)
        for part in (judged[each] for each in chunks(len(judged))):
            result[part] = witnesses.confidence(space[rows[part]], labels[rows[part]])
    return result


def revised_confidence(before: Clustering, labels: Ints) -> Floats:
    """The confidence under new labels, at a cost in proportion to what they change.

    In a large collection an item keeps its value unless its group has gained or lost a real share.
    """
    if len(labels) <= MOST_CANDIDATES:
        return confidence(before.space, labels)
    changed = labels != before.labels
    ends = np.concatenate([before.labels[changed], labels[changed]])
    sizes = np.bincount(labels[labels >= 0], minlength=ends.max(initial=0) + 1)
    traffic = np.bincount(ends[ends >= 0], minlength=len(sizes))
    rows = np.flatnonzero(changed | np.isin(labels, np.flatnonzero(traffic > NOTICED * sizes)))
    result = before.confidence.copy()
    result[rows] = confidence(before.space, labels, rows)
    return result


class Witnesses:
    """The centres of the groups and a sample of their items, against which any point is judged."""

    def __init__(self, space: Floats, labels: Ints) -> None:
        kept = np.flatnonzero(labels >= 0)
        candidates = kept[sample_rows(len(kept), MOST_CANDIDATES)]
        unique = candidates[distinct(space[candidates]).rows]
        chosen = unique[sample_rows(len(unique), MOST_WITNESSES)]
        self._hashes = row_hashes(space[chosen])
        self._origin = space[chosen].mean(axis=0, dtype=np.float64).astype(np.float32)
        self._points = space[chosen] - self._origin
        self._labels = labels[chosen]
        self._sizes = np.bincount(self._labels, minlength=labels.max() + 1)
        self._centres = group_means(space, labels, len(self._sizes)) - self._origin
        self._empty = np.bincount(labels[kept]) == 0
        everyone = np.ones(len(chosen), bool)
        self._support = self._agreement(self._points, self._labels, everyone)[0]

    def confidence(self, points: Floats, labels: Ints) -> Floats:
        """The geometric mean of the neighbours' support and the margin over the next centre."""
        result = np.ones(len(points), np.float32)
        if np.count_nonzero(~self._empty) < 2:
            return result
        for part in chunks(len(points)):
            x = points[part] - self._origin
            sampled = np.isin(row_hashes(points[part]), self._hashes)
            own, nearest, counted = self._agreement(x, labels[part], sampled)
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
