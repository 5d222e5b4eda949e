import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from clustering_core.analysis import survey


@given(arrays(np.int64, st.tuples(st.integers(1, 40), st.just(2)), elements=st.integers(0, 5)))
def test_loneliness_is_the_distance_to_the_nearest_others_with_their_copies(table):
    nearest = np.sort(cdist(table, table), axis=1)[:, 1 : survey.COMPANY + 1]
    found = survey.surveyed(table.astype(np.float32))
    np.testing.assert_allclose(found.loneliness, nearest.sum(axis=1) / survey.COMPANY, atol=0.01)


@pytest.mark.parametrize("landmarks", [30, 1000])
def test_outliers_are_the_loneliest_inside_the_sample_or_not(landmarks, monkeypatch):
    monkeypatch.setattr(survey, "MOST_LANDMARKS", landmarks)
    space = np.random.default_rng(0).normal(size=(200, 4))
    space[[7, 90]] += [[15], [-30]]
    assert survey.surveyed(space).loneliness.argsort()[-2:].tolist() == [7, 90]
