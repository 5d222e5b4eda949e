from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from clustering_core.clustering import ASIDE
from clustering_core.data.load import load
from clustering_core.errors import InputError
from clustering_core.request import Request
from clustering_core.workspace.comparison import Trial, comparison_table, score_table, variations


@pytest.fixture
def labelled(blobs):
    """The blobs with their true classes, of which the first item's is missing."""
    return load(
        pd.DataFrame({"x": blobs.space[:, 0], "label_a": ["", *"a" * 11, *"b" * 10, *"c" * 8]})
    )


def test_items_without_a_label_or_a_group_are_not_scored(labelled, blobs):
    labels = blobs.labels.copy()
    labels[[0, 1]] = 2, ASIDE
    assert score_table(labelled, [replace(blobs, labels=labels)])["acc"].tolist() == [1]


def test_the_table_has_the_mean_the_spread_and_the_median_time(labelled, blobs):
    lump = replace(blobs, labels=np.zeros(30, int))
    trials = [Trial("m", 60, [blobs]), Trial("m", 2, [lump]), Trial("m", 1, [blobs])]
    (row,) = comparison_table(labelled, trials).to_dict("records")
    accuracies = [1, 11 / 29, 1]
    assert row["acc"] == pytest.approx(np.mean(accuracies))
    assert row["acc_sd"] == pytest.approx(np.std(accuracies, ddof=1))
    assert (row["seeds"], row["seconds"]) == (3, 2)


def test_groupings_with_one_title_keep_rows_of_their_own(labelled, blobs):
    table = comparison_table(labelled, [Trial("m", 1, [blobs, blobs])])
    assert table[["clustering", "seeds"]].to_numpy().tolist() == [["Groups", 1], ["Groups (2)", 1]]


def test_methods_that_answer_one_question_stand_together(labelled, blobs):
    both = [replace(blobs, title="Size"), replace(blobs, title="Age")]
    table = comparison_table(labelled, [Trial("m", 1, both), Trial("k", 1, both)])
    assert (table["clustering"] + table["method"]).tolist() == ["Sizem", "Sizek", "Agem", "Agek"]


def test_a_setting_goes_to_the_methods_that_have_it():
    found = variations(Request(options={"pool": 2}), ["kmeans", "dcfsce"], 1)
    assert [request.options for request in found] == [{}, {"pool": 2}]
    with pytest.raises(InputError, match="None of these methods has the setting 'pol'"):
        variations(Request(options={"pol": 2}), ["kmeans", "dcfsce"], 1)
