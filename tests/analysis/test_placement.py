import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles

from clustering_core.analysis.confidence import confidence
from clustering_core.analysis.placement import place
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.errors import InputError


def clustering(space, labels):
    labels = np.array(labels)
    return Clustering(
        name="",
        title="",
        labels=labels,
        groups=tuple(map(str, range(labels.max() + 1))),
        confidence=confidence(space, labels),
        space=space,
        basis=("vectors",),
    )


def test_new_items_follow_the_space_not_the_loudest_features():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)
    x = np.column_stack([truth + rng.normal(0, 0.1, 600), rng.normal(0, 3, (600, 20))])
    placed = place(x[:300], clustering(x[:300, :1], truth[:300]), x[300:])
    assert (placed.labels == truth[300:]).mean() > 0.99


def test_a_space_that_no_linear_map_reaches_is_left_out():
    x, truth = make_circles(600, noise=0.03, factor=0.4, random_state=0)
    radius = np.linalg.norm(x[:300], axis=1, keepdims=True)
    assert np.array_equal(
        place(x[:300], clustering(radius, truth[:300]), x[300:]).labels, truth[300:]
    )


def test_new_items_follow_a_merge_of_distant_groups():
    x, truth = make_blobs(400, centers=[[-10, 0], [0, 0], [10, 0]], random_state=0)
    merged = truth % 2
    assert np.array_equal(
        place(x[:200], clustering(x[:200], merged[:200]), x[200:]).labels, merged[200:]
    )


def test_its_own_input_gets_its_own_groups_with_every_edit():
    x, labels = make_blobs(100, 4, centers=3, random_state=0)
    x[1], labels[1] = x[0], (labels[0] + 1) % 3
    labels[2], labels[3] = 5, ASIDE
    old = clustering(x, labels)
    placed = place(x, old, x)
    assert placed.labels.tolist() == labels.tolist()
    assert np.array_equal(placed.confidence, old.confidence)
    assert not placed.fits_none.any()


def test_items_unlike_any_group_are_flagged():
    x, truth = make_blobs(900, 10, centers=4, random_state=0)
    rows = np.flatnonzero(truth[:600] < 3)
    flagged = place(x[rows], clustering(x[rows], truth[rows]), x[600:]).fits_none
    assert flagged[truth[600:] == 3].all()
    assert flagged[truth[600:] < 3].mean() < 0.05


def test_one_old_item():
    x = np.ones((1, 3))
    placed = place(x, clustering(x, [0]), np.array([[1.0, 1, 1], [5, 5, 5]]))
    assert (placed.labels.tolist(), placed.fits_none.tolist()) == ([0, 0], [False, True])


def test_with_every_item_set_aside_there_is_nowhere_to_go():
    x = np.eye(2)
    with pytest.raises(InputError, match="Every item was set aside"):
        place(x, clustering(x, [ASIDE, ASIDE]), x)
