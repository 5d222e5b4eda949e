"""Elbow and silhouette curves, and a recommended number of groups."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.kmeans import distinct, inertia, squared_distances
from clustering_core.analysis.terrain import Terrain, principal
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows, unit_spread

MOST_ITEMS = 3000
NEAR_TIE = 0.12
CLEAR_LEAK = 0.12
CLEAR_GAIN = 1.03
COUNTS = np.r_[2:33, 40, 50, 64, 80, 100, 128, 160, 200]


class Curves(NamedTuple):
    """One value for each number of groups in `ks`, which starts at 1."""

    ks: Ints
    inertia: Floats
    """The share of the variance that is left within groups."""
    silhouette: Floats
    recommended: int


def count_curves(space: Floats, seed: int = 0) -> Curves:
    """Try from 1 to 200 groups on a sample of the (items, width) space's distinct rows.

    The silhouette alone prefers two groups or hundreds. The recommendation also weighs how few
    links between neighbours a grouping cuts, against a preference for a readable number.
    """
    rows = distinct(space).rows
    x = np.asarray(space[rows[sample_rows(len(rows), MOST_ITEMS, seed)]], np.float32)
    if len(x) == 1:
        return Curves(np.array([1]), np.zeros(1), np.zeros(1), 1)
    fragments = min(len(x), max(12, min(300, len(x) // 3)))
    terrain = Terrain(principal(x), int(np.clip(len(x) // 10, 2, 10)), fragments, seed)
    ks = COUNTS[: max(1, np.searchsorted(COUNTS, len(terrain.sizes) / 1.4, side="right"))]
    values = terrain.smoothed(terrain.slowest(64, 4)) if terrain.directional else terrain.smooth
    levels = terrain.groupings(values, ks.tolist())
    x = unit_spread(x)
    return Curves(
        ks=np.r_[1, ks],
        inertia=np.minimum.accumulate(
            [1, *(inertia(x, options[0]) / len(x) for options in levels)]
        ),
        silhouette=np.array([0, *(silhouette(x, options[0]) for options in levels)]),
        recommended=_recommended(terrain, ks, levels),
    )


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


def _recommended(terrain: Terrain, ks: Ints, levels: list[list[Ints]]) -> int:
    merits, leaks, silhouettes = np.empty((3, len(ks), len(levels[0])))
    for level, (k, options) in enumerate(zip(ks, levels, strict=True)):
        # k groups need only about k axes; on more, any small knot of items looks like a group.
        axes = terrain.slowest(k + 1, 0)
        for option, labels in enumerate(map(terrain.graph.settled, options)):
            cut = terrain.graph.cut(labels)
            clarity = (cut.entropy + TINY) / (cut.leak + 0.02)
            merits[level, option] = np.log(max(silhouette(axes, labels), 0.005) * clarity**2)
            leaks[level, option] = cut.leak
            silhouettes[level, option] = silhouette(terrain.smooth, labels)
    # The blurrier the collection, the more each further group must earn.
    merit = merits.max(axis=1) - (0.3 + np.median(leaks)) * np.log(ks)
    best = merit.argmax()
    # Of two near ties take the larger: a group cut in two loses less than two groups run together.
    reach = ks[best] * (1.1 + ks[best] / 20)
    best = np.flatnonzero((merit >= merit[best] - NEAR_TIE) & (ks <= reach))[-1]
    # Islands leak least, yet two groups that merely touch are plainly two.
    while best + 1 < len(ks) and ks[best + 1] == ks[best] + 1:
        clear = silhouettes[best + 1, leaks[best + 1] < CLEAR_LEAK]
        if not (clear > CLEAR_GAIN * silhouettes[best].max()).any():
            break
        best += 1
    return int(ks[best])
