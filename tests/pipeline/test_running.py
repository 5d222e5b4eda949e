import numpy as np
import pandas as pd
import pytest
from PIL import Image

import clustering_core as cc
from clustering_core import pipeline
from clustering_core.clustering import ASIDE
from clustering_core.interests.syntax import make_request
from clustering_core.pipeline import running
from clustering_core.progress import Progress

TEXT_INTERESTS = ["topic", "sentiment", "style", "language", "w=cats,no cats", "other"]
PICTURE_INTERESTS = [
    "color",
    "shape",
    "pose",
    "texture",
    "lighting",
    "background",
    "w=red,blue",
    "other",
]


def run(collection, **asked):
    return list(pipeline.run(collection, make_request(**asked)))


def check_sound(clusterings, values):
    """Finite, with every item in a group, and equal items in one group and on one spot."""
    first = [values.index(value) for value in values]
    for one in clusterings:
        assert np.isfinite(one.space).all() and len(one.space) == len(values)
        assert ((one.confidence >= 0) & (one.confidence <= 1)).all()
        assert one.sizes.sum() == len(values)
        assert (one.labels == one.labels[first]).all() and (one.space == one.space[first]).all()


@pytest.mark.parametrize(
    "texts",
    [["cats"], ["cats", "dogs"], ["the", "of the", "👍"], ["same"] * 30, ["a cat", "a dog"] * 20],
)
def test_degenerate_texts(texts):
    collection = cc.load(texts)
    check_sound(run(collection) + run(collection, by=TEXT_INTERESTS, discover=1), texts)


@pytest.mark.parametrize(
    "colours", ["red", "red blue", "red blue green", "red " * 26, "red blue " * 13]
)
def test_degenerate_pictures(tmp_path, colours):
    for at, colour in enumerate(colours.split()):
        Image.new("RGB", (9, 7), colour).save(tmp_path / f"{at:02}.png")
    collection = cc.load(tmp_path)
    check_sound(
        run(collection) + run(collection, by=PICTURE_INTERESTS, discover=1), colours.split()
    )


@pytest.mark.parametrize(
    "values", [[1.5], [1.5, 2.5], [1.5, 2.5, 9.5], [2.5] * 30, [1.5, 2.5] * 20]
)
def test_degenerate_tables(values):
    collection = cc.load(pd.DataFrame({"a": values, "b": 0.5}))
    by = ["columns:a", "flat=columns:b", "ignore:a", "other"]
    check_sound(run(collection) + run(collection, by=by, discover=1), values)


def test_too_few_distinct_items_are_reported():
    (one,) = run(cc.load(pd.DataFrame({"a": [1.5, 2.5] * 5})), k=3)
    assert one.notes == ("The items differ enough for only 2 groups.",)


@pytest.mark.parametrize("asked", [{"k": 4}, {"by": ["columns:hue,proline:3", "other:3"]}])
def test_neither_row_order_nor_reference_labels_change_the_groups(asked):
    table = cc.load("demo:wine").rows
    order = np.random.default_rng(0).permutation(len(table))
    shuffled = table.iloc[order].assign(label_cultivar="unknown")
    for a, b in zip(run(cc.load(table), **asked), run(cc.load(shuffled), **asked), strict=True):
        assert (a.labels[order] == b.labels).all()


def test_a_long_wait_is_bridged_by_a_first_look(monkeypatch):
    monkeypatch.setattr(running, "encoding_seconds", lambda *_: 20)
    tickets, request = cc.load("demo:tickets"), make_request(k=5)
    first, last = pipeline.run(tickets, request, provisional=True)
    assert first.provisional and (first.labels != ASIDE).sum() == 60
    assert not last.provisional and (last.labels == run(tickets, k=5)[0].labels).all()


def test_cached_features_shorten_the_expected_wait(home):
    texts, request = cc.load([f"Note {n}: " + "so on " * 30 for n in range(50)]), make_request(k=2)
    before = pipeline.expected(texts, request).seconds
    run(texts, k=2)
    assert pipeline.expected(texts, request).seconds < before


def test_regrouping_keeps_items_aside():
    (wine,) = run(cc.load("demo:wine"), k=3)
    wine.labels[:5] = ASIDE
    again = pipeline.regroup(wine, 4)
    assert (again.labels[:5] == ASIDE).all() and np.count_nonzero(again.sizes) == 4


def test_learning_from_a_moved_item_moves_its_near_copies():
    rng = np.random.default_rng(0)
    clumps = np.repeat([[0, 0], [4, 0], [20, 0]], [60, 8, 60], axis=0)
    collection = cc.load(clumps + 0.3 * rng.normal(size=clumps.shape))
    (fitted,) = run(collection, k=2)
    before = fitted.labels.copy()
    fitted.labels[60] = before[-1]
    learnt = pipeline.learn(collection, fitted, {60: before[-1]}).labels
    assert (learnt[60:] == before[-1]).all() and (learnt[:60] == before[0]).all()


def test_the_default_method_reports_a_falling_loss():
    class Curve(Progress):
        def __init__(self):
            self.values = []

        def loss(self, curve, step, terms):
            self.values += terms.values()

    request = make_request("columns:hue,proline,ash:9")
    list(pipeline.run(cc.load("demo:wine"), request, curve := Curve()))
    assert curve.values == sorted(curve.values, reverse=True) and curve.values[0] > curve.values[-1]


def test_examples_are_not_expected_to_train_a_network():
    digits, examples = cc.load("demo:digits"), {"kind": {"1": "a", "2": "b"}}
    deep = make_request(examples=examples, method="icbpc", depth="full")
    assert pipeline.expected(digits, deep) == pipeline.expected(
        digits, make_request(examples=examples)
    )
