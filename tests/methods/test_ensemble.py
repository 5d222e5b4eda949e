import numpy as np
import pytest
from pytest import approx

from clustering_core.analysis.metrics import accuracy
from clustering_core.errors import InputError
from clustering_core.methods.ensemble import TransferCut, cluster_reliability, select_members

TRUTH = np.repeat([0, 1, 2], [60, 30, 10])


def noisy(share, seed):
    rng = np.random.default_rng(seed)
    return rng.permutation(3)[np.where(rng.random(100) < share, rng.integers(3, size=100), TRUTH)]


def fused(labels, k=3):
    return TransferCut.fit(labels, cluster_reliability(labels, k, 0.4), k, 0).assign(labels)


def test_identical_members_are_wholly_reliable_and_return_their_partition():
    labels = np.stack([TRUTH] * 4)
    assert cluster_reliability(labels, 3, 0.4) == approx(1)
    assert accuracy(TRUTH, fused(labels)) == 1


def test_a_cluster_halved_by_the_other_member():
    reliability = cluster_reliability(np.array([[0, 0, 0, 0], [0, 0, 1, 1]]), 2, 0.4)
    assert reliability == approx([0.28650, 0, 1, 1], abs=1e-5)


def test_reliability_matches_its_definition():
    labels, slow = np.stack([noisy(0.4, seed) for seed in range(4)]), []
    for inside in (member == cluster for member in labels for cluster in range(3)):
        shares = [np.mean(other[inside] == c) for other in labels for c in set(other[inside])]
        slow.append(np.exp(sum(p * np.log2(p) for p in shares) / (0.4 * 4)))
    assert cluster_reliability(labels, 3, 0.4) == approx(slow)


def test_renaming_a_members_labels_changes_nothing():
    labels = np.stack([noisy(0.3, seed) for seed in range(4)])
    renamed = np.vstack([2 - labels[:1], labels[1:]])
    assert select_members(renamed, 2, 0.7).quality == approx(select_members(labels, 2, 0.7).quality)
    before, after = (np.sort(cluster_reliability(x, 3, 0.4)) for x in (labels, renamed))
    assert after == approx(before)


def test_a_duplicate_has_no_diversity_and_a_collapsed_member_is_never_chosen():
    labels = np.stack([noisy(0.2, 0), TRUTH, TRUTH, np.zeros(100, int)])
    selection = select_members(labels, 4, 0.3)
    assert selection.chosen.tolist() == [1, 0, 2]
    assert selection.diversity[2] == approx(0)


def test_fusion_is_better_than_every_noisy_member():
    labels = np.stack([noisy(0.3, seed) for seed in range(10)])
    assert accuracy(TRUTH, fused(labels)) >= 0.98 > max(accuracy(TRUTH, one) for one in labels)


def test_fewer_clusters_than_groups_give_no_invented_group():
    assert accuracy(TRUTH, fused(TRUTH[None], k=5)) == 1


def test_a_pool_of_collapsed_members_is_refused():
    with pytest.raises(InputError, match="collapsed"):
        select_members(np.zeros((3, 10), int), 2, 0.7)
