"""How sure each item's group is, measured the same way whatever method made the groups."""

import numpy as np

from clustering_core.analysis.kmeans import CHUNK, squared_distances
from clustering_core.arrays import TINY, Floats, Ints, group_means


def confidence(space: Floats, labels: Ints) -> Floats:
    """(items,) from 0 to 1. Items with a negative label are set aside and get 0."""
    result = np.zeros(len(space), np.float32)
    rows = np.flatnonzero(labels >= 0)
    groups, own = np.unique(labels[rows], return_inverse=True)
    if len(groups) < 2:
        result[rows] = 1
        return result
    centres = group_means(space[rows], own, len(groups))
    for start in range(0, len(rows), CHUNK):
        part = slice(start, start + CHUNK)
        squared = squared_distances(space[rows[part]], centres)
        at = np.arange(len(squared)), own[part]
        inside = squared[at]
        squared[at] = np.inf
        outside = squared.min(axis=1)
        result[rows[part]] = outside / np.maximum(inside + outside, TINY)
    return result
