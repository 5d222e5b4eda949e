"""Proposing the distinct groupings that a collection holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from clustering_core.analysis.axes import reduced
from clustering_core.arrays import Ints, unit_spread
from clustering_core.data.wording import counted
from clustering_core.encoding.features import Features
from clustering_core.interests import catalogue
from clustering_core.interests.factors import factors
from clustering_core.interests.lenses import built_in, discovery_interests
from clustering_core.interests.other import (
    JUDGED_ITEMS,
    Proposal,
    carried_over,
    merit,
    novelty,
    rival_cuts,
)
from clustering_core.interests.partition import best_cut
from clustering_core.interests.question import Question, Space
from clustering_core.interests.titles import describe_grouping

LEAST_SEPARATION = 0.5
LEAST_NOVELTY = 0.65


def discover(question: Question, most: int) -> Iterator[tuple[str, Space]]:
    """Up to `most` groupings with their titles, unlike each other and `question.earlier`.

    The built-in interests are tried first, then whatever they leave. Only a sample is searched.
    """
    features = question.features
    head = range(min(len(features.items), JUDGED_ITEMS))
    is_small = len(head) == len(features.items)
    sample = features if is_small else Features(features.items.take(head), features.progress)
    known = [clustering.labels[: len(head)] for clustering in question.earlier]
    found = 0
    for title, cut in _accepted(replace(question, features=sample, earlier=()), known):
        space = _for_all_items(cut, features)
        yield title or describe_grouping(features, space), space
        if (found := found + 1) == most:
            return
    what = f"only {counted(found, 'clear grouping')}" if found else "no structure"
    features.progress.note(
        f"Discover found {what}: every other way to split the items was blurred or a repeat."
    )


def _accepted(question: Question, known: list[Ints]) -> Iterator[tuple[str, Proposal]]:
    for title, cut in _proposals(question, known):
        if _is_good(cut, known):
            crossed = factors(cut.labels, question)
            for part in crossed or [cut]:
                if _is_good(part, known):
                    known.append(part.labels)
                    yield "" if crossed else title, part


def _proposals(question: Question, known: list[Ints]) -> Iterator[tuple[str, Proposal]]:
    """Goes on while `known` grows."""
    for interest in discovery_interests(question.features.items):
        space = built_in(interest.kind, question)
        labels = space.labels
        if labels is None:  # A fine cut, since `factors` can split it but cannot refine it.
            labels = best_cut(space.values, max(len(space.values) // 8, 3), question.seed)
        yield catalogue.title(interest), Proposal(unit_spread(space.values), labels, space.basis)
    before = -1
    while before < (before := len(known)):
        question.features.progress.stage("Searching for another grouping")
        good = [cut for cut in rival_cuts(question, known) if _is_good(cut, known)]
        if good:
            yield "", max(good, key=lambda cut: merit(cut, known))


def _is_good(cut: Proposal, known: Sequence[Ints]) -> bool:
    return cut.separation >= LEAST_SEPARATION and novelty(cut.labels, known) >= LEAST_NOVELTY


def _for_all_items(cut: Proposal, features: Features) -> Space:
    if len(cut.labels) == len(features.items):
        return cut.space()
    x = unit_spread(reduced(features.get(cut.basis), 128))
    return Proposal(x, carried_over(x, np.arange(len(cut.labels)), cut.labels), cut.basis).space()
