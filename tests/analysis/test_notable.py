import numpy as np
import pytest

from clustering_core.analysis import notable
from tests.groupings import grouping

LINE = grouping(
    [0, 0, 0, 2, 2, -1],
    space=np.array([[0], [4], [5], [20], [21], [3]], np.float32),
    confidence=np.array([0.3, 0.9, 0.6, 0.2, 0.8, 0.0]),
)


def test_typical_items_are_nearest_to_their_centre():
    assert notable.typical(LINE, 0, 5).tolist() == [1, 2, 0]
    assert notable.representative(LINE, 0, 2).tolist() == [1, 2]
    assert notable.representative(LINE, 1, 5).tolist() == []


def test_doubtful_items_exclude_those_set_aside():
    assert notable.doubtful(LINE, None, 2).tolist() == [3, 0]
    assert notable.doubtful(LINE, 0, 2).tolist() == [0, 2]


@pytest.mark.parametrize("large_from", [10, 1000])
def test_near_duplicates_come_in_sets(large_from, monkeypatch):
    monkeypatch.setattr(notable, "CHUNK", large_from)
    features = np.random.default_rng(0).normal(size=(100, 64))
    features[50:70] = features[3]
    features[9] = features[8] + 0.01
    found = notable.near_duplicates(features)
    assert [rows.tolist() for rows in found] == [[3, *range(50, 70)], [8, 9]]
    assert notable.near_duplicates(features[:1]) == []
    assert notable.near_duplicates(np.ones((9, 2)))[0].tolist() == list(range(9))
