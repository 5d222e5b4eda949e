"""Putting new items into the groups of an earlier, perhaps corrected, clustering."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering_core.analysis.neighbours import neighbours, search
from clustering_core.arrays import Floats, Ints
from clustering_core.clustering import Clustering


class Placement(NamedTuple):
    """For each new item: its group, a confidence from 0 to 1, and whether it fits no group."""

    labels: Ints
    confidence: Floats
    fits_none: NDArray[np.bool_]


def place(old_features: Floats, clustering: Clustering, new_features: Floats) -> Placement:
    """Both feature arrays are (items, width), in the same coordinates of `clustering.basis`."""
    rows = np.flatnonzero(clustering.labels >= 0)
    indices, distances = search(old_features[rows], new_features, 1)
    nearest = rows[indices[:, 0]]
    usual = neighbours(old_features[rows], 1).distances.max(initial=0)
    return Placement(
        clustering.labels[nearest], clustering.confidence[nearest], distances[:, 0] > usual + 1e-3
    )
