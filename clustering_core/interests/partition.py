"""Cutting an interest's space into groups."""

from clustering_core.analysis.kmeans import largest_first
from clustering_core.arrays import Floats, Ints
from clustering_core.interests.question import Question
from clustering_core.methods.auto import Auto


def partition(values: Floats, question: Question) -> Ints:
    """(items,) labels of `question.k` groups, or of as many as the space shows."""
    question.features.progress.stage("Finding the groups")
    return Auto(question.k, question.seed).fit(values).labels_


def numbered_groups(labels: Ints) -> tuple[Ints, tuple[str, ...]]:
    """The labels renumbered by falling size, and the names "Group 1", "Group 2", ..."""
    labels = largest_first(labels)
    return labels, tuple(f"Group {group + 1}" for group in range(labels.max() + 1))
