"""The lens for the user's own words: they give the start, and the data refines the boundaries."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering_core.analysis.axes import reduced
from clustering_core.arrays import TINY, Floats, Ints, unit_rows, unit_spread
from clustering_core.data.items import Images, Texts
from clustering_core.interests.mentions import are_decisive, by_company, mentions
from clustering_core.interests.prompts import negated, picture_scores, text_scores
from clustering_core.interests.question import Question, Space
from clustering_core.interests.sharpening import ROUNDS, regrouped, relearn, sharpen

PICTURE_MARGIN = 0.012
"""A word that trails the best one by this cosine on nearly every picture is not there."""
TEXT_RISE = 0.125
"""Nor is one that few texts prefer, unless its nearest texts stand out by this cosine."""
FEWEST_TO_REFINE = 10
"""Items per word below which the words' own verdict stands."""
FEWEST_TO_SHARPEN = 1000
LEAST_AGREEMENT = 0.75
"""Where meaning agrees less with clear mentions, the encoder cannot see what the words name."""
LOOKS_WEIGHT = 0.2

Mask = NDArray[np.bool_]


class _Learning(NamedTuple):
    """The weight of the words' own verdict, and the settings of `relearn`."""

    trust: float
    ridge: float
    softness: float


OF_PICTURES, OF_TEXTS = _Learning(0.4, 0.2, 0), _Learning(0.2, 1.5, 0.1)


def words(question: Question) -> Space:
    """One group for each word, named after it. A word that matches nothing gets an empty one."""
    of_texts = isinstance(question.features.items, Texts)
    present, labels, scores, x = (_of_texts if of_texts else _of_pictures)(question)
    # A little of the items' looks lays each group out on the map.
    values = np.hstack([unit_spread(scores), LOOKS_WEIGHT * unit_spread(x[:, :16])])
    labels = np.flatnonzero(present)[labels]
    empty = [word for at, word in enumerate(question.words) if at not in labels]
    return Space(
        values=values,
        basis=question.basis,
        labels=labels,
        groups=question.words,
        notes=tuple(f'Nothing matches "{word}", so its group is empty.' for word in empty),
    )


def _of_pictures(question: Question) -> tuple[Mask, Ints, Floats, Floats]:
    scores = picture_scores(question)
    others_best = np.sort(scores, axis=1)[:, -2:]
    lead = scores - np.where(scores == others_best[:, 1:], others_best[:, :1], others_best[:, 1:])
    near_the_top = np.quantile(lead, 0.98, axis=0) > -PICTURE_MARGIN
    present = near_the_top | (lead.max(axis=0) > PICTURE_MARGIN)
    x = reduced(question.features.block("captions"), min(512, max(len(scores) // 4, 1)))
    labels, scores = _refined(x, scores[:, present], question, OF_PICTURES)
    if len(x) >= FEWEST_TO_SHARPEN:
        labels = sharpen(x, labels, question, shrink=0.5).labels
    return present, labels, scores, x


def _of_texts(question: Question) -> tuple[Mask, Ints, Floats, Floats]:
    features = question.features
    assert isinstance(features.items, Texts)
    texts, denials = features.items.texts, [negated(word) for word in question.words]
    counts = mentions(texts, question.words) * [denial is None for denial in denials]
    blocks = (unit_rows(features.block(name)) for name in ("opening", "usage"))
    x = np.hstack([unit_spread(reduced(block, 128)) for block in blocks])
    scores = text_scores(question)
    wins = np.bincount(scores.argmax(axis=1), minlength=len(denials)) / len(texts)
    present = (
        counts.any(axis=0)
        | (np.ptp(np.quantile(scores, [0.5, 0.98], axis=0), axis=0) > TEXT_RISE)
        | (wins > 0.2 / len(denials))
        | [denial is not None for denial in denials]
    )
    counts, scores = counts[:, present], scores[:, present]
    if len(texts) >= FEWEST_TO_REFINE * present.sum():
        scores = _contrasts(scores)
        shares = counts / (counts.sum(axis=1, keepdims=True) + 0.5)
        if are_decisive(counts):
            shares = by_company(texts, question.words, counts)
            if _agreement(scores, counts) < LEAST_AGREEMENT:
                return present, shares.argmax(axis=1), shares, x
        scores += 1.5 * (shares - shares.mean(axis=0))
    return present, *_refined(x, scores, question, OF_TEXTS), x


def _agreement(scores: Floats, counts: Floats) -> float:
    return float((scores.argmax(axis=1) == counts.argmax(axis=1))[counts.any(axis=1)].mean())


def _refined(
    x: Floats, scores: Floats, question: Question, learning: _Learning
) -> tuple[Ints, Floats]:
    """Centring removes the encoder's liking for some words; it takes enough items to see that."""
    if scores.shape[1] == 1 or len(scores) < FEWEST_TO_REFINE * scores.shape[1]:
        return scores.argmax(axis=1), scores - scores.mean(axis=1, keepdims=True)
    hints = _contrasts(scores)
    if hints.shape[1] > 2:  # With two words, the length of a row is all that it says.
        hints /= np.maximum(np.linalg.norm(hints, axis=1, keepdims=True), 0.3 + TINY)
    labels = hints.argmax(axis=1)
    if isinstance(question.features.items, Images) and any(map(negated, question.words)):
        labels = scores.argmax(axis=1)  # A word and its denial are rarely equally common.
    else:
        for _ in range(ROUNDS):
            labels = regrouped(hints, labels)
    return relearn(x, learning.trust * hints, labels, question, learning.ridge, learning.softness)


def _contrasts(scores: Floats) -> Floats:
    return unit_spread(scores - scores.mean(axis=1, keepdims=True))
