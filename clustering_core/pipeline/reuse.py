"""What can be done with a clustering that exists: recut it, correct it, apply it to new items."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from clustering_core.clustering import ASIDE, Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.items import Vectors
from clustering_core.encoding.features import Features
from clustering_core.pipeline.checks import check_count
from clustering_core.progress import SILENT, Progress


def regroup(clustering: Clustering, k: int, seed: int = 0) -> Clustering:
    """`k` new groups in the same space. Items that were set aside stay so."""
    from clustering_core.analysis.confidence import confidence
    from clustering_core.interests.partition import numbered_groups, partition
    from clustering_core.interests.question import Question

    rows = np.flatnonzero(clustering.labels != ASIDE)
    check_count(k, len(rows))
    values = clustering.space[rows]
    question = Question(features=Features(Vectors(values)), basis=(), k=k, seed=seed)
    labels = clustering.labels.copy()
    labels[rows], groups = numbered_groups(partition(values, question))
    sure = confidence(clustering.space, labels)
    return replace(clustering, labels=labels, groups=groups, named=False, confidence=sure, notes=())


def learn(
    collection: Collection,
    clustering: Clustering,
    pinned: Mapping[int, int],
    progress: Progress = SILENT,
) -> Clustering:
    """Regroup the other items after the examples, {row: position in `groups`}, which stay put."""
    from clustering_core.analysis.confidence import revised_confidence
    from clustering_core.analysis.neighbours import search
    from clustering_core.interests.correction import corrected
    from clustering_core.interests.question import Question, Space

    rows = np.flatnonzero(clustering.labels != ASIDE)
    items = collection.items if len(rows) == len(collection) else collection.items.take(rows)
    question = Question(
        features=Features(items, progress),
        basis=clustering.basis,
        pinned={
            at: clustering.groups[pinned[row]]
            for at, row in enumerate(rows.tolist())
            if row in pinned
        },
    )
    values, earlier = clustering.space[rows], clustering.labels[rows]
    moved = np.isin(np.arange(len(rows)), list(question.pinned))
    if not moved.all():
        # The examples have been moved already. What they teach is how they differ from their like.
        earlier[moved] = earlier[~moved][search(values[~moved], values[moved], 1).indices[:, 0]]
    before = Space(values=values, basis=clustering.basis, labels=earlier, groups=clustering.groups)
    labels = clustering.labels.copy()
    labels[rows] = corrected(before, question).cut
    sure = revised_confidence(clustering, labels)
    sure[list(pinned)] = 1
    return replace(clustering, labels=labels, confidence=sure)


def apply(
    collection: Collection,
    clusterings: Iterable[Clustering],
    new: Collection,
    progress: Progress = SILENT,
) -> tuple[Clustering, ...]:
    """Each clustering over the new items. `record["fits_none"]` flags those unlike any group."""
    from clustering_core.analysis.placement import place

    features, old = Features(collection.items.joined(new.items), progress), len(collection)
    placed = []
    for clustering in clusterings:
        x = features.get(clustering.basis)
        progress.stage("Placing the new items")
        labels, sure, fits_none = place(x[:old], clustering, x[old:])
        placed.append(
            replace(
                clustering,
                labels=labels,
                named=True,
                confidence=sure,
                space=np.zeros((len(new), 0), np.float32),
                notes=(),
                record={"fits_none": fits_none},
            )
        )
    return tuple(placed)
