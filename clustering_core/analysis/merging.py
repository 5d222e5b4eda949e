"""Merging a few hundred small fragments of a collection, two at a time, down to one group.

Each function returns the (fragments - 1, 2) merges in order; `cut` stops them at any count.
"""

from collections.abc import Callable

import numpy as np

from clustering_core.analysis.kmeans import squared_distances
from clustering_core.arrays import Floats, Ints

Attraction = Callable[[int, Floats, Floats], Floats]
"""From a group, the summed pair table and the summed masses: its pull on every group."""


def by_variance(centres: Floats, sizes: Floats) -> Ints:
    """Ward's rule, which like k-means favours groups of even size."""

    def attraction(one: int, table: Floats, mass: Floats) -> Floats:
        own = table.diagonal() / mass**2
        gaps = own[one] + own - 2 * table[one] / (mass[one] * mass)
        return -gaps * mass[one] * mass / (mass[one] + mass)

    sums = centres.astype(np.float64) * sizes[:, None]
    return _merge(sums @ sums.T, sizes, attraction)


def by_distance(centres: Floats, sizes: Floats) -> Ints:
    """Average linkage, which ignores size and so keeps small groups apart from large ones."""
    distances = np.sqrt(squared_distances(centres, centres))
    return _merge(-distances * np.outer(sizes, sizes), sizes, _per_pair)


def by_links(links: Floats) -> Ints:
    """Joins the groups with the most links relative to chance."""
    return _merge(links, links.sum(axis=1), _per_pair)


def cut(merges: Ints, k: int) -> Ints:
    """Each fragment's group, from 0, when at most `k` groups are left."""
    groups = np.arange(len(merges) + 1)
    for kept, absorbed in merges[: max(len(groups) - k, 0)][::-1]:
        groups[absorbed] = groups[kept]
    return np.unique(groups, return_inverse=True)[1]


def _per_pair(one: int, table: Floats, mass: Floats) -> Floats:
    return table[one] / (mass[one] * mass)


def _merge(table: Floats, mass: Floats, attraction: Attraction) -> Ints:
    table, mass = table.astype(np.float64), mass.astype(np.float64)
    count = len(mass)
    pulls = np.array([attraction(one, table, mass) for one in range(count)])
    np.fill_diagonal(pulls, -np.inf)
    partners, gone = pulls.argmax(axis=1), np.zeros(count, bool)
    merges = np.empty((count - 1, 2), np.int64)
    for merge in merges:
        # The best pair is always the newer group's own best, so other rows may stay as they are.
        kept = int(pulls[np.arange(count), partners].argmax())
        absorbed = partners[kept]
        merge[:] = kept, absorbed
        table[kept] += table[absorbed]
        table[:, kept] += table[:, absorbed]
        mass[kept] += mass[absorbed]
        gone[absorbed] = True
        pulls[kept] = pulls[:, kept] = np.where(gone, -np.inf, attraction(kept, table, mass))
        pulls[absorbed] = pulls[:, absorbed] = pulls[kept, kept] = -np.inf
        stale = ~gone & ((partners == kept) | (partners == absorbed))
        partners[stale] = pulls[stale].argmax(axis=1)
    return merges
