"""Elbow and silhouette curves, and a recommended number of groups."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.kmeans import distinct, inertia
from clustering_core.analysis.separation import SHALLOWEST_GAP, gap_depth, gap_depths, silhouette
from clustering_core.analysis.terrain import Terrain, principal
from clustering_core.arrays import TINY, Floats, Ints, sample_rows, unit_spread

MOST_ITEMS = 3000
NEAR_TIE = 0.12
CLEAR_LEAK = 0.12
CLEAR_GAIN = 1.03
SAME_LEAK = 1.15
ISLAND_LEAK = 0.005
MOST_SLICES = 6
PLATEAU = 0.92
CLEAR_GAP = 0.25
FEW_VALUES, REPEATS = 12, 5
"""So few distinct rows, each there so often on average, are a group each."""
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
    only_repeats = len(x) <= FEW_VALUES and len(space) >= REPEATS * len(x)
    return Curves(
        ks=np.r_[1, ks],
        inertia=np.minimum.accumulate(
            [1, *(inertia(x, options[0]) / len(x) for options in levels)]
        ),
        silhouette=np.array([0, *(silhouette(x, options[0]) for options in levels)]),
        recommended=len(x) if only_repeats else int(ks[_recommended(terrain, ks, levels)]),
    )


class _Trials(NamedTuple):
    """Each is (levels, options): a level is a number of groups, and an option a way to cut them."""

    merits: Floats
    leaks: Floats
    silhouettes: Floats


def _recommended(terrain: Terrain, ks: Ints, levels: list[list[Ints]]) -> int:
    """A position in `ks`."""
    trials = _tried(terrain, ks, levels)
    best = _finer(trials, ks, _most_deserving(trials, ks))
    if terrain.directional:
        return best
    if gap_depth(terrain.points, levels[best][0]) >= SHALLOWEST_GAP:
        return _last_parted(terrain.points, levels, best)
    # In few dimensions even a plain cloud or strand cuts cleanly into any number of slices.
    apart = np.flatnonzero(trials.leaks[: best + 1].min(axis=1) < ISLAND_LEAK)
    return int(max(apart, default=best if ks[best] <= MOST_SLICES else 0))


def _tried(terrain: Terrain, ks: Ints, levels: list[list[Ints]]) -> _Trials:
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
    return _Trials(merits, leaks, silhouettes)


def _most_deserving(trials: _Trials, ks: Ints) -> int:
    # The blurrier the collection, the more each further group must earn.
    merit = trials.merits.max(axis=1) - (0.3 + np.median(trials.leaks)) * np.log(ks)
    best = merit.argmax()
    # Of two near ties take the larger: a group cut in two loses less than two groups run together.
    reach = ks[best] * (1.1 + ks[best] / 20)
    return int(np.flatnonzero((merit >= merit[best] - NEAR_TIE) & (ks <= reach))[-1])


def _finer(trials: _Trials, ks: Ints, best: int) -> int:
    merits, leaks, silhouettes = trials
    # Islands leak least, yet two groups that merely touch are plainly two.
    while best + 1 < len(ks) and ks[best + 1] == ks[best] + 1:
        clear = silhouettes[best + 1, leaks[best + 1] < CLEAR_LEAK]
        if not (clear > CLEAR_GAIN * silhouettes[best].max()).any():
            break
        best += 1
    # Where groups are clean, small ones that are cut as cleanly cost the large ones nothing.
    leak = leaks[best, merits[best].argmax()]
    finer = np.where(leaks[best:] <= SAME_LEAK * leak, silhouettes[best:], -1).max(axis=1)
    if leak < CLEAR_LEAK and finer.max() > silhouettes[best].max():
        return best + int(finer.argmax())
    return best


def _last_parted(x: Floats, levels: list[list[Ints]], start: int) -> int:
    """The level, from about `start` on, after which the silhouette falls most.

    Gaps must part all its groups. Groups too small or too near for the neighbour graph still show
    in plain distances, and the first cut through a real group ends the silhouette's plateau.
    """
    table = np.array([[silhouette(x, labels) for labels in options] for options in levels])
    heights = table.max(axis=1)
    is_high = heights >= PLATEAU * heights.max()
    parted = [
        level
        for level in range(start if is_high[start] else max(start - 1, 0), len(levels) - 1)
        if is_high[level] and min(gap_depths(x, levels[level][table[level].argmax()])) >= CLEAR_GAP
    ]
    return max(parted, key=lambda level: heights[level] - heights[level + 1], default=start)
