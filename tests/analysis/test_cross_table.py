import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering_core.analysis.cross_table import OTHER_VALUES, Labeling, cross_table, verdicts
from tests.groupings import grouping

CLASSES = Labeling.of_values("animal", ["cat", "cat", "cat", "dog", "dog", "eel", None, "dog"])
GROUPS = Labeling.of_clustering(grouping([2, 2, 0, 0, 0, 2, 0, -1], ["x", "merged away", "y"]))


def test_matches_lie_on_the_diagonal_and_gaps_are_left_out():
    table = cross_table(CLASSES, GROUPS)
    assert (table.down_names, table.across_names) == (["cat", "dog", "eel"], ["y", "x"])
    assert table.counts.tolist() == [[2, 1], [0, 2], [1, 0]]
    assert table.scores().acc == pytest.approx(4 / 6)


def test_correct_missed_and_intruding_items():
    table = cross_table(CLASSES, GROUPS)
    assert [rows.tolist() for rows in verdicts(table, 0)] == [[0, 1], [2], [5]]
    assert [rows.tolist() for rows in verdicts(table, 2)] == [[], [5], []]


def test_nothing_in_common_has_no_scores():
    table = cross_table(Labeling.of_values("empty", [None] * 8), GROUPS)
    assert (table.counts.shape, table.scores()) == ((0, 0), None)


def test_values_are_sorted_and_the_rarest_share_a_class():
    assert Labeling.of_values("", ["10", "b", "9", "A", ""]).names == ("9", "10", "A", "b")
    few = Labeling.of_values("", ["a", "a", "b", "c", None], most=2)
    assert (few.names, few.codes.tolist()) == (("a", OTHER_VALUES), [0, 0, 1, 1, -1])


@given(st.lists(st.tuples(st.integers(-1, 4), st.integers(-1, 3)), min_size=1))
def test_each_cell_counts_exactly_its_items(pairs):
    down, across = (Labeling("", codes, tuple("abcde")) for codes in np.transpose(pairs))
    table = cross_table(down, across)
    assert table.counts.sum() == sum(min(pair) >= 0 for pair in pairs)
    for (i, j), count in np.ndenumerate(table.counts):
        assert len(table.items_in(i, j)) == count
