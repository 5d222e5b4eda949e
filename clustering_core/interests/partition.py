"""Cutting an interest's space into groups."""

import numpy as np

from clustering_core.analysis.group_count import count_curves
from clustering_core.analysis.kmeans import kmeans, largest_first
from clustering_core.analysis.separation import silhouette
from clustering_core.arrays import Floats, Ints, sample_rows
from clustering_core.interests.question import Question

MOST_ESTIMATED = 40
TRIES = 14


def partition(values: Floats, question: Question) -> Ints:
    """(items,) labels of `question.k` groups, or of as many as the space shows."""
    question.features.progress.stage("Finding the groups")
    k = question.k or count_curves(values, question.seed).recommended
    tries = []
    for step in range(1, (TRIES if values.size < 200_000 else 2) + 1):
        tries.append(kmeans(values, k, question.seed * TRIES % 2**30 + step, restarts=2))
        best = min(tries, key=lambda fit: fit.inertia)
        question.report("grouping", step, {"spread within groups": best.inertia / len(values)})
    return best.labels


def best_cut(values: Floats, most: int, seed: int) -> Ints:
    """Labels of at most `most` compact groups, for lenses to work with. Among cuts of nearly the
    best silhouette it takes the coarsest."""
    sample = values[sample_rows(len(values), 2000)]
    counts = [k for k in (*range(2, 13), *range(14, MOST_ESTIMATED + 1, 2)) if k <= most]
    clarity = np.array(
        [silhouette(sample, kmeans(sample, k, seed, restarts=3).labels) for k in counts]
    )
    k = counts[int(np.argmax(clarity >= clarity.max() - 0.01))]
    return kmeans(values, k, seed).labels


def numbered_groups(labels: Ints) -> tuple[Ints, tuple[str, ...]]:
    """The labels renumbered by falling size, and the names "Group 1", "Group 2", ..."""
    labels = largest_first(labels)
    return labels, tuple(f"Group {group + 1}" for group in range(labels.max() + 1))
