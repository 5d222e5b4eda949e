import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustering_core as cc
from clustering_core.analysis.metrics import nmi
from clustering_core.analysis.separation import separation
from clustering_core.progress import Progress


def crossed(count=300, agreement=0.0, seed=0):
    """Two groupings of three, in columns a, b and c, d. The second may lean towards the first."""
    rng = np.random.default_rng(seed)
    first = rng.integers(3, size=count)
    second = np.where(rng.random(count) < agreement, first, rng.integers(3, size=count))
    corners = np.array([[0, 0], [10, 0], [5, 9]])
    values = np.hstack([corners[first], corners[second]]) + rng.normal(size=(count, 4))
    return pd.DataFrame(values, columns=list("abcd")), first, second


def test_chosen_columns():
    table, first, second = crossed()
    result = cc.cluster(table, by=["x=columns:a,b:3", "y=columns:c,d"])
    assert (nmi(first, result["x"].labels), nmi(second, result["y"].labels)) == (1, 1)


def test_ignoring_a_column_removes_its_effect_on_the_others():
    table, first, second = crossed()
    table = table.assign(batch=np.array(["x", "y", "z"])[first], c=table["c"] + 40 * first)
    assert nmi(second, cc.cluster(table, by="ignore:batch:3").labels) > 0.9


@pytest.mark.parametrize("agreement", [0, 0.5])
def test_something_different_survives_correlation(agreement):
    table, _, second = crossed(agreement=agreement)
    assert nmi(second, cc.cluster(table, by=["columns:a,b:3", "other:3"])["other"].labels) > 0.95


@pytest.mark.parametrize("count", [300, 4000])
def test_discover_splits_nine_clumps_into_two_groupings(count):
    table, first, second = crossed(count)
    found = cc.cluster(table, discover=3).to_frame()
    assert "cluster_3" not in found
    for truth in (first, second):
        assert max(nmi(truth, found[f"cluster_{n}"]) for n in (1, 2)) > 0.95


@pytest.mark.parametrize("shape", [(60, 3), (400, 2), (300, 40), (100, 300)])
@pytest.mark.parametrize("noise", ["normal", "uniform"])
def test_discover_finds_no_structure_in_noise(shape, noise):
    class Notes(Progress):
        def note(self, sentence):
            self.said = sentence

    values = getattr(np.random.default_rng(1), noise)(size=shape)
    frame = cc.cluster(values, discover=2, progress=(notes := Notes())).to_frame()
    assert not frame.filter(like="cluster").shape[1]
    assert "no structure" in notes.said


def test_separation_tells_a_gap_from_a_slice():
    x = np.random.default_rng(0).normal(size=(400, 5)).astype(np.float32)
    halves = (x[:, 0] > 0).astype(int)
    assert separation(x, halves) == 0
    assert separation(x + 8 * halves[:, None], halves) > 0.95


def test_examples_choose_the_grouping():
    table, first, second = crossed()
    for truth in (first, second):
        given = {str(row + 1): f"g{truth[row]}" for row in range(15)}
        assert nmi(truth, cc.cluster(table, examples={"mine": given}).labels) > 0.95


@settings(max_examples=15)
@given(
    st.dictionaries(st.integers(1, 40).map(str), st.sampled_from("xyz"), min_size=2, max_size=8),
    st.sampled_from([(), "mine=columns:a,b:3", "mine=other"]),
)
def test_examples_stay_where_they_were_put(examples, by):
    examples |= {"1": "x", "2": "y"}
    frame = cc.cluster(crossed(40)[0], by=by, examples={"mine": examples}).to_frame()
    assert frame.set_index("id")["cluster_mine"][list(examples)].to_dict() == examples


def test_a_correction_takes_its_like_along_and_leaves_the_rest():
    table, first, second = crossed()
    odd = np.flatnonzero((first == 0) & (second == 0))
    given = {str(np.flatnonzero((first == g) & (second == 1))[0] + 1): f"g{g}" for g in range(3)}
    given |= {str(row + 1): "odd" for row in odd[:3]}
    named = cc.cluster(table, by="x=columns:a,b", examples={"x": given}).to_frame()["cluster_x"]
    assert (named[first == 1] == "g1").all() and (named[first == 2] == "g2").all()
    assert (named[odd] == "odd").mean() > 0.8


@pytest.mark.parametrize("make", [np.asarray, pd.DataFrame])
def test_rows_and_vectors_take_the_same_alterations(make):
    x = np.random.default_rng(0).normal(size=(40, 3)) + 20 * (np.arange(40) % 2)[:, None]
    notes = cc.cluster(make(x), by="overall:2 keep:jitter@0.2").clustering.notes
    assert notes[0].startswith("Holds") and "40 of 40" in notes[0]
