import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.datasets import load_digits, make_blobs, make_moons

from clustering_core.analysis.kmeans import kmeans
from clustering_core.analysis.metrics import accuracy
from clustering_core.analysis.separation import silhouette
from clustering_core.errors import InputError
from clustering_core.methods.auto import Auto, grouping


@pytest.mark.parametrize(
    ("sample", "least"),
    [
        (make_blobs([1500, 400, 80, 40, 25, 15], 8, cluster_std=3, random_state=1), 0.98),
        (make_moons(600, noise=0.06, random_state=0), 0.99),
        (load_digits(return_X_y=True), 0.85),
    ],
    ids=["uneven", "curved", "digits"],
)
def test_it_finds_groups_that_kmeans_misses(sample, least):
    x, truth = sample
    k = truth.max() + 1
    assert accuracy(truth, kmeans(x, k).labels) < least - 0.05
    assert accuracy(truth, Auto(k).fit_predict(x)) > least


def test_it_matches_kmeans_where_kmeans_is_the_right_model():
    x, truth = make_blobs(1500, 50, centers=8, cluster_std=11, random_state=1)
    assert accuracy(truth, Auto(8).fit_predict(x)) > accuracy(truth, kmeans(x, 8).labels) - 0.02


def test_it_counts_the_groups_and_shows_them_in_a_narrow_space():
    x, truth = make_blobs(600, 300, centers=7, cluster_std=12, random_state=0)
    model = Auto().fit(x)
    assert (model.n_clusters_, accuracy(truth, model.labels_)) == (7, 1)
    assert model.embedding_.shape[1] <= 64
    assert model.embedding_.dtype == np.float32
    assert silhouette(model.embedding_, truth) > 0.5 > silhouette(x, truth)


@pytest.mark.parametrize("k", [None, 6])
def test_the_order_of_the_rows_changes_nothing(k):
    rng = np.random.default_rng(0)
    x, order = rng.random((400, 40)), rng.permutation(400)
    model = Auto(k, random_state=4)
    assert np.array_equal(clone(model).fit_predict(x[order]), model.fit_predict(x)[order])


@settings(max_examples=60)
@given(
    values=st.integers(1, 70),
    width=st.sampled_from([1, 2, 5, 40]),
    k=st.none() | st.integers(1, 30),
    seed=st.integers(0, 99),
)
def test_equal_rows_share_a_group_and_none_is_empty(values, width, k, seed):
    rng = np.random.default_rng(seed)
    which = np.r_[np.arange(values), rng.integers(values, size=seed)]
    x = rng.random((values, width))[which]
    model = Auto(k, seed).fit(x)
    assert np.array_equal(model.labels_, model.labels_[which])
    assert set(model.labels_) == set(range(min(k or model.n_clusters_, values)))
    assert np.isfinite(model.embedding_).all()


def test_rows_beyond_the_sample_join_its_groups(monkeypatch):
    monkeypatch.setattr(grouping, "MOST_ITEMS", 600)
    x, truth = make_moons(9000, noise=0.05, random_state=0)
    model = Auto(2).fit(x)
    assert accuracy(truth, model.labels_) > 0.995
    assert model.embedding_.shape == (9000, 2)


def test_predict_follows_the_fit():
    x, truth = make_moons(900, noise=0.06, random_state=0)
    model = Auto(2).fit(x[:600])
    predicted = model.predict(x)
    assert np.array_equal(predicted[:600], model.labels_)
    assert accuracy(truth, predicted) > 0.99


def test_zero_groups_are_refused():
    with pytest.raises(InputError, match="at least 1, not 0"):
        Auto(0).fit(np.eye(3))


@pytest.mark.filterwarnings("error")
def test_rows_that_differ_only_by_rounding_still_fill_every_group():
    rng = np.random.default_rng(0)
    x = np.repeat(rng.normal(size=(3, 50)), 60, axis=0) + rng.normal(0, 1e-7, (180, 50))
    assert accuracy(np.repeat(range(3), 60), Auto(3).fit_predict(x)) == 1
    assert set(Auto(40).fit_predict(x)) == set(range(40))


def test_many_clear_groups_are_all_found():
    x, truth = make_blobs(3000, 128, centers=100, cluster_std=8, random_state=0)
    assert accuracy(truth, Auto(100).fit_predict(x)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_among_more_islands_than_groups_the_near_ones_are_joined(seed):
    rng = np.random.default_rng(seed)
    families = 10 * rng.normal(size=(3, 20))
    varieties = np.repeat(families, 5, axis=0) + 3 * rng.normal(size=(15, 20))
    x, variety = make_blobs(900, centers=varieties, cluster_std=0.3, random_state=seed)
    assert accuracy(variety // 5, Auto(3).fit_predict(x)) == 1


@pytest.mark.parametrize("state", [None, np.random.RandomState(1)])
def test_it_takes_the_random_states_that_scikit_learn_does(state):
    x, truth = make_blobs(90, centers=3, cluster_std=0.2, random_state=0)
    assert accuracy(truth, Auto(3, state).fit_predict(x)) == 1


@settings(max_examples=15)
@given(
    large=st.sampled_from([[300], [1000], [100, 100]]),
    small=st.lists(st.integers(3, 15), min_size=1, max_size=2),
    width=st.sampled_from([4, 10, 50]),
    seed=st.integers(0, 99),
)
def test_small_groups_that_lie_far_off_are_found(large, small, width, seed):
    sizes = [*large, *small]
    x, truth = make_blobs(sizes, centers=20 * np.eye(width)[: len(sizes)], random_state=seed)
    assert accuracy(truth, Auto(len(sizes)).fit_predict(x)) == 1


def test_a_few_rows_that_are_often_repeated_are_a_group_each():
    which = np.arange(100) % 4
    x = np.random.default_rng(0).normal(size=(4, 3))[which]
    assert accuracy(which, Auto().fit_predict(x)) == 1
