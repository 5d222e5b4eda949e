"""Removing what a grouping explains."""

from collections.abc import Sequence

from clustering_core.arrays import Floats, Ints, group_means


def without_groups(x: Floats, labels: Ints) -> Floats:
    """Each row less the mean of its group."""
    return x - group_means(x, labels, int(labels.max()) + 1)[labels].astype(x.dtype)


def without_effects(x: Floats, groupings: Sequence[Ints]) -> Floats:
    """The rows less the summed effects of several groupings, which may be correlated."""
    for _ in range(1 if len(groupings) == 1 else 5):
        for labels in groupings:
            x = without_groups(x, labels)
    return x
