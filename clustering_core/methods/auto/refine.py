"""Settling the borders of the chosen groups."""

import numpy as np
from scipy.sparse import csr_array

from clustering_core.analysis.graph import membership, without_emptying
from clustering_core.analysis.linear import group_odds
from clustering_core.analysis.terrain import Terrain
from clustering_core.arrays import Floats, Ints

ROUNDS = 4
DOUBT = 0.05
"""Added to each probability, so that no one witness can rule a group out."""
NEIGHBOUR_WEIGHT = 3
WORD_PRIOR = 0.1
MOST_WORDS = 8
"""A longer text's words together count as this many, since they are far from independent."""


def refined(terrain: Terrain, labels: Ints, words: csr_array | None) -> Ints:
    """Move each item to the group that its neighbours, its position and its words favour."""
    k = int(labels.max()) + 1
    for _ in range(ROUNDS):
        evidence = np.log(group_odds(terrain.points, labels) + DOUBT)
        evidence += NEIGHBOUR_WEIGHT * np.log(terrain.graph.votes(labels, k) + DOUBT)
        if words is not None:
            evidence += word_evidence(words, labels) + np.log(np.bincount(labels))
        labels = without_emptying(labels, evidence.argmax(axis=1))
    return labels


def word_evidence(words: csr_array, labels: Ints) -> Floats:
    """(texts, groups) log-likelihoods of each text's words, with the text itself left out.

    `words` is (texts, vocabulary), with a one where the text uses the word.
    """
    used = (words.T @ membership(labels, int(labels.max()) + 1)).toarray() + WORD_PRIOR
    totals, lengths = used.sum(axis=0), np.diff(words.indptr)
    evidence = words @ np.log(used / totals)
    text = np.repeat(np.arange(len(labels)), lengths)
    own = (used[words.indices, labels[text]] - 1) / (totals[labels] - lengths)[text]
    evidence[np.arange(len(labels)), labels] = np.bincount(text, np.log(own), len(labels))
    return evidence / np.maximum(lengths / MOST_WORDS, 1)[:, None]
