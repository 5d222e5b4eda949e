"""Putting new items into the groups of an earlier, perhaps corrected, clustering."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering_core.analysis.confidence import Witnesses
from clustering_core.analysis.kmeans import distinct, row_hashes
from clustering_core.analysis.linear import LinearMap
from clustering_core.analysis.neighbours import search
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows
from clustering_core.clustering import Clustering
from clustering_core.errors import InputError

MOST_ITEMS = 20_000
VOTERS = 10
TRIED_ITEMS = 1000
USUAL_SHARE = 0.98
"""New items like the old ones are flagged about as often as old items lie beyond this share."""


class Placement(NamedTuple):
    """For each new item: its group, a confidence from 0 to 1, and whether it fits no group."""

    labels: Ints
    confidence: Floats
    fits_none: NDArray[np.bool_]


def place(old_features: Floats, clustering: Clustering, new_features: Floats) -> Placement:
    """Both feature arrays are (items, width), in the same coordinates of `clustering.basis`.

    A copy of an old item gets that item's group and confidence, or is set aside like it.
    """
    if not (clustering.labels >= 0).any():
        raise InputError("Every item was set aside, so there is no group to put new items into.")
    placer = Placer(old_features, clustering.space, clustering.labels)
    labels, sure = placer.assign(new_features)
    fits_none = placer.is_foreign(new_features)
    new, old = copies(old_features, new_features)
    labels[new], sure[new] = clustering.labels[old], clustering.confidence[old]
    fits_none[new] = False
    return Placement(labels, sure, fits_none)


def copies(old_features: Floats, new_features: Floats) -> tuple[Ints, Ints]:
    """The new rows that equal an old row, and those old rows. Repeats pair off in their order."""
    old, new = row_hashes(old_features), row_hashes(new_features)
    old_rows, new_rows = np.argsort(old, kind="stable"), np.argsort(new, kind="stable")
    old, new = old[old_rows], new[new_rows]
    first, beyond = np.searchsorted(old, new), np.searchsorted(old, new, side="right")
    repeat = np.arange(len(new)) - np.searchsorted(new, new)
    found = first < beyond
    return new_rows[found], old_rows[np.minimum(first + repeat, beyond - 1)[found]]


class Placer:
    """Assigns by a vote of the nearest old items, which follows the user's corrections.

    The space may have been made from the whole collection at once, so new items reach it through
    a linear map from the features. Where no such map can, the vote is held among the features.
    """

    def __init__(self, features: Floats, space: Floats, labels: Ints) -> None:
        rows = _sample(features, labels)
        self._features, self._labels = np.asarray(features[rows], np.float32), labels[rows]
        self._map: LinearMap | None = None
        self._space = np.asarray(space[rows], np.float32)
        if self._map_helps():
            self._map = LinearMap.fitted(self._features, self._space)
        self._points = self._coordinates(self._features)

    def assign(self, features: Floats) -> tuple[Ints, Floats]:
        """Each row's group and confidence."""
        points = self._coordinates(features)
        labels = _vote(self._points, self._labels, points)
        witnesses = Witnesses(self._points, self._labels)
        return labels, witnesses.confidence(points, labels)

    def is_foreign(self, features: Floats) -> NDArray[np.bool_]:
        """Whether each row is further from every old item than old items are from each other."""
        old = self._features
        tried = old[sample_rows(len(old), TRIED_ITEMS)]
        usual = np.quantile(search(old, tried, 2).distances[:, -1], USUAL_SHARE)
        # Among near-copies, such as frames of a film, the size of the groups is the fairer rule.
        centres = group_means(old, self._labels, self._labels.max() + 1)
        radius = np.median(np.linalg.norm(old - centres[self._labels], axis=1))
        return search(old, features, 1).distances[:, 0] > max(usual, radius)

    def _coordinates(self, features: Floats) -> Floats:
        return self._map(features) if self._map else features

    def _map_helps(self) -> bool:
        held = np.zeros(len(self._labels), bool)
        held[sample_rows(len(held), min(len(held) // 5, TRIED_ITEMS))] = True
        if not held.any():
            return False
        known, tried = self._features[~held], self._features[held]
        mapped = LinearMap.fitted(known, self._space[~held])
        right = [
            (_vote(a, self._labels[~held], b) == self._labels[held]).sum()
            for a, b in ((mapped(known), mapped(tried)), (known, tried))
        ]
        return bool(right[0] >= right[1])


def _sample(features: Floats, labels: Ints) -> Ints:
    """Distinct rows that have a group: at most `MOST_ITEMS`, and one more for each group."""
    rows = distinct(features).rows
    rows = rows[labels[rows] >= 0]
    groups, first = np.unique(labels, return_index=True)
    rows = rows[sample_rows(len(rows), MOST_ITEMS)]
    return np.concatenate([rows, first[(groups >= 0) & ~np.isin(groups, labels[rows])]])


def _vote(points: Floats, labels: Ints, queries: Floats) -> Ints:
    nearest, distances = search(points, queries, VOTERS)
    weights = ((distances[:, :1] + TINY) / (distances + TINY)) ** 4
    voters = labels[nearest]
    totals = [((voters == column[:, None]) * weights).sum(axis=1) for column in voters.T]
    return voters[np.arange(len(voters)), np.argmax(totals, axis=0)]
