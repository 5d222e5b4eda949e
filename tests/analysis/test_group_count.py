import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import silhouette_score

from clustering_core.analysis.group_count import count_curves
from clustering_core.analysis.separation import silhouette


@pytest.mark.parametrize(("k", "width"), [(2, 100), (3, 4), (5, 10), (12, 30), (25, 64)])
def test_clear_groups_are_counted(k, width):
    x, _ = make_blobs(800, width, centers=k, random_state=k)
    curves = count_curves(x)
    assert curves.recommended == k
    assert curves.ks[curves.silhouette.argmax()] == k


def test_curved_groups_are_counted():
    assert count_curves(make_moons(600, noise=0.05, random_state=0)[0]).recommended == 2


@pytest.mark.parametrize("seed", range(3))
def test_rings_and_plain_clouds_are_not_cut_into_many_slices(seed):
    rings = make_circles(600, noise=0.04, factor=0.5, random_state=seed)[0]
    assert count_curves(rings).recommended == 2
    assert count_curves(np.random.default_rng(seed).normal(size=(600, 3))).recommended == 2


@pytest.mark.parametrize("seed", range(2))
def test_tiny_groups_beside_a_huge_one_are_counted(seed):
    x, _ = make_blobs([1500, 400, 80, 40, 25, 15], 8, cluster_std=2, random_state=seed)
    assert count_curves(x).recommended == 6


def test_the_inertia_is_the_share_of_variance_within_groups():
    x, truth = make_blobs(300, 4, centers=3, random_state=3)
    within = sum(x[truth == g].var(axis=0).sum() for g in range(3)) / 3 / x.var(axis=0).sum()
    curves = count_curves(x)
    assert curves.ks[:3].tolist() == [1, 2, 3]
    assert curves.inertia[[0, 2]] == pytest.approx([1, within], rel=1e-3)


@pytest.mark.parametrize(
    ("rows", "expected"), [([[1]], 1), ([[4]] * 9, 1), ([[0], [1]], 2), ([[0], [1], [9]], 2)]
)
def test_a_handful_of_items(rows, expected):
    assert count_curves(np.array(rows, float)).recommended == expected


def test_the_silhouette_is_close_to_the_one_over_all_pairs():
    x, labels = make_blobs(300, 20, centers=4, cluster_std=5, random_state=0)
    assert silhouette(x, labels) == pytest.approx(silhouette_score(x, labels), abs=0.01)


@pytest.mark.parametrize("k", [5, 19])
def test_two_groups_that_touch_among_islands_count_as_two(k):
    centres = 7 * np.eye(k)
    centres[1] = centres[0] + 6 * np.eye(k)[1]
    assert count_curves(make_blobs(40 * k, centers=centres, random_state=0)[0]).recommended == k
