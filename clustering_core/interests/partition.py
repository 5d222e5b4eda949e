"""Cutting an interest's space into groups."""

import numpy as np

from clustering_core.analysis.group_count import silhouette
from clustering_core.analysis.kmeans import kmeans, largest_first
from clustering_core.arrays import Floats, Ints, sample_rows
from clustering_core.interests.question import Question

MOST_ESTIMATED = 40


def partition(values: Floats, question: Question) -> Ints:
    """(items,) labels of `question.k` groups, or of as many as the space shows."""
    question.features.progress.stage("Finding the groups")
    if question.k:
        return kmeans(values, question.k, question.seed, restarts=_restarts(values)).labels
    return best_cut(values, max(len(values) // 8, 3), question.seed)


def best_cut(values: Floats, most: int, seed: int) -> Ints:
    """The clearest cut into at most `most` groups; among nearly as clear ones, the coarsest."""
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


def _restarts(values: Floats) -> int | None:
    return 25 if values.size < 200_000 else None
