"""Selecting labelings and fusing them (Huang, Wang and Lai 2018), with no N by N matrix.

`labels` is always (members, items), with values from 0 to k - 1.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from clustering_core.analysis.graph import memberships
from clustering_core.analysis.kmeans import kmeans, nearest_centres
from clustering_core.analysis.metrics import nmi
from clustering_core.arrays import TINY, Floats, Ints, unit_rows
from clustering_core.errors import InputError


class Selection(NamedTuple):
    """The members in the order of their choice, and the (members,) scores behind it."""

    chosen: Ints
    agreement: Floats
    """(members, members) NMI."""
    quality: Floats
    diversity: Floats
    """Against the members chosen earlier; for the first and the others, against all chosen ones."""


def select_members(labels: Ints, count: int, quality_weight: float) -> Selection:
    """Choose the member that agrees most with the pool, then by quality and diversity together.

    Members with a single group are never chosen. Ties go to the lower index.
    """
    size = len(labels)
    agreement = np.eye(size)
    for first, second in combinations(range(size), 2):
        agreement[first, second] = agreement[second, first] = nmi(labels[first], labels[second])
    quality = (agreement.sum(axis=1) - 1) / max(size - 1, 1)
    free = np.ptp(labels, axis=1) > 0
    if not free.any():
        raise InputError(
            "Every member of the ensemble collapsed into one group; try a lower learning rate."
        )
    chosen: list[int] = []
    diversity = np.ones(size)
    while len(chosen) < count and free.any():
        weight = quality_weight if chosen else 1
        scores = np.round(weight * quality + (1 - weight) * diversity, 12)
        best = int(np.where(free, scores, -np.inf).argmax())
        chosen.append(best)
        free[best] = False
        diversity[free] = np.minimum(diversity, 1 - agreement[best])[free]
    diversity[chosen[0]] = 1 - agreement[chosen[0], chosen[1:]].max(initial=0)
    return Selection(np.array(chosen), agreement, quality, diversity)


def cluster_reliability(labels: Ints, k: int, theta: float) -> Floats:
    """(members * k,) ECI: 1 for a cluster that no member splits, and 0 for an empty one."""
    graph = memberships(labels, k)
    overlaps = (graph.T @ graph).toarray()
    sizes = overlaps.diagonal()
    bits = entr(overlaps / np.maximum(sizes, 1)[:, None]).sum(axis=1) / np.log(2)
    return np.exp(-bits / (theta * len(labels))) * (sizes > 0)


@dataclass(frozen=True)
class TransferCut:
    """A spectral cut of the graph between items and clusters, solved on the clusters' side."""

    k: int
    vectors: Floats
    """(members * k, k) what each cluster adds to the position of its items."""
    centres: Floats

    @classmethod
    def fit(cls, labels: Ints, weights: Floats, k: int, seed: int) -> "TransferCut":
        """`weights` are those of the columns of `memberships`."""
        graph = memberships(labels, k) * weights
        between = (
            (graph * (1 / np.maximum(graph.sum(axis=1), 1e-300))[:, None]).T @ graph
        ).toarray()
        degrees = between.sum(axis=1)
        scale = np.where(degrees > 0, np.maximum(degrees, 1e-300) ** -0.5, 0)
        # Where members left clusters empty there may be fewer of them than groups.
        leading = min(k, int(np.count_nonzero(degrees)))
        axes = np.linalg.eigh(scale[:, None] * between * scale)[1][:, -leading:]
        vectors = (weights * scale)[:, None] * axes
        vectors /= max(np.abs(vectors).max(), TINY)
        return cls(k, vectors, kmeans(_positions(labels, k, vectors), k, seed).centres)

    def assign(self, labels: Ints) -> Ints:
        """(items,) consensus of the members' labels."""
        return nearest_centres(_positions(labels, self.k, self.vectors), self.centres)[0]


def _positions(labels: Ints, k: int, vectors: Floats) -> Floats:
    # Scaling the rows to unit length also divides out the items' degrees.
    return unit_rows(memberships(labels, k) @ vectors).astype(np.float32)
