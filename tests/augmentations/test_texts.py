import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering_core.augmentations.registry import AUGMENTATIONS
from clustering_core.augmentations.texts import augment_texts

NAMES = [name for name, entry in AUGMENTATIONS.items() if entry.kind == "texts"]
NUMBERS = " ".join(map(str, range(400)))


def changed(texts, **recipe):
    return augment_texts(texts, recipe, np.random.default_rng(0))


def test_case_and_punctuation_go():
    assert changed(["Late, AGAIN! ..."], lowercase=1, strip_punctuation=1) == ["late again"]


def test_dropping_keeps_half_of_the_words_in_order():
    kept = list(map(int, changed([NUMBERS], drop_words=1)[0].split()))
    assert kept == sorted(kept) and 170 < len(kept) < 230


def test_shuffling_keeps_the_words():
    shuffled = changed([NUMBERS], shuffle_words=1)[0]
    assert shuffled != NUMBERS and sorted(shuffled.split()) == sorted(NUMBERS.split())


def test_substitutes_come_from_the_other_texts():
    words = changed(["a " * 100, "b " * 100], substitute=1)[0].split()
    assert len(words) == 100 and set(words) == {"a", "b"}


def test_chinese_is_changed_by_character_and_gains_no_spaces():
    text = "包裹到得太晚盒子也坏了"
    shuffled = changed([text], shuffle_words=1)[0]
    assert shuffled != text and sorted(shuffled) == sorted(text)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.text(min_size=1).filter(str.strip), min_size=1, max_size=4),
    st.dictionaries(st.sampled_from(NAMES), st.floats(0, 1)),
)
def test_no_text_becomes_blank(texts, recipe):
    result = changed(texts, **recipe)
    assert len(result) == len(texts) and all(text.strip() for text in result)
