"""How real a grouping is: whether the items thin out between its groups."""

import numpy as np

from clustering_core.analysis.axes import discriminants
from clustering_core.analysis.kmeans import squared_distances
from clustering_core.arrays import TINY, Floats, Ints, group_means

FOLDS = 3
RIVALS = 2
WINDOW = 0.17
"""Half the width, as a share of the way between two centres, in which items are counted."""


def separation(x: Floats, labels: Ints) -> float:
    """From 0, where the groups are slices of one cloud, to 1, where gaps part them."""
    sizes = np.bincount(labels)
    if len(sizes) < 2 or sizes.min() < 2 * FOLDS:
        return 0.0
    return gap_depth(x, labels)


def gap_depth(x: Floats, labels: Ints) -> float:
    """The depth of the gap around the average item's group, for two or more groups of any size.

    For each group and its nearest rivals, the items halfway between the two centres are counted
    against those at the centres. A cut through a bell curve or an even spread leaves as many or
    more in the middle, so noise scores 0 with no simulation. Items are projected along directions
    found without them: with many columns, a direction fitted to them would open a gap by chance.
    """
    sizes = np.bincount(labels)
    k = len(sizes)
    folds = np.empty(len(x), int)
    folds[np.argsort(labels, kind="stable")] = np.arange(len(x)) % FOLDS
    along = np.empty((len(x), k), np.float32)
    apart = np.zeros((k, k))
    for fold in range(FOLDS):
        held = folds == fold
        axes = discriminants(x[~held], labels[~held], k)
        centres = group_means(x[~held] @ axes, labels[~held], k)
        between = squared_distances(centres, centres)
        squared = squared_distances(x[held] @ axes, centres)
        own = squared[np.arange(len(squared)), labels[held]][:, None]
        # The position on the line from the own centre (0) to each other centre (1).
        along[held] = 0.5 + (own - squared) / np.maximum(2 * between[labels[held]], TINY)
        apart += between
    np.fill_diagonal(apart, np.inf)
    depths = [
        min(
            _depth(along[labels == a, b], along[labels == b, a])
            for b in rivals[: min(RIVALS, k - 1)]
        )
        for a, rivals in enumerate(apart.argsort(axis=1))
    ]
    return float(np.average(depths, weights=sizes))


def _depth(first: Floats, second: Floats) -> float:
    """One less the ratio of valley to lower peak, with a standard error against it."""
    positions = np.concatenate([first, 1 - second])
    start, middle, end = (int((np.abs(positions - at) < WINDOW).sum()) for at in (0, 0.5, 1))
    return max(1 - (middle + (middle + 1) ** 0.5) / max(min(start, end), 1), 0)
