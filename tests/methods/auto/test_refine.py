import numpy as np
import pytest
from scipy.sparse import csr_array

from clustering_core.methods.auto.candidates import consensus
from clustering_core.methods.auto.refine import WORD_PRIOR, word_evidence


def test_word_evidence_is_naive_bayes_without_the_text_itself():
    rng = np.random.default_rng(0)
    words, labels = (rng.random((20, 7)) < 0.4).astype(np.float32), np.arange(20) % 3
    expected = np.empty((20, 3))
    for text, group in np.ndindex(expected.shape):
        used = words[(labels == group) & (np.arange(20) != text)].sum(axis=0) + WORD_PRIOR
        expected[text, group] = words[text] @ np.log(used / used.sum())
    assert word_evidence(csr_array(words), labels) == pytest.approx(expected, abs=1e-4)


def test_the_consensus_outvotes_each_members_own_mistake():
    truth = np.repeat(range(3), 5)
    members = [(truth + shift) % 3 for shift in range(3)]
    for number, labels in enumerate(members):
        labels[5 * number] = labels[(5 * number + 5) % 15 + 1]
    found = consensus(members, 3)
    assert np.array_equal(found, np.repeat(found[[1, 6, 11]], 5))
    assert len(set(found)) == 3
