import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs

from clustering_core.analysis.metrics import accuracy
from clustering_core.analysis.terrain import Terrain
from clustering_core.methods.auto.candidates import consensus
from clustering_core.methods.auto.refine import WORD_PRIOR, balanced, evened, refined, word_evidence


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


def test_balancing_gives_a_cloud_groups_of_about_equal_size():
    x = np.random.default_rng(0).normal(size=(900, 10)).astype(np.float32)
    sizes = np.bincount(balanced(x, np.digitize(x[:, 0], [0.5, 1.5])))
    assert np.abs(sizes - 300).max() < 30


def blurred(sizes, places):
    centres = np.outer(places, np.eye(6)[0])
    x, truth = make_blobs(sizes, centers=centres, random_state=0)
    return Terrain((x - x.mean(axis=0)).astype(np.float32), 15, 50, 0), truth


def test_a_subtopic_between_two_groups_joins_the_smaller():
    terrain, parts = blurred([1000, 250, 750], [-4.3, 0, 4])
    stuck = refined(terrain, (parts == 2).astype(int), None)
    before, after = (accuracy(parts > 0, one) for one in (stuck, evened(terrain, stuck, None)))
    assert after > max(before + 0.03, 0.96)


def test_uneven_groups_are_left_alone():
    terrain, truth = blurred([1500, 300], [0, 3])
    assert (evened(terrain, truth, None) == truth).all()
