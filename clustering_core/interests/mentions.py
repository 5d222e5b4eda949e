"""Words that texts use literally: as evidence for the user's groups, or as an interest."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge

from clustering_core.analysis.axes import reduced
from clustering_core.arrays import Floats, unit_rows
from clustering_core.data.items import Texts
from clustering_core.data.wording import listing
from clustering_core.encoding.wording import content_words, term_counts
from clustering_core.errors import InputError
from clustering_core.interests.question import Question, Space

OPENING = 150
"""Mentions within about this many characters of the start count up to three times."""
LEAST_COVERED, LEAST_ALONE = 0.4, 0.85


def mentions(texts: Sequence[str], words: Sequence[str]) -> Floats:
    """(texts, words) damped counts. A word may have an ending, but must start where a word does."""
    patterns = [re.compile(r"(?<![a-z])" + _stem(word)) for word in words]
    counts = [
        [sum(1 + 2 * 0.37 ** (m.start() / OPENING) for m in p.finditer(text)) for p in patterns]
        for text in map(str.lower, texts)
    ]
    return np.log1p(np.array(counts, np.float32))


def are_decisive(counts: Floats) -> bool:
    """Whether many texts use one of the words and few use two, as with names of places or firms."""
    used = (counts > 0).sum(axis=1)
    if not counts.any(axis=0).all():
        return False
    return bool((used > 0).mean() >= LEAST_COVERED and (used[used > 0] == 1).mean() >= LEAST_ALONE)


def by_company(texts: Sequence[str], words: Sequence[str], counts: Floats) -> Floats:
    """(texts, words) scores: a mention decides, and else the vocabulary that goes with mentions."""
    own = {token for word in words for token in content_words(word)}
    others = term_counts(texts, lambda text: [w for w in content_words(text) if w not in own])
    x = TfidfTransformer().fit_transform(others.sign())
    known = counts.max(axis=1) > 0
    targets = np.eye(counts.shape[1])[counts[known].argmax(axis=1)]
    scores = Ridge().fit(x[known], targets).predict(x).reshape(counts.shape)
    scores[known] = 0.75 * targets + 0.25 * scores[known]
    return scores.astype(np.float32)


def word_group(question: Question) -> Space:
    """Only the listed words count: texts are near if they use the same ones."""
    texts = question.features.items
    assert isinstance(texts, Texts)
    counts = mentions(texts.texts, question.words)
    unused = [
        word for word, used in zip(question.words, counts.max(axis=0), strict=True) if not used
    ]
    if len(unused) == len(question.words):
        raise InputError(f"No text uses {listing(unused)}.")
    notes = (f"No text uses {listing(unused)}.",) if unused else ()
    return Space(values=reduced(unit_rows(counts), 64), basis=question.basis, notes=notes)


def _stem(word: str) -> str:
    """Short words must stand alone, or "art" would be found in "article"."""
    word = word.lower()
    stem = re.escape(word.removesuffix("s") if len(word) > 4 else word)
    return stem + (r"s?(?![a-z])" if len(word) <= 4 and word.isascii() else "")
