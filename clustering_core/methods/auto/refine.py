"""Settling the borders of the chosen groups."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from clustering_core.analysis.graph import membership, without_emptying
from clustering_core.analysis.kmeans import fill_empty_groups, squared_distances
from clustering_core.analysis.linear import group_odds
from clustering_core.analysis.terrain import Terrain
from clustering_core.arrays import TINY, Floats, Ints, group_means
from clustering_core.methods.auto.candidates import CLEAN, cost

MOST_ROUNDS = 8
SETTLED = 0.001
"""Refining ends once no more than this share of the items moves."""
DOUBT = 0.05
"""Added to each probability, so that no one witness can rule a group out."""
NEIGHBOUR_WEIGHT = 2
WORD_PRIOR = 0.1
MOST_WORDS = 8
"""A longer text's words together count as this many, since they are far from independent."""
NEARLY_EVEN = 0.965
"""The entropy of the groups' sizes, as a share of that of equal sizes."""
TIE = 0.005
BALANCING_ROUNDS = 15
SCALING_STEPS = 30
SOFTNESS = 0.1


def refined(
    terrain: Terrain, labels: Ints, words: csr_array | None, rounds: int = MOST_ROUNDS
) -> Ints:
    """Move each item to the group that its neighbours, its position and its words favour."""
    k = int(labels.max()) + 1
    for _ in range(rounds):
        evidence = np.log(group_odds(terrain.points, labels) + DOUBT)
        evidence += NEIGHBOUR_WEIGHT * np.log(terrain.graph.votes(labels, k) + DOUBT)
        if words is not None:
            evidence += word_evidence(words, labels) + np.log(np.bincount(labels))
        before, labels = labels, without_emptying(labels, evidence.argmax(axis=1))
        if np.mean(labels != before) <= SETTLED:
            break
    return labels


def evened(terrain: Terrain, labels: Ints, words: csr_array | None) -> Ints:
    """Blurred, nearly even groups refined afresh from more even sizes, unless that costs more.

    A subtopic that lies between two groups stays wherever it started, since its items vouch for
    each other. The links cannot say where it belongs, so the sizes break the tie.
    """
    graph, k = terrain.graph, int(labels.max()) + 1
    cut = graph.cut(labels)
    if cut.leak < CLEAN or cut.entropy < NEARLY_EVEN * np.log(k):
        return labels
    start = balanced(terrain.smoothed(terrain.slowest(2 * k + 4)), labels)
    other = refined(terrain, start, words)
    return other if cost(graph, other) < cost(graph, labels) + TIE else labels


def balanced(x: Floats, labels: Ints) -> Ints:
    """k-means from these labels, leaning towards equal sizes.

    Sinkhorn's scaling is cut short on purpose: sizes forced to be equal cut through real groups.
    """
    k = int(labels.max()) + 1
    for _ in range(BALANCING_ROUNDS):
        squared = squared_distances(x, group_means(x, labels, k))
        nearest = squared.min(axis=1)
        odds = softmax(-squared / (SOFTNESS * nearest.mean() + TINY), axis=1) + TINY
        weights = np.ones(k, np.float32)
        for _ in range(SCALING_STEPS):
            weights = len(x) / k / (1 / (odds @ weights) @ odds)
        labels = fill_empty_groups((odds * weights).argmax(axis=1), nearest, k)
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
