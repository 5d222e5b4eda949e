"""How real a grouping is: whether the items thin out between its groups."""

import numpy as np

from clustering_core.analysis.axes import discriminants
from clustering_core.analysis.kmeans import squared_distances
from clustering_core.analysis.terrain import principal
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows

MOST_TESTED = 3000
FEWEST_TO_TELL = 10
SHALLOWEST_GAP = 0.06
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


def is_one_cloud(x: Floats, labels: Ints) -> bool:
    """Whether no gap parts any of the groups, among items enough for a gap to show."""
    rows = sample_rows(len(x), MOST_TESTED)
    _, own, sizes = np.unique(labels[rows], return_inverse=True, return_counts=True)
    if len(sizes) < 2 or sizes.mean() < FEWEST_TO_TELL:
        return False
    return gap_depth(principal(x[rows]), own) < SHALLOWEST_GAP


def silhouette(x: Floats, labels: Ints) -> float:
    """The mean silhouette, with root-mean-square distances so that no pairs are needed."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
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


def gap_depth(x: Floats, labels: Ints) -> float:
    """The depth of the gap around the average item's group."""
    return float(np.average(gap_depths(x, labels), weights=np.bincount(labels)))


def gap_depths(x: Floats, labels: Ints) -> list[float]:
    """The depth of the gap around each group, of any size.

    For each group and its nearest rivals, the items halfway between the two centres are counted
    against those at the centres. A cut through a bell curve or an even spread leaves as many or
    more in the middle, so noise scores 0 with no simulation. Items are projected along directions
    found without them: with many columns, a direction fitted to them would open a gap by chance.
    """
    k = int(labels.max()) + 1
    if k == 1:
        return [0]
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
    return [
        min(
            _depth(along[labels == a, b], along[labels == b, a])
            for b in rivals[: min(RIVALS, k - 1)]
        )
        for a, rivals in enumerate(apart.argsort(axis=1))
    ]


def _depth(first: Floats, second: Floats) -> float:
    """One less the ratio of valley to lower peak, with a standard error against it."""
    positions = np.concatenate([first, 1 - second])
    start, middle, end = (int((np.abs(positions - at) < WINDOW).sum()) for at in (0, 0.5, 1))
    return max(1 - (middle + (middle + 1) ** 0.5) / max(min(start, end), 1), 0)
