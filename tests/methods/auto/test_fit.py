"""Arrays of known quality stand in for the pretrained networks: the choice is under test."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

from clustering_core.analysis.metrics import accuracy
from clustering_core.data.items import Images, Texts, Vectors
from clustering_core.encoding import features
from clustering_core.encoding.features import Features
from clustering_core.methods.auto import fit_auto
from clustering_core.methods.auto.pictures import without_haze
from clustering_core.methods.task import Task

TRUTH = np.arange(240) % 4


def signal(truth, strength, seed=0):
    noise = np.random.default_rng(seed).normal(size=(len(truth), 48))
    return (noise + strength * np.eye(48)[truth]).astype(np.float32)


def fit(items, k, **fields):
    own = Features(items)
    return fit_auto(Task(features=own, k=k, **{"basis": own.default, **fields}))


@pytest.fixture
def encode_as(monkeypatch):
    """Makes each named block show the truth with some strength; other blocks raise KeyError."""

    def install(images, truth, **strengths):
        rows = {key: row for row, key in enumerate(images.keys)}
        blocks = {name: signal(truth, s, len(name)) for name, s in strengths.items()}
        monkeypatch.setattr(
            features,
            "encode_pictures",
            lambda some, name, *_: blocks[name][[rows[key] for key in some.keys]],
        )

    return install


def noise_pictures(side):
    return Images.from_pixels(
        np.random.default_rng(0).integers(256, size=(240, side, side, 3), dtype=np.uint8)
    )


def test_handwriting_is_grouped_by_its_outlines(encode_as):
    digits = load_digits(n_class=5)
    images = Images.from_pixels((digits.images * 15).astype(np.uint8))
    encode_as(images, digits.target, objects=2, parts=2)
    found = fit(images, 5)
    assert found.basis == ("edges",)
    assert accuracy(digits.target, found.labels) > 0.9


@pytest.mark.parametrize(
    ("side", "objects", "parts", "basis"),
    [
        (80, 9, 9, ("objects",)),
        (80, 2, 0, ("objects",)),
        (80, 2, 9, ("objects", "parts")),
        (32, 9, 0, ("objects",)),
    ],
)
def test_only_the_first_model_runs_on_large_or_clear_pictures(
    encode_as, side, objects, parts, basis
):
    images = noise_pictures(side)
    encode_as(images, TRUTH, objects=objects, parts=parts)
    assert fit(images, 4).basis == basis


def test_tiny_pictures_with_blurred_groups_get_larger_models(encode_as):
    images = noise_pictures(32)
    encode_as(images, TRUTH, objects=3, parts=0, objects_large=9, captions=9)
    found = fit(images, 4)
    assert found.basis == ("objects_large", "captions")
    assert accuracy(TRUTH, found.labels) > 0.98


def test_the_basis_of_an_interest_is_kept(encode_as):
    images = noise_pictures(32)
    encode_as(images, TRUTH, parts=1)
    assert fit(images, 4, basis=("parts",)).basis == ("parts",)


def test_the_words_of_texts_sharpen_a_vague_meaning(monkeypatch):
    rng = np.random.default_rng(0)
    topics = [[f"{stem}{letter}" for letter in "abcdef"] for stem in ("lo", "mi", "nu", "pe")]
    texts = Texts(tuple(" ".join(rng.choice(topics[topic], 4)) for topic in TRUTH))
    meaning = signal(TRUTH, 1.5)
    monkeypatch.setattr(features, "encode_texts", lambda *_: meaning)
    assert accuracy(TRUTH, fit(Vectors(meaning), 4).labels) < 0.7
    assert accuracy(TRUTH, fit(texts, 4).labels) > 0.95


def test_texts_that_share_no_word_are_grouped_by_meaning(monkeypatch):
    monkeypatch.setattr(features, "encode_texts", lambda *_: signal(TRUTH, 12))
    texts = Texts(tuple("!" * (length + 1) for length in range(len(TRUTH))))
    assert accuracy(TRUTH, fit(texts, 4).labels) == 1


def test_haze_is_the_direction_that_every_group_shares():
    truth = np.arange(2000) % 8
    haze = np.random.default_rng(1).random((2000, 1)) ** 3
    x = signal(truth, 0) + 5 * (1 - haze / 2) * np.eye(48)[truth] + 12 * haze * np.eye(48)[20]
    x -= x.mean(axis=0)
    kept = without_haze(x, 8, 0).var(axis=0) / x.var(axis=0)
    assert kept[20] < 0.05
    assert kept[:8].min() > 0.8


def test_the_only_direction_that_parts_two_groups_is_not_haze():
    x = signal(TRUTH % 2, 9)
    x -= x.mean(axis=0)
    assert np.array_equal(without_haze(x, 2, 0), x)
