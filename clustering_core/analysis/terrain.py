"""What can be known about the shape of a set of points before any grouping is chosen."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.linalg import eigh

from clustering_core.analysis import merging
from clustering_core.analysis.axes import reduced
from clustering_core.analysis.graph import Graph, between
from clustering_core.analysis.kmeans import kmeans, squared_distances
from clustering_core.arrays import TINY, Floats, Ints, group_means, unit_rows, unit_spread

MOST_AXES = 128
NARROW = 32
EVEN_LENGTHS = 0.3
SHRINKAGE = 0.1


def principal(x: Floats, width: int = MOST_AXES) -> Floats:
    """The rows on their `width` principal axes, with a mean squared length of at most one."""
    return reduced(unit_spread(x.astype(np.float64)).astype(np.float32), width)


def is_directional(points: Floats) -> bool:
    """Whether centred rows lie near a wide sphere, as embeddings do, so only direction counts."""
    lengths = np.linalg.norm(points, axis=1)
    return points.shape[1] > NARROW and lengths.std() < EVEN_LENGTHS * lengths.mean()


class Terrain:
    """Distinct, centred (items, width) points with their graph, cut into small fragments.

    The slow axes are those along which neighbours differ least. They tell groups apart, while
    the principal axes also follow the spread within groups.
    """

    def __init__(self, points: Floats, degree: int, fragments: int, seed: int) -> None:
        self.directional = is_directional(points)
        self.points = self.normalised(points)
        self.graph = Graph(self.points, degree)
        self.smooth = self.smoothed(self.points)
        self._slow, self._slowness = self._slow_axes()
        self.fragments = kmeans(self.smooth, fragments, seed, restarts=1).labels
        self.sizes = np.bincount(self.fragments).astype(np.float64)

    def normalised(self, values: Floats) -> Floats:
        """Unit rows where only direction counts."""
        return unit_rows(values) if self.directional else values

    def smoothed(self, values: Floats) -> Floats:
        """Each row moved two thirds of the way to the mean of its neighbours."""
        values = self.normalised(values)
        return self.normalised((values + 2 * self.graph.around(values)) / 3)

    def centres(self, values: Floats) -> Floats:
        """The (fragments, width) means of `values`."""
        return group_means(values, self.fragments, len(self.sizes))

    @cached_property
    def by_links(self) -> Ints:
        """The fragments' merges by their links. A trace of nearness orders unlinked fragments."""
        centres = self.centres(self.smooth)
        nearness = np.outer(self.sizes, self.sizes) / (1e-3 + squared_distances(centres, centres))
        links = self.graph.close_links + 1e-3 * self.graph.links
        return merging.by_links(between(links, self.fragments) + 1e-7 * nearness / len(self.points))

    def rounded(self, values: Floats, ks: Iterable[int]) -> list[Ints]:
        """For each count, k-means on `values`, started from fragments merged by Ward's rule."""
        merges = merging.by_variance(self.centres(values), self.sizes)
        starts = (group_means(values, self.cut(merges, k), k) for k in ks)
        return [kmeans(values, len(centres), init=centres).labels for centres in starts]

    def by_distance(self, values: Floats) -> Ints:
        """The fragments' merges by their mean distance in `values`."""
        return merging.by_distance(self.normalised(self.centres(values)), self.sizes)

    def cut(self, merges: Ints, k: int) -> Ints:
        """Each point's group when the fragments are merged into `k`."""
        return merging.cut(merges, k)[self.fragments]

    def groupings(self, values: Floats, ks: list[int]) -> list[list[Ints]]:
        """For each count: even, round groups in `values`; groups of any size; and of any shape."""
        hierarchies = self.by_distance(self.smooth), self.by_links
        return [
            [even, *(self.cut(merges, k) for merges in hierarchies)]
            for k, even in zip(ks, self.rounded(values, ks), strict=True)
        ]

    def slowest(self, width: int, power: int = 2) -> Floats:
        """The leading slow axes, each scaled by that power of its neighbours' correlation."""
        return self.normalised(self._slow[:, :width] * self._slowness[:width] ** power)

    def _slow_axes(self) -> tuple[Floats, Floats]:
        centred = self.points - self.points.mean(axis=0)
        total = (centred.T @ centred).astype(np.float64)
        total += (SHRINKAGE * total.diagonal().mean() + TINY) * np.eye(len(total))
        shared = (centred.T @ self.graph.around(centred)).astype(np.float64)
        values, vectors = eigh((shared + shared.T) / 2, total)
        slowness = values[::-1].clip(1e-3).astype(np.float32)
        return centred @ vectors[:, ::-1].astype(np.float32) * len(centred) ** 0.5, slowness
