"""Groups that the neighbour graph cannot see, because their items run out of true neighbours."""

import numpy as np

from clustering_core.analysis.kmeans import kmeans, squared_distances
from clustering_core.arrays import Floats, Ints

FEWEST_ITEMS, MOST_ITEMS = 3, 15
FAR = 3
"""In radii, of the group or of the other one, whichever is wider."""


def remote_groups(x: Floats, k: int, seed: int) -> Ints:
    """Labels from 0 for those of k-means' groups that are small and far off, and -1 for the rest.

    Stray rows and long tails are too few or too scattered to count.
    """
    labels, centres, _ = kmeans(x, k, seed)
    sizes = np.bincount(labels)
    spreads = np.bincount(labels, np.square(x - centres[labels]).sum(axis=1)) / sizes
    apart = squared_distances(centres, centres) / (np.maximum.outer(spreads, spreads) + 1e-12)
    np.fill_diagonal(apart, np.inf)
    is_remote = (sizes >= FEWEST_ITEMS) & (sizes <= MOST_ITEMS) & (apart.min(axis=1) > FAR**2)
    return np.where(is_remote, np.cumsum(is_remote) - 1, -1)[labels]
