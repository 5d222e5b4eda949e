import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits, make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from clustering_core import methods
from clustering_core.analysis.metrics import accuracy
from clustering_core.errors import InputError

BRIEF = {
    "CMClusts": methods.CMClustsSettings(epochs=2, batch_size=32),
    "TCSS": methods.TCSSSettings(warm_up=1, epochs=2, batch_size=32),
    "MIKAN": methods.MIKANSettings(warm_up=0, rounds=1, batch_size=16, hidden=8, rate=0.02),
    "ICBPC": methods.ICBPCSettings(pretrain=3, epochs=2, batch_size=32),
    "DCFSCE": methods.DCFSCESettings(pool=3, members=2, pretrain=2, steps=20, batch_size=32),
}
X, TRUTH = make_blobs(150, 6, centers=3, random_state=1)


@pytest.mark.parametrize("name", BRIEF)
def test_finds_groups_predicts_and_ignores_the_order_of_rows(name):
    estimator = getattr(methods, name)(3, BRIEF[name], random_state=1)
    with pytest.raises(NotFittedError):
        estimator.predict(X)
    labels = estimator.fit_predict(X[:120])
    assert accuracy(TRUTH, np.append(labels, estimator.predict(X[120:]))) == 1
    order = np.random.default_rng(0).permutation(120)
    shuffled = clone(estimator).fit(X[order])
    np.testing.assert_array_equal(shuffled.labels_, labels[order])
    np.testing.assert_allclose(shuffled.embedding_, estimator.embedding_[order], atol=1e-5)


def test_scikit_learns_own_checks():
    """The estimators share everything that these look at, so the quickest stands for all."""
    check_estimator(methods.ICBPC(3, methods.ICBPCSettings(pretrain=1, epochs=3)), on_skip=None)


@pytest.mark.parametrize("name", BRIEF)
def test_one_group_duplicates_and_very_few_rows(name):
    def fit(k, x):
        return getattr(methods, name)(k, BRIEF[name]).fit(x)

    assert fit(1, X).labels_.tolist() == [0] * 150
    assert fit(2, np.ones((9, 2))).labels_.tolist() == [0] * 9
    repeated = fit(4, X[[0, 1, 2] * 5])
    assert accuracy([0, 1, 2] * 5, repeated.labels_) == 1
    assert "Only 3 of the 4 groups" in repeated.notes_[-1]
    assert accuracy([0, 0, 1, 1], fit(2, np.array([[0], [0.1], [9], [9.1]])).labels_) == 1


def test_each_cmclusts_follows_its_own_columns():
    rng = np.random.default_rng(0)
    first, second = rng.integers(2, size=(2, 200))
    x = np.column_stack([first, first, 4 * second, 4 * second]) + rng.normal(0, 0.1, (200, 4))
    weaker = methods.CMClusts(2, methods.CMClustsSettings(epochs=6)).fit(x, columns=[0, 1])
    assert accuracy(first, weaker.labels_) == 1
    stronger = clone(weaker).fit(x, columns=[2, 3])
    assert accuracy(second, stronger.labels_) == 1
    np.testing.assert_array_equal(weaker.predict(x), weaker.labels_)


def test_cmclusts_follows_the_views_of_a_few_rows():
    rng = np.random.default_rng(0)
    wanted, other = rng.integers(2, size=(2, 200))
    x = np.column_stack([wanted, 4 * other]) + rng.normal(0, 0.05, (200, 2))
    keep, change = x[:40] * [1, -1] + [0, 4], x[:40] * [-1, 1] + [1, 0]
    estimator = methods.CMClusts(2, methods.CMClustsSettings(epochs=6))
    assert accuracy(wanted, estimator.fit(x, keep=keep, change=change).labels_) == 1


def test_icbpc_beats_kmeans_on_real_digits():
    x, digits = load_digits(return_X_y=True)
    assert accuracy(digits, methods.ICBPC(10).fit_predict(x)) > 0.85  # k-means reaches 0.79.


def test_icbpc_does_not_collapse_on_shapeless_data():
    x = np.random.RandomState(0).uniform(size=(200, 3))
    assert np.bincount(methods.ICBPC(2).fit_predict(x)).min() > 60


def test_icbpc_follows_known_proportions():
    x, truth = make_blobs([160, 40], 4, random_state=0)
    estimator = methods.ICBPC(2, methods.ICBPCSettings(proportions="4:1", pretrain=2, epochs=6))
    assert accuracy(truth, estimator.fit_predict(x)) == 1
    with pytest.raises(InputError, match="needs 3 positive numbers"):
        estimator.set_params(n_clusters=3).fit(x)


def test_dcfsce_records_its_ensemble():
    record = methods.DCFSCE(3, BRIEF["DCFSCE"]).fit(X).record_
    assert record["member_agreement"] == pytest.approx(np.ones((3, 3)))
    assert record["cluster_eci"] == pytest.approx(np.ones(6))
    assert record["cluster_size"].tolist() == [50] * 6
    assert record["cluster_member"].tolist() == [0, 0, 0, 1, 1, 1]
    assert accuracy(TRUTH[record["sample_rows"]], record["member_labels"][2]) == 1


def test_settings_of_another_method_are_refused():
    with pytest.raises(InputError, match="TCSSSettings"):
        methods.TCSS(2, BRIEF["MIKAN"]).fit(X)


def test_one_setting_can_be_set_as_a_search_would():
    model = methods.TCSS(3).set_params(settings__bank=False, n_clusters=4)
    assert (model.settings, model.n_clusters) == (methods.TCSSSettings(bank=False), 4)
