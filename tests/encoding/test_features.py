import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sentence_transformers import SentenceTransformer

from clustering_core.data.items import Images, Texts, Vectors
from clustering_core.data.load import load
from clustering_core.encoding import hub, sentences
from clustering_core.encoding.features import MOST_COPIED_VECTORS, Features
from clustering_core.encoding.languages import needs_multilingual
from clustering_core.encoding.models import ENGLISH, MINILM
from clustering_core.encoding.tabular import encode_table
from clustering_core.encoding.tokens import tokenize
from clustering_core.progress import SILENT


def meaning(*texts):
    return Features(Texts(texts)).block("meaning")


def test_texts_of_mixed_lengths_match_sentence_transformers():
    texts = [
        "Hi",
        "The parcel came two weeks late and the box was torn. " * 8,
        "My card was refused.",
    ]
    expected = SentenceTransformer(str(hub.model_folder(MINILM)), device="cpu").encode(texts)
    assert (meaning(*texts) * expected).sum(axis=1).min() > 0.995


def test_texts_keep_their_rows_across_lots(monkeypatch):
    texts = Texts(tuple(f"{count} late {'parcels ' * (count % 7)}" for count in range(30)))
    whole = sentences.encode_texts(texts, ENGLISH, SILENT)
    monkeypatch.setattr(sentences, "USUAL_CHARACTERS", 0.1)
    # Altered texts have cache entries of their own, so these are computed again.
    in_lots = sentences.encode_texts(texts, ENGLISH, SILENT, originals=texts)
    assert (whole @ in_lots.T).argmax(axis=1).tolist() == list(range(30))


@given(st.lists(st.integers(1, 270), min_size=1, max_size=40))
def test_the_padding_of_a_text_does_not_depend_on_the_others(lengths):
    def padded(some):
        batches = sentences._batched([[7] * length for length in some])[1]
        return sorted((int(row.sum()), len(row)) for _, mask in batches for row in mask)

    assert padded(lengths) == sorted(padded([length])[0] for length in lengths)


def test_the_end_of_a_long_text_counts():
    start = "The committee met to discuss the budget. " * 60
    cats, rockets, cat = meaning(
        start + "Cats purr. " * 200, start + "Rockets fly. " * 200, "A cat"
    )
    assert cats @ cat > rockets @ cat + 0.15


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("The café was closed, so we went to die Kneipe in the old town.", False),
        ("cheap flights los angeles las vegas", False),
        ("Das Paket ist nicht angekommen.", True),
        ("Je ne trouve pas la facture.", True),
        ("Посылка не пришла", True),
        ("包裹还没有到", True),
    ],
)
def test_other_languages_get_the_multilingual_encoder(text, foreign):
    assert needs_multilingual([text] * 3) == foreign


def test_chinese_is_segmented():
    assert tokenize("北京大学的Students 👍") == ["北京大学", "的", "students", "👍"]


def test_a_view_that_changes_nothing_lands_on_its_item():
    features, rows = Features(load("demo:shapes").items.take(range(6))), np.array([4, 1])
    blocks = ["colors", "edges"]
    np.testing.assert_allclose(
        features.view(blocks, {}, rows), features.get(blocks)[rows], atol=1e-5
    )


def test_every_column_weighs_the_same_and_a_gap_is_neutral():
    frame = pd.DataFrame(
        {
            "grams": [1000.0, 3000.0, np.nan, 2000.0],
            "kind": pd.Categorical(["a", "b", "c", None]),
            "day": pd.to_datetime(["2025-01-01", "2025-01-03", "2025-01-02", None]),
            "constant": 0.1,
        }
    )
    x, sources = encode_table(frame)
    squares = pd.Series((x**2).sum(axis=0)).groupby(sources).sum()
    assert squares.to_dict() == pytest.approx({"grams": 3, "kind": 3, "day": 3, "constant": 0})
    assert not x[3].any()


@given(st.lists(st.floats(-1e30, 1e30) | st.just(np.nan), min_size=1, max_size=8))
def test_any_numbers_encode_to_finite_values(values):
    assert np.isfinite(encode_table(pd.DataFrame({"x": values}))[0]).all()


def test_all_descriptors_share_one_decoding(monkeypatch):
    opened, open_picture = [], Images.open
    monkeypatch.setattr(Images, "open", lambda *a: opened.append(a[1]) or open_picture(*a))
    features = Features(Images.from_pixels(np.zeros((3, 8, 8, 3), np.uint8)))
    features.get(["colors", "edges"])
    features.get(["light"])
    assert sorted(opened) == [0, 1, 2]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e25, 0), (1e-6, 0), (1, 1e4)])
def test_very_many_vectors_are_copied_only_to_mend_their_scale(scale, shift):
    values = np.random.default_rng(0).random((MOST_COPIED_VECTORS + 1, 2), "f4") * scale + shift
    x = Features(Vectors(values)).get(["vectors"])
    if (scale, shift) == (1, 0):
        assert x is values
    else:
        assert np.square(x).sum(axis=1).mean() == pytest.approx(1, abs=0.01)
