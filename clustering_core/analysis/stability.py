"""Which groups are solid and which dissolve when the items are resampled."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.kmeans import kmeans
from clustering_core.arrays import Floats, Ints, sample_rows

SOLID = 0.75
LOOSE = 0.5
RESAMPLES = 8
MOST_ITEMS = 3000


class Stability(NamedTuple):
    """`scores` run from 0 to 1, one for each label 0..max; an empty group's is 0."""

    scores: Floats
    verdicts: tuple[str, ...]
    """For each group: "solid", "loose" or "unstable"."""
    verdict: str
    """One plain sentence on the whole grouping."""


def stability(space: Floats, labels: Ints, seed: int = 0) -> Stability:
    """Regroup random halves of the items and see how much of each group comes back."""
    rows = np.flatnonzero(labels >= 0)
    k = int(labels.max()) + 1
    total, seen = np.zeros(k), np.zeros(k)
    for draw in range(RESAMPLES if len(rows) else 0):
        half = rows[sample_rows(len(rows), min((len(rows) + 1) // 2, MOST_ITEMS), seed + draw)]
        again = kmeans(space[half], len(np.unique(labels[half])), seed + draw, restarts=2).labels
        table = np.zeros((k, again.max() + 1))
        np.add.at(table, (labels[half], again), 1)
        sizes = table.sum(axis=1)
        total += (table / (sizes[:, None] + table.sum(axis=0) - table)).max(axis=1)
        seen += sizes > 0
    scores = total / np.maximum(seen, 1)
    verdicts = tuple(
        "solid" if s >= SOLID else "loose" if s >= LOOSE else "unstable" for s in scores
    )
    return Stability(scores, verdicts, f"{verdicts.count('solid')} of {k} groups are solid.")
