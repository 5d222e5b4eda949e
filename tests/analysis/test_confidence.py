import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import make_blobs

from clustering_core.analysis.confidence import (
    MOST_CANDIDATES,
    Witnesses,
    confidence,
    revised_confidence,
)
from clustering_core.analysis.kmeans import nearest_centres
from tests.groupings import grouping


def test_the_least_confident_tenth_holds_four_times_its_share_of_mistakes():
    x, truth, centres = make_blobs(
        5000, 10, centers=5, cluster_std=5, random_state=0, return_centers=True
    )
    labels = nearest_centres(x, centres)[0]
    wrong = labels != truth
    assert wrong.sum() > 100
    assert wrong[np.argsort(confidence(x, labels))[:500]].sum() > 0.4 * wrong.sum()


def test_a_moved_item_is_the_least_confident_and_one_set_aside_has_none():
    x, labels = make_blobs(200, 5, centers=2, random_state=0)
    labels[0], labels[1] = 1 - labels[0], -1
    sure = confidence(x, labels)
    assert sure[1] == 0
    assert 0 < sure[0] < 0.2
    assert sure[2:].min() > 0.85


def test_a_small_group_far_from_the_rest_is_sure_whatever_its_number():
    x = np.vstack([np.random.default_rng(0).normal(size=(100, 2)), [[50, 50], [50, 51], [-70, 0]]])
    assert confidence(x, np.array([0] * 100 + [4, 4, 7]))[100:] == pytest.approx(1, abs=0.01)


@settings(max_examples=50)
@given(arrays(np.int64, st.tuples(st.integers(1, 25), st.just(3)), elements=st.integers(-1, 3)))
def test_any_labelling_gets_values_from_zero_to_one(table):
    labels = table[:, 0]
    sure = confidence(table[:, 1:].astype(np.float32), labels)
    assert ((sure >= 0) & (sure <= 1)).all()
    assert not sure[labels < 0].any()


def test_an_edit_of_many_items_judges_only_what_it_touches(monkeypatch):
    x, labels = make_blobs([MOST_CANDIDATES, 400, 300], 4, random_state=0)
    before = grouping(labels, space=x, confidence=confidence(x, labels))
    edited = np.where(labels == 2, 1, labels)
    edited[np.flatnonzero(labels == 0)[:2]] = -1, 1
    afresh = confidence(x, edited)

    judged, judge = [], Witnesses.confidence
    monkeypatch.setattr(Witnesses, "confidence", lambda *a: judged.append(len(a[1])) or judge(*a))
    revised = revised_confidence(before, edited)
    assert sum(judged) == 701
    np.testing.assert_allclose(revised[edited != 0], afresh[edited != 0], atol=1e-4)
    np.testing.assert_array_equal(revised[edited == 0], before.confidence[edited == 0])
