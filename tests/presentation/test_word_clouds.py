import numpy as np
import pytest
from matplotlib.ft2font import FT2Font

from clustering_core.presentation.fonts import font_for
from clustering_core.presentation.word_clouds import word_cloud

BLUE = "#3d7eea"


def ink(weights):
    return np.asarray(word_cloud(weights, BLUE))[..., 3] > 0


@pytest.mark.parametrize("word", ["word", "слово", "λέξη", "كلمة", "足球", "サッカー"])
def test_each_script_is_drawn_with_a_font_that_has_it(word):
    font = FT2Font(font_for(word).fname)
    assert all(font.get_char_index(ord(character)) for character in word)
    # Boxes in place of letters would look the same in either order.
    assert not np.array_equal(ink({word: 1}), ink({word[::-1]: 1}))


def test_scripts_mix_in_one_cloud():
    assert ink({"word": 1, "足球": 1, "كلمة": 1}).sum() > ink({"word": 1, "足球": 1}).sum()


def test_heavier_words_are_larger():
    assert ink({"one": 1, "two": 0.9}).sum() > 1.2 * ink({"one": 1, "two": 0.01}).sum()


def test_a_long_word_shrinks_to_fit():
    columns = ink({"w" * 30: 1}).any(axis=0)
    assert columns.any() and not columns[0] and not columns[-1]


@pytest.mark.parametrize("weights", [{}, {"\U0010fffd": 1}])
def test_nothing_to_draw_gives_no_cloud(weights):
    assert word_cloud(weights, BLUE) is None
