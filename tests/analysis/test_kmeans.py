import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import make_blobs

from clustering_core.analysis import kmeans as module
from clustering_core.analysis.kmeans import distinct, fill_empty_groups, kmeans, largest_first
from clustering_core.analysis.metrics import accuracy

grids = arrays(
    np.float32, st.tuples(st.integers(1, 30), st.integers(1, 3)), elements=st.integers(-2, 2)
)


def test_centres_and_inertia_have_their_known_values():
    fit = kmeans(np.array([[0.0], [2], [10], [10], [13]]), 2)
    assert fit.centres[fit.labels].ravel().tolist() == [1, 1, 11, 11, 11]
    assert fit.inertia == pytest.approx(8)


@settings(max_examples=40)
@given(grids, st.integers(1, 8))
def test_equal_rows_share_a_group_and_none_is_empty(x, k):
    labels = kmeans(x, k).labels
    values = len(np.unique(x, axis=0))
    assert set(labels) == set(range(min(k, values)))
    assert len(np.unique(np.column_stack([x, labels]), axis=0)) == values


@settings(max_examples=40)
@given(grids)
def test_distinct_rows_rebuild_the_array_in_an_order_of_their_own(x):
    found = distinct(x)
    assert np.array_equal(x[found.rows][found.inverse], x)
    assert np.array_equal(found.counts, np.bincount(found.inverse))
    assert np.array_equal(x[::-1][distinct(x[::-1]).rows], x[found.rows])


def test_rows_that_differ_only_in_signs_are_told_apart():
    signs = np.array([[1.0, 1, 0], [-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, -0.0]])
    assert sorted(distinct(signs).counts) == [1, 1, 1, 2]


def test_the_order_of_the_rows_changes_nothing():
    rng = np.random.default_rng(0)
    x, order = rng.random((400, 6)), rng.permutation(400)
    assert np.array_equal(kmeans(x[order], 9, 3).labels, kmeans(x, 9, 3).labels[order])


def test_groups_keep_the_numbers_of_their_starting_centres():
    starts = np.array([[9.0], [5], [1]])
    assert kmeans(np.array([[0.0], [1], [5], [6], [9]]), 3, init=starts).labels.tolist() == [
        *(2, 2, 1, 1, 0)
    ]
    assert kmeans(np.array([[0.0], [9], [9]]), 3, init=starts).labels.tolist() == [2, 0, 0]


def test_rows_outside_the_fitted_sample_are_assigned_far_from_the_origin(monkeypatch):
    monkeypatch.setattr(module, "MOST_FITTED", 200)
    x, truth = make_blobs(10_000, 5, centers=4, cluster_std=0.5, random_state=0)
    assert accuracy(truth, kmeans(x + 1e5, 4).labels) == 1


def test_an_empty_group_takes_the_worst_row_that_can_be_spared():
    labels = fill_empty_groups(np.array([0, 0, 0, 2]), np.array([1.0, 5, 2, 9]), 3)
    assert labels.tolist() == [0, 1, 0, 2]


def test_groups_are_renumbered_by_size():
    assert largest_first(np.array([7, 3, 3, 9, 9, 9])).tolist() == [2, 1, 1, 0, 0, 0]
