"""The neighbour graph of a set of points, and how cleanly a grouping cuts it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.special import entr

from clustering_core.analysis.neighbours import neighbours
from clustering_core.arrays import TINY, Floats, Ints


class Cut(NamedTuple):
    """What a grouping does to the graph's links."""

    entropy: float
    """Of the group at one end of a random link: log k for even groups, less for uneven ones."""
    leak: float
    """The share of that entropy which remains once the group at the other end is known."""
    stray: float
    """The share of groups whose links mostly lead elsewhere."""


def membership(labels: Ints, k: int) -> csr_array:
    """The sparse (items, k) matrix with a one in each item's group."""
    count = len(labels)
    return csr_array((np.ones(count, np.float32), labels, np.arange(count + 1)), shape=(count, k))


def memberships(labelings: Iterable[Ints], k: int) -> csr_array:
    """The `membership` of several labelings of the same items, side by side."""
    return hstack([membership(labels, k) for labels in labelings], format="csr")


class Graph:
    """Links each of two or more points with its nearest neighbours; mutual links count twice.

    `close_links` fade beyond a point's very nearest neighbours, and so follow thin strands.
    """

    def __init__(self, points: Floats, degree: int) -> None:
        nearest, distances = neighbours(points, degree)
        excess = distances - distances[:, :1]
        closeness = np.exp(-excess / (excess[:, :5].mean(axis=1, keepdims=True) + 1e-6))
        self.links = _symmetric(nearest, np.ones_like(distances))
        self.close_links = _symmetric(nearest, closeness)
        self._walk = diags_array(1 / self.links.sum(axis=1)) @ self.links

    def around(self, values: Floats) -> Floats:
        """For each point, the mean of its neighbours' rows of `values`."""
        return self._walk @ values

    def votes(self, labels: Ints, k: int) -> Floats:
        """(points, k) shares of each point's neighbours that are in each group."""
        return (self._walk @ membership(labels, k)).toarray()

    def settled(self, labels: Ints, rounds: int = 2) -> Ints:
        """Move each point to the group of most of its neighbours, emptying no group."""
        k = int(labels.max()) + 1
        for _ in range(rounds):
            votes = self.votes(labels, k)
            votes[np.arange(len(labels)), labels] += 1e-3
            labels = without_emptying(labels, votes.argmax(axis=1))
        return labels

    def cut(self, labels: Ints) -> Cut:
        """The leak is 0 where no link joins two groups and 1 where links ignore the groups."""
        joint = between(self.links, labels)
        joint /= joint.sum()
        entropy = float(entr(joint.sum(axis=1)).sum())
        if entropy < TINY:
            return Cut(0.0, 1.0, 0.0)
        stray = float(np.mean(2 * joint.diagonal() < joint.sum(axis=1)))
        return Cut(entropy, float(entr(joint).sum()) / entropy - 1, stray)


def between(links: csr_array, labels: Ints) -> Floats:
    """The (groups, groups) sums of the links."""
    members = membership(labels, int(labels.max()) + 1)
    return (members.T @ links @ members).toarray().astype(np.float64)


def without_emptying(old: Ints, new: Ints) -> Ints:
    """The new labels, except that a group which would vanish keeps its old members."""
    while len(lost := np.setdiff1d(old, new)):
        new = np.where(np.isin(old, lost), old, new)
    return new


def _symmetric(nearest: Ints, weights: Floats) -> csr_array:
    count, degree = nearest.shape
    starts = np.arange(count + 1) * degree
    links = csr_array((weights.ravel(), nearest.ravel(), starts), shape=(count, count))
    return links + links.T
