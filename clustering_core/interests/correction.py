"""Examples that correct a grouping: they stay where they were put, and draw their like along."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from clustering_core.analysis.axes import reduced
from clustering_core.analysis.kmeans import squared_distances
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows, unit_spread
from clustering_core.interests.partition import numbered_groups
from clustering_core.interests.question import Question, Space

MOST_ANCHORS = 500
FEWEST_REACHED = 6


def corrected(space: Space, question: Question) -> Space:
    """The space's groups, named after the examples and mended around those that disagree."""
    labels, groups = _named(space, question)
    rows = np.array(list(question.pinned), int)
    wanted = np.array([groups.index(name) for name in question.pinned.values()], int)
    if (labels[rows] != wanted).any():
        belief = _belief(space.values, labels, len(groups))
        looks = unit_spread(reduced(question.features.get(space.basis), 64))
        x = np.hstack([unit_spread(space.values), looks])
        anchors = sample_rows(len(rows), MOST_ANCHORS)
        surprise = np.eye(len(groups))[wanted[anchors]] - belief[rows[anchors]]
        labels = (belief + _spread(x, rows[anchors], surprise, len(groups))).argmax(axis=1)
        labels[rows] = wanted
    return replace(space, labels=labels, groups=groups)


def _named(space: Space, question: Question) -> tuple[Ints, tuple[str, ...]]:
    """Each name of the examples takes the unnamed group that holds most of them, or a new one."""
    names = list(dict.fromkeys(question.pinned.values()))
    if space.groups:
        labels, groups = space.cut, list(space.groups)
        for name in names:
            if name not in groups and name.casefold() in (folded := [g.casefold() for g in groups]):
                groups[folded.index(name.casefold())] = name
    else:
        labels, numbered = numbered_groups(space.cut)
        groups = list(numbered)
        votes = np.zeros((len(names), len(groups)))
        for row, name in question.pinned.items():
            votes[names.index(name), labels[row]] += 1
        free_names = [at for at, name in enumerate(names) if name not in groups]
        free_groups = [at for at, group in enumerate(groups) if group not in names]
        matched = linear_sum_assignment(votes[np.ix_(free_names, free_groups)], maximize=True)
        for name_at, group_at in zip(*matched, strict=True):
            groups[free_groups[group_at]] = names[free_names[name_at]]
    return labels, (*groups, *(name for name in names if name not in groups))


def _belief(values: Floats, labels: Ints, k: int) -> Floats:
    """(items, k) shares that favour each item's present group, less so near a boundary."""
    squared = squared_distances(values, group_means(values, labels, k))
    spread = max(float(squared[np.arange(len(labels)), labels].mean()), TINY)
    squared[:, np.bincount(labels, minlength=k) == 0] = np.inf
    soft = softmax(-squared / spread, axis=1)
    own = np.arange(len(labels)), labels
    soft[own] = soft.max(axis=1) + 0.05
    return soft / soft.sum(axis=1, keepdims=True)


def _spread(x: Floats, rows: Ints, values: Floats, k: int) -> Floats:
    """Kernel regression of `values` at `rows`, which fades within about a tenth of a group."""
    squared = squared_distances(x, x[rows])
    share = min(max(0.1 / k, FEWEST_REACHED / len(x)), 0.5 / k)
    reach = max(float(np.median(np.quantile(squared, share, axis=0))), 1e-6)
    kernel = np.exp(-squared / (2 * reach))
    return kernel @ np.linalg.solve(kernel[rows] + 0.05 * np.eye(len(rows)), values)
