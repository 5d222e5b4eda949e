"""Elbow and silhouette curves, and a recommended number of groups."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.kmeans import distinct, kmeans, squared_distances
from clustering_core.arrays import TINY, Floats, Ints, sample_rows

MOST_ITEMS = 3000
MOST_GROUPS = 200


class Curves(NamedTuple):
    """For each number of groups in `ks`, k-means' inertia per item and its mean silhouette."""

    ks: Ints
    inertia: Floats
    silhouette: Floats
    recommended: int


def count_curves(space: Floats, seed: int = 0) -> Curves:
    """Try a range of group counts on a sample of the (items, width) space's distinct rows."""
    rows = distinct(space).rows
    x = np.asarray(space[rows[sample_rows(len(rows), MOST_ITEMS, seed)]], np.float32)
    x = x - x.mean(axis=0)
    most = min(len(x), MOST_GROUPS, max(len(x) // 4, 3))
    ks = np.unique(np.r_[1:13, np.geomspace(14, MOST_GROUPS, 14).round()].astype(int))
    ks = ks[ks <= most]
    fits = [kmeans(x, int(k), seed, restarts=2) for k in ks]
    silhouettes = np.array([silhouette(x, fit.labels) for fit in fits])
    inertia = np.array([fit.inertia / len(x) for fit in fits])
    return Curves(ks, inertia, silhouettes, int(ks[silhouettes.argmax()]))


def silhouette(x: Floats, labels: Ints) -> float:
    """The mean silhouette, with root-mean-square distances so that no pairs are needed."""
    from clustering_core.arrays import group_means

    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return 0.0
    squared = squared_distances(x, group_means(x, labels, len(sizes)))
    own = np.arange(len(x)), labels
    squared += np.bincount(labels, squared[own]) / sizes
    inside = np.sqrt(squared[own] * sizes[labels] / np.maximum(sizes[labels] - 1, 1))
    squared[own] = np.inf
    outside = np.sqrt(squared.min(axis=1))
    each = (outside - inside) / np.maximum(np.maximum(inside, outside), TINY)
    return float(np.where(sizes[labels] > 1, each, 0).mean())
