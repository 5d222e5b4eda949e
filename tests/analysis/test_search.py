import numpy as np
import pytest

from clustering_core.analysis.search import by_words, containing, more_like
from clustering_core.data.items import Vectors
from clustering_core.data.load import load
from clustering_core.errors import InputError

TEXTS = ["The puppy barked", "Shares fell (again)", "", "Bake the bread"]


def test_more_like_leaves_out_the_examples():
    space = np.array([[0], [1], [2], [10], [11]], np.float32)
    assert more_like(space, np.array([4]), 2).tolist() == [3, 2]
    assert more_like(space, np.array([0, 2]), 9).tolist() == [1, 3, 4]


def test_words_find_texts_by_meaning():
    assert by_words(load(TEXTS).items, "stock market", 1).tolist() == [1]


def test_numbers_cannot_be_searched_by_meaning():
    with pytest.raises(InputError, match="pictures and texts"):
        by_words(Vectors(np.eye(2)), "one", 1)


def test_literal_search_ignores_case_and_is_no_pattern():
    texts = load(TEXTS)
    assert containing(texts, "THE").tolist() == [0, 2]
    assert containing(texts, "(ag").tolist() == [1]
    assert containing(texts, ".*").tolist() == []
