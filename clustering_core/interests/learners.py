"""Ways to extend a few examples over one space.

Each learner returns (items, groups) shares. An example's own row is predicted without it, so that
the learner can be judged by the examples.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from clustering_core.analysis.graph import Graph
from clustering_core.analysis.kmeans import nearest_centres, squared_distances
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows, unit_spread
from clustering_core.interests.sharpening import regrouped

MOST_EXAMPLES = 1000
DIFFUSION_STEPS = 20


class Examples(NamedTuple):
    """Item `rows[i]` belongs to group `labels[i]` of `k`."""

    rows: Ints
    labels: Ints
    k: int


class Outlook(NamedTuple):
    """A space, and the same with each item drawn into the clump that it lies in."""

    values: Floats
    clumped: Floats

    @classmethod
    def of(cls, x: Floats) -> Self:
        """Both have a mean squared length of one."""
        clumped = x = unit_spread(x).astype(np.float32)
        graph = Graph(x, int(np.clip(len(x) // 30, 1, 12)))
        for _ in range(DIFFUSION_STEPS):
            clumped = graph.around(clumped)
        return cls(x, unit_spread(clumped))


def nearest_clump(outlook: Outlook, examples: Examples) -> Floats:
    """Kernel regression, for groups made of several clumps."""
    used = sample_rows(len(examples.rows), MOST_EXAMPLES)
    rows, targets = examples.rows[used], np.eye(examples.k)[examples.labels[used]] - 1 / examples.k
    squared = squared_distances(outlook.clumped, outlook.clumped[rows])
    kernel = np.exp(-squared / 2) + np.exp(-2 * squared)
    inverse = np.linalg.inv(kernel[rows] + 0.1 * np.eye(len(rows)))
    scores = kernel @ (inverse @ targets)
    scores[rows] = targets - inverse @ targets / np.diag(inverse)[:, None]
    return softmax(10 * scores, axis=1)


def grown_centres(outlook: Outlook, examples: Examples) -> Floats:
    """k-means started from the examples, for groups that are one clump each."""
    return _grown(outlook.values, examples, doubt=0.06)


def telling_columns(outlook: Outlook, examples: Examples) -> Floats:
    """The same on the few columns that part the examples best, for groups that are not the
    strongest."""
    x = outlook.values[examples.rows]
    means = group_means(x, examples.labels, examples.k)[examples.labels]
    spread = np.maximum(outlook.values.var(axis=0), TINY)
    merit = means.var(axis=0) / ((x - means).var(axis=0) + 0.1 * spread)
    weights = merit / max(merit.max(), TINY) / np.sqrt(spread)
    return _grown(outlook.values * weights.astype(np.float32), examples, doubt=0.12)


def _grown(x: Floats, examples: Examples, doubt: float) -> Floats:
    """Starting from the examples flatters them, which `doubt` makes up for."""
    labels = nearest_centres(x, group_means(x[examples.rows], examples.labels, examples.k))[0]
    for _ in range(10):
        labels[examples.rows] = examples.labels
        labels = regrouped(x, labels)
    labels[examples.rows] = examples.labels
    sizes = np.bincount(labels)[examples.labels]
    squared = squared_distances(x, group_means(x, labels, examples.k))
    # Leaving an item out of a mean of n moves the mean away from it by n / (n - 1).
    squared[examples.rows, examples.labels] *= (sizes / np.maximum(sizes - 1, 0.5)) ** 2
    margins = np.diff(np.sort(squared, axis=1)[:, :2], axis=1)
    shares = softmax(-6 * squared / max(float(np.median(margins)), TINY), axis=1)
    return (1 - doubt) * shares + doubt / examples.k


LEARNERS: tuple[Callable[[Outlook, Examples], Floats], ...] = (
    nearest_clump,
    grown_centres,
    telling_columns,
)
