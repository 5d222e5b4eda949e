import numpy as np
import pytest

from clustering_core.analysis.linear import LinearMap, group_odds


def test_a_linear_relation_is_recovered_for_new_rows():
    rng = np.random.default_rng(0)
    x, weights = rng.normal(3, 1, (300, 8)).astype(np.float32), rng.normal(size=(8, 2))
    found = LinearMap.fitted(x[:200], x[:200] @ weights + 5)
    assert found(x[200:]) == pytest.approx(x[200:] @ weights + 5, abs=0.01)


def test_unrelated_targets_are_not_learnt_by_heart():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(400, 90)).astype(np.float32), rng.normal(size=(100, 4))
    assert LinearMap.fitted(x[:100], y)(x[100:]).std() < 0.3


def test_odds_discount_the_direction_in_which_groups_spread():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1], 500)
    x = rng.normal(size=(1000, 2)) * [3, 0.1] + labels[:, None] * [2, 2]
    odds = group_odds(x, labels)
    assert odds.sum(axis=1) == pytest.approx(1)
    assert (odds.argmax(axis=1) == labels).mean() > 0.99
