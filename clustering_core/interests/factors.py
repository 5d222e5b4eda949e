"""Seeing that a grouping is two crossed ones, as nine figures are three heads on three bodies."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import homogeneity_score

from clustering_core.analysis.kmeans import kmeans
from clustering_core.arrays import Floats, Ints, unit_spread
from clustering_core.interests.effects import without_effects
from clustering_core.interests.lenses import search_bases
from clustering_core.interests.other import Proposal, combined, novelty, working_view
from clustering_core.interests.question import Question
from clustering_core.interests.sharpening import regrouped

COUNTS = (2, 3, 4, 5)
STARTS = 3
LEAST_TOLD = 0.85
LEAST_NOVELTY = 0.6
MOST_INTERACTION = 0.15
"""What the combinations add, for each degree of freedom, as a share of what the two explain."""
LEAST_SEPARATION = 0.4


def factors(labels: Ints, question: Question) -> tuple[Proposal, Proposal] | None:
    """The simplest two groupings that together tell `labels`, and whose effects add up."""
    if labels.max() < 3:
        return None
    found = []
    for basis in search_bases(question.features.items):
        view = working_view(question.features, basis)
        for pair in _crossed_pairs(view, labels, question.seed):
            first, second = (
                Proposal(unit_spread(_less_effect(view, beside, own)), own, basis)
                for own, beside in (pair, pair[::-1])
            )
            if (clarity := min(first.separation, second.separation)) >= LEAST_SEPARATION:
                found.append(((-int(pair[0].max() + pair[1].max()), clarity), (first, second)))
    return max(found, key=lambda one: one[0])[1] if found else None


def _crossed_pairs(view: Floats, labels: Ints, seed: int) -> Iterator[tuple[Ints, Ints]]:
    count = labels.max() + 1
    for k in (k for k in COUNTS if k < count):
        starts = (kmeans(view, k, seed + draw, restarts=1).labels for draw in range(STARTS))
        for start in {one.tobytes(): one for one in starts}.values():
            rest = without_effects(view, [start])
            for other_k in (j for j in COUNTS if j + k <= count <= j * k):
                first, second = _settled(
                    view, start, kmeans(rest, other_k, seed, restarts=2).labels
                )
                if _is_crossing(view, labels, first, second):
                    yield first, second


def _settled(view: Floats, first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Regroup each in turn on what the other's effect leaves."""
    for _ in range(4):
        first = regrouped(_less_effect(view, second, first), first)
        second = regrouped(_less_effect(view, first, second), second)
    return first, second


def _less_effect(view: Floats, removed: Ints, kept: Ints) -> Floats:
    """The view less the effect of one grouping, estimated beside the other's."""
    design = np.hstack([np.eye(one.max() + 1, dtype=np.float32)[one] for one in (removed, kept)])
    effects = np.linalg.lstsq(design, view, rcond=1e-5)[0][: removed.max() + 1]
    return view - effects[removed]


def _is_crossing(view: Floats, labels: Ints, first: Ints, second: Ints) -> bool:
    cells = combined([first, second])
    if homogeneity_score(labels, cells) < LEAST_TOLD:
        return False
    total, added, free = (
        float((rest**2).sum())
        for rest in (view, without_effects(view, [first, second]), without_effects(view, [cells]))
    )
    distinct = min(novelty(first, [second]), novelty(second, [first])) >= LEAST_NOVELTY
    used = len(set(first)) + len(set(second)) - 2
    spare = np.count_nonzero(np.bincount(cells) > len(cells) / 100) - 1 - used
    return distinct and bool((added - free) * used < MOST_INTERACTION * (total - added) * spare)
