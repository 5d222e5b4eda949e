"""Learning the directions that tell a rough grouping's groups apart, and regrouping along them."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from clustering_core.analysis.axes import discriminants
from clustering_core.analysis.kmeans import nearest_centres, squared_distances
from clustering_core.arrays import TINY, Floats, Ints, group_means
from clustering_core.interests.effects import without_groups
from clustering_core.interests.question import Question

ROUNDS = 12
LEARNING_ROUNDS = 20
MOST_MOVED = 0.25


class Sharpened(NamedTuple):
    """(items,) labels, and (columns, width) axes on which the rows have a mean square of one."""

    labels: Ints
    axes: Floats


def sharpen(x: Floats, labels: Ints, question: Question, shrink: float = 0.1) -> Sharpened:
    """Alternate discriminant analysis and assignment on centred rows until nothing moves.

    Left alone this can drift to another, stronger grouping, so it stops before too many items have
    left the group that they started in.
    """
    k, start = int(labels.max()) + 1, labels
    for step in range(1, ROUNDS + 1):
        axes = discriminants(x, labels, k, shrink)
        z = x @ axes
        spread = {
            "spread within groups": float((without_groups(z, labels) ** 2).sum(axis=1).mean())
        }
        question.report("sharpening", step, spread)
        moved = regrouped(z, labels)
        drifted = (moved != start).mean() > MOST_MOVED or len(set(moved)) < len(set(start))
        if drifted or (moved == labels).all():
            break
        labels = moved
    return Sharpened(labels, axes)


def relearn(
    x: Floats, hints: Floats, labels: Ints, question: Question, ridge: float, softness: float
) -> tuple[Ints, Floats]:
    """The labels and (items, 2k) scores of a ridge classifier that is trained on its own answers.

    `x` are centred features and `hints` the (items, k) scores that the labels came from. Each item
    is scored by a classifier that has not seen it, so that no first mistake confirms itself, and
    the hints keep a vote, so that the groups do not drift to the collection's strongest grouping.
    With `softness`, an item near a border counts for both groups, which lets it cross later.
    """
    k = hints.shape[1]
    gram = (x.T @ x).astype(np.float64)
    gram[np.diag_indices_from(gram)] += max(ridge * np.trace(gram) / len(gram), TINY)
    solved = x @ np.linalg.inv(gram).astype(np.float32)
    leverage = np.einsum("ij,ij->i", solved, x)[:, None].clip(0, 0.95)
    shares = np.eye(k, dtype=np.float32)[labels]
    for step in range(1, LEARNING_ROUNDS + 1):
        targets = shares - shares.mean(axis=0)
        unseen = (x @ (solved.T @ targets) - leverage * targets) / (1 - leverage)
        scores = np.hstack([unseen, hints])
        error = float(((unseen - targets) ** 2).sum(axis=1).mean())
        question.report("learning", step, {"squared error": error})
        moved = regrouped(scores, labels)
        if (moved == labels).all():
            break
        labels, shares = moved, _shares(scores, moved, k, softness)
    return labels, scores


def _shares(x: Floats, labels: Ints, k: int, softness: float) -> Floats:
    """(items, k) memberships. `softness` is a share of the usual lead of the nearest group."""
    present, own = np.unique(labels, return_inverse=True)
    if not softness or len(present) == 1:
        return np.eye(k, dtype=np.float32)[labels]
    squared = squared_distances(x, group_means(x, own, len(present)))
    lead = np.diff(np.sort(squared, axis=1)[:, :2]).mean()
    return softmax(-squared / (softness * lead + TINY), axis=1) @ np.eye(k, dtype="f")[present]


def regrouped(x: Floats, labels: Ints) -> Ints:
    """Each row in the group whose mean is nearest. Empty groups stay empty."""
    present = np.unique(labels)
    return present[nearest_centres(x, group_means(x, labels, present[-1] + 1)[present])[0]]
