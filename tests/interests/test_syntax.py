import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering_core.errors import InputError
from clustering_core.interests.syntax import format_interest, make_request, parse_interest
from clustering_core.request import Interest

WORDS = st.text(st.characters(exclude_categories=["C", "Zl", "Zp"]), min_size=1, max_size=8)
WORDS = st.lists(WORDS.map(str.strip).filter(bool), min_size=2, max_size=4).map(tuple)
COUNTS = st.none() | st.integers(1, 99)
RECIPES = st.none() | st.dictionaries(st.sampled_from(["hue", "flip"]), st.floats(0, 1))
NAMES = st.just("my view")
INTERESTS = (
    st.builds(Interest, name=NAMES, kind=st.just("words"), words=WORDS, k=st.none())
    | st.builds(Interest, name=NAMES, kind=st.just("columns"), words=WORDS, k=COUNTS)
    | st.builds(Interest, name=NAMES, kind=st.just("shape"), k=COUNTS, keep=RECIPES, change=RECIPES)
)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("color", {"name": "color", "kind": "color"}),
        (" Colour : 4 ", {"name": "colour", "kind": "color", "k": 4}),
        ("color=red, green,", {"name": "color", "kind": "words", "words": ("red", "green")}),
        ("look=color,shape", {"name": "look", "kind": "words", "words": ("color", "shape")}),
        ("主题=体育，股票", {"name": "主题", "kind": "words", "words": ("体育", "股票")}),
        ('at="9:30",10:15', {"name": "at", "kind": "words", "words": ("9:30", "10:15")}),
        ("ignore:batch", {"name": "ignore", "kind": "ignore", "words": ("batch",)}),
        ("s=columns:a,b:3", {"name": "s", "kind": "columns", "words": ("a", "b"), "k": 3}),
        (
            "mine=custom:2 keep:hue@0.5,flip",
            {"name": "mine", "kind": "custom", "k": 2, "keep": {"hue": 0.5, "flip": 1}},
        ),
    ],
)
def test_spellings(text, fields):
    assert parse_interest(text) == Interest(**fields)


@given(INTERESTS)
def test_a_formatted_interest_reads_back(interest):
    assert parse_interest(format_interest(interest)) == interest


@given(st.text(max_size=20))
def test_any_text_is_an_interest_or_a_sentence(text):
    try:
        assert parse_interest(text).name
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("by", "cause"),
    [
        ("flavour", "no interest"),
        ("color:many", "whole number"),
        (["pose", "pose"], "Two groupings"),
        ("mood=angry,happy:3", 'leave ":3" out'),
        ([3], "no interest"),
    ],
)
def test_mistakes_are_named(by, cause):
    with pytest.raises(InputError, match=cause):
        make_request(by)


def test_examples_correct_their_interest_or_make_a_new_one():
    table = pd.DataFrame(
        {"id": ["1", "2"], "colour": ["red", ""], "cluster_size": ["big", "small"]}
    )
    colour, size = make_request(["color:3"], table).by
    assert (colour.kind, colour.examples) == ("color", {"1": "red"})
    assert (size.name, size.kind, size.examples) == ("size", "examples", {"1": "big", "2": "small"})


def test_others_are_numbered():
    assert [i.name for i in make_request(["other", "other:3"]).by] == ["other", "other2"]


def test_a_count_is_no_part_of_the_last_word():
    assert parse_interest("mood=angry,happy:2").words == ("angry", "happy")
    assert parse_interest("ratio=16:9,4:3").words == ("16:9", "4:3")


def test_settings_as_a_script_gives_them():
    assert make_request(None, method="TCSS") == make_request(method="tcss")
    with pytest.raises(InputError, match="no setting n_clusters: use by, discover, method, k"):
        make_request(n_clusters=3)
    with pytest.raises(InputError, match="need their grouping's name"):
        make_request(examples={"1": "red"})


def test_something_different_comes_after_the_examples_that_it_must_differ_from():
    request = make_request(["color", "other", "shape"], {"mine": {"1": "a", "2": "b"}})
    assert [interest.name for interest in request.by] == ["color", "mine", "other", "shape"]
