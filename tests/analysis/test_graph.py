import numpy as np
import pytest

from clustering_core.analysis.graph import Graph, without_emptying

TWO_SQUARES = np.array([[x + gap, y] for gap in (0.0, 9) for x in (0, 1) for y in (0, 1)])


def test_a_cut_between_islands_leaks_nothing():
    cut = Graph(TWO_SQUARES, 3).cut(np.repeat([0, 1], 4))
    assert cut == pytest.approx((np.log(2), 0, 0))


def test_a_cut_through_islands_leaks_the_entropy_of_its_links():
    cut = Graph(TWO_SQUARES, 3).cut(np.tile([0, 1], 4))
    assert cut == pytest.approx((np.log(2), np.log2(3) - 2 / 3, 1))


def test_a_point_settles_in_its_neighbours_group():
    settled = Graph(TWO_SQUARES, 3).settled(np.array([0, 0, 0, 1, 1, 1, 1, 1]))
    assert settled.tolist() == [0, 0, 0, 0, 1, 1, 1, 1]


def test_saving_one_group_does_not_empty_another():
    assert without_emptying(np.array([0, 1, 2, 2]), np.array([1, 2, 2, 2])).tolist() == [0, 1, 2, 2]
