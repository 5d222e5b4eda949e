"""The groupings that `auto` considers, and what each costs."""

from collections.abc import Iterator

import numpy as np

from clustering_core.analysis.graph import Graph, membership, memberships
from clustering_core.analysis.kmeans import fill_empty_groups, kmeans
from clustering_core.analysis.terrain import Terrain, principal
from clustering_core.arrays import Floats, Ints

MOST_RESTARTED = 30
"""With more groups than this, k-means from random centres rarely beats a start from merging."""
LEAK_FLOOR = 0.2
UNEVENNESS_COSTS = (0, 0.2, 1), (0, 0.1, 0.34)
"""Unevenness and its cost, which at first rises faster: sizes are rarely nearly equal by chance."""
MOST_STRAY = 0.3
WORST_COST = 1.0
CLEAN = 0.05


def members(terrain: Terrain, k: int, seed: int) -> Iterator[Ints]:
    """k-means on the slow and on the principal axes, each at three widths."""
    widths = (k, int(1.3 * k) + 3, 2 * k + 4) if k <= MOST_RESTARTED else (k, 2 * k)
    axes = principal(terrain.points, widths[-1])
    for width in widths:
        for values in map(terrain.smoothed, (terrain.slowest(width), axes[:, :width])):
            yield from terrain.rounded(values, [k])
            if k <= MOST_RESTARTED:
                yield kmeans(values, k, seed + width, restarts=1).labels


def consensus(groupings: list[Ints], k: int) -> Ints:
    """k-means on the items' memberships, started from the grouping most like the rest."""
    table = memberships(groupings, k)

    def spread(labels: Ints) -> Floats:
        own = membership(labels, k)
        centres = (own.T @ table).toarray() / np.maximum(own.sum(axis=0), 1)[:, None]
        return len(groupings) + (centres**2).sum(axis=1) - 2 * (table @ centres.T)

    rows = np.arange(table.shape[0])
    labels = min(groupings, key=lambda labels: spread(labels)[rows, labels].sum())
    for _ in range(5):
        squared = spread(labels)
        labels = fill_empty_groups(squared.argmin(axis=1), squared.min(axis=1), k)
    return labels


def challengers(terrain: Terrain, k: int) -> Iterator[Ints]:
    """Fragments merged by rules that allow groups of any size and shape."""
    yield terrain.cut(terrain.by_distance(terrain.smooth), k)
    yield terrain.cut(terrain.by_distance(terrain.slowest(2 * k + 4)), k)
    yield terrain.cut(terrain.by_links, k)


def cost(graph: Graph, labels: Ints) -> float:
    """Low where neighbours share groups. Uneven sizes cost extra, since they cut fewer links."""
    cut = graph.cut(graph.settled(labels, 3))
    if cut.stray > MOST_STRAY:
        return WORST_COST
    unevenness = np.sqrt(max(1 - cut.entropy / np.log(max(labels.max() + 1, 2)), 0))
    return float(np.log(cut.leak + LEAK_FLOOR) + np.interp(unevenness, *UNEVENNESS_COSTS))
