"""The words that set each group of texts apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clustering_core.arrays import Ints, sample_rows
from clustering_core.encoding.tokens import STOP_WORDS, tokenize

MOST_TEXTS = 100_000
MOST_CHARACTERS = 20_000
LONGEST_WORD = 30


class Terms(NamedTuple):
    """Which words occur in which texts. Large collections are represented by a sample."""

    rows: Ints
    words: tuple[str, ...]
    present: csr_array
    """(rows, words): one where the text has the word."""


def count_terms(texts: Sequence[str]) -> Terms:
    """The slow half of finding keywords, which does not depend on the groups."""
    rows = sample_rows(len(texts), MOST_TEXTS)
    columns: dict[str, int] = {}
    indices, ends = [], [0]
    for row in rows:
        words = dict.fromkeys(tokenize(texts[row][:MOST_CHARACTERS]))
        indices += [columns.setdefault(word, len(columns)) for word in words if _is_telling(word)]
        ends.append(len(indices))
    shape = (len(rows), len(columns))
    present = csr_array((np.ones(len(indices)), indices, ends), shape)
    # In alphabetical order, ties between words do not depend on the order of the texts.
    ordered = tuple(sorted(columns))
    return Terms(rows, ordered, present[:, np.array([columns[word] for word in ordered], int)])


def keywords(terms: Terms, labels: Ints, k: int, most: int = 60) -> list[dict[str, float]]:
    """For each group, up to `most` words with weights that fall from 1.

    A word weighs `p * log(p / q)`, with p the share of the group's texts that have it and q the
    share of the other texts: it must be both common inside and rare outside. With nothing outside,
    that is the order of frequency.
    """
    labels = labels[terms.rows]
    everywhere = terms.present.sum(axis=0)
    found = []
    for group in range(k):
        members = np.flatnonzero(labels == group)
        columns, inside = np.unique(terms.present[members].indices, return_counts=True)
        others = len(labels) - len(members)
        weights = inside / max(len(members), 1)
        if others:
            outside = (everywhere[columns] - inside + 0.5 * weights) / (others + 0.5)
            weights = weights * np.log(weights / outside)
        best = [i for i in np.argsort(-weights, kind="stable")[:most] if weights[i] > 1e-9]
        found.append({terms.words[columns[i]]: float(weights[i] / weights[best[0]]) for i in best})
    return found


def _is_telling(word: str) -> bool:
    return 1 < len(word) <= LONGEST_WORD and word not in STOP_WORDS and not word.isdigit()
