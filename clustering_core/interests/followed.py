"""Did the grouping follow the user? Answered without labels, in plain words."""

import numpy as np

from clustering_core.analysis.kmeans import nearest_centres
from clustering_core.analysis.metrics import nmi
from clustering_core.analysis.placement import place
from clustering_core.arrays import Ints, group_means, sample_rows
from clustering_core.augmentations.registry import AUGMENTATIONS, steps
from clustering_core.clustering import Clustering
from clustering_core.interests.question import Question, Space

TRIED_ITEMS = 40


def followed(clustering: Clustering, space: Space, question: Question) -> tuple[str, ...]:
    """Whether it holds under the "keep" changes, and how it relates to each earlier grouping."""
    if np.count_nonzero(clustering.sizes) < 2:
        return ()
    holds = [_holds(clustering, space, question)] if any(question.keep.values()) else []
    return (*holds, *(relation(clustering, other) for other in question.earlier))


def relation(clustering: Clustering, other: Clustering) -> str:
    """How much two groupings of the same items have in common."""
    rows = sample_rows(len(other.labels), 20_000)
    shared = nmi(clustering.labels[rows], other.labels[rows])
    how = "Differs from" if shared < 0.25 else "Partly overlaps" if shared < 0.7 else "Repeats"
    return f'{how} "{other.title}": the two share {shared:.0%} of their information.'


def _holds(clustering: Clustering, space: Space, question: Question) -> str:
    features, labels = question.features, clustering.labels
    rows = np.arange(len(labels))[-TRIED_ITEMS:]
    # Another draw than the one that the space was learnt from, or the check could hardly fail.
    copies = features.view(space.basis, question.keep, rows, draw=1)
    landed: Ints
    if space.project:
        present = np.flatnonzero(clustering.sizes)
        centres = group_means(clustering.space, labels, len(clustering.groups))[present]
        landed = present[nearest_centres(space.project(copies), centres)[0]]
    else:
        landed = place(features.get(space.basis), clustering, copies).labels
    stayed = int((landed == labels[rows]).sum())
    chance = float(((clustering.sizes / len(labels)) ** 2).sum())
    beyond_chance = (stayed / len(rows) - chance) / (1 - chance)
    verdict = "Holds" if beyond_chance >= 0.75 else "Partly holds" if beyond_chance >= 0.4 else None
    changes = steps(question.keep, features.items.kind)
    listed = ", ".join(AUGMENTATIONS[name].label.lower() for name, _ in changes)
    return (
        f"{verdict or 'Does not hold'} under changes that should not matter ({listed}): "
        f"{stayed} of {len(rows)} altered copies stay in their group."
    )
