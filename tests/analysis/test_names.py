from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering_core.analysis import picture_words
from clustering_core.analysis.keywords import count_terms, keywords
from clustering_core.analysis.names import distinct_names, name_groups
from clustering_core.analysis.traits import traits
from clustering_core.data.items import Table, Texts, Vectors
from clustering_core.data.load import load
from clustering_core.encoding import hub
from clustering_core.encoding.models import CAPTIONS, COLOUR_BASIS
from tests.groupings import grouping

TEXTS = (
    "Hello, the invoice is wrong",
    "Hello, two invoices and one invoice refund",
    "Hello, my parcel is late",
    "Hello, the parcel is lost",
)


def test_keywords_are_common_inside_and_rare_outside():
    bills, post, empty = keywords(count_terms(TEXTS), np.array([0, 0, 1, 1]), 3)
    assert (bills["invoice"], post["parcel"], empty) == (1, 1, {})
    assert set(post) == {"parcel", "late", "lost"}
    assert post["late"] == pytest.approx(0.5)


def test_a_single_group_is_described_by_its_commonest_words():
    (words,) = keywords(count_terms(TEXTS), np.zeros(4, int), 1, most=3)
    assert words == {"hello": 1, "invoice": 0.5, "parcel": 0.5}


def test_chinese_is_split_into_words():
    terms = count_terms(["足球比赛开始", "足球很有趣", "股票又涨了", "股票的风险"])
    found = keywords(terms, np.array([0, 0, 1, 1]), 2)
    assert next(iter(found[1])) == "股票"


@pytest.mark.parametrize("texts", [("the", "and it"), ("12", "!"), ("same", "same")])
def test_texts_that_nothing_sets_apart_keep_their_numbers(texts):
    assert name_groups(Texts(texts), grouping([0, 1])) == ("Group 1", "Group 2")


def test_text_names_skip_plurals_and_leave_the_users_words_alone():
    names = name_groups(Texts(TEXTS), grouping([0, 0, 1, 1]))
    assert names == ("invoice, refund, wrong", "parcel, late, lost")
    own = grouping([0, 0, 1, 1], ["a", "b"], named=True)
    assert name_groups(Texts(TEXTS), own) == ("a", "b")


def test_tables_are_named_after_the_columns_that_differ():
    rng, labels = np.random.default_rng(0), np.arange(300) % 3
    frame = pd.DataFrame(
        {
            "noise": rng.normal(size=300),
            "constant": 1.0,
            "gaps": np.nan,
            "price": np.where(labels == 0, 9, 1) + rng.normal(size=300),
            "region": pd.Categorical(np.where(labels == 1, "north", rng.choice([*"abcd"], 300))),
            "day": pd.to_datetime(np.where(labels == 2, "2020-01-01", "2024-01-01")),
        }
    )
    found = traits(frame, labels, 3)
    assert [each[0].phrase for each in found] == ["high price", "region: north", "early day"]
    assert {trait.column for each in found for trait in each} == {"price", "region", "day"}
    assert name_groups(Table(frame), grouping(labels))[0] == "high price, late day"
    assert name_groups(Table(frame), grouping(labels * 0)) == ("Group 1",)


def test_vectors_have_nothing_to_be_named_after():
    assert name_groups(Vectors(np.eye(2)), grouping([0, 1])) == ("Group 1", "Group 2")


def test_namesakes_take_a_further_word_or_a_number():
    names = distinct_names([["apple", "red"], ["apple", "green"], ["pear"], ["pear"], []], usual=1)
    assert names == ("apple, red", "apple, green", "pear", "pear 2", "Group 5")


@given(st.lists(st.lists(st.sampled_from(["a", "b", "a 2", "Group 1"]), max_size=3), max_size=9))
def test_names_are_always_distinct(phrases):
    assert len(set(distinct_names(phrases, usual=2))) == len(phrases)


@pytest.fixture
def model():
    hub.model_folder(CAPTIONS.model)


def shapes_by(label):
    shapes = load("demo:shapes")
    classes, labels = np.unique(shapes.reference(label).astype(str), return_inverse=True)
    return shapes.items, grouping(labels), tuple(classes)


@pytest.mark.parametrize("label", ["label_colour", "label_shape"])
def test_pictures_are_named_after_what_they_were_grouped_by(model, label, monkeypatch):
    monkeypatch.setattr(picture_words, "LOOKED_AT", 0)  # The fewest that a group ever gets.
    images, clustering, classes = shapes_by(label)
    assert name_groups(images, clustering) == classes


def test_groups_by_colour_are_not_named_after_what_else_they_share(model):
    images, clustering, classes = shapes_by("label_shape")
    names = name_groups(images, replace(clustering, basis=COLOUR_BASIS))
    assert not set(names) & set(classes)


def test_poses_are_not_named_after_objects_or_colours(model):
    images, clustering, _ = shapes_by("label_pose")
    assert name_groups(images, clustering) == clustering.groups


def test_names_do_not_start_a_download(monkeypatch):
    monkeypatch.setattr(hub, "is_on_disk", lambda model: False)
    images, clustering, _ = shapes_by("label_colour")
    assert name_groups(images, clustering) == clustering.groups


def test_a_colour_that_a_few_pictures_share_by_luck_is_no_name():
    cosines = 0.1 + 0.05 * np.eye(2)[[0, 0, 0, 1, 1, 1, 1, 0]]
    assert picture_words.contrasted(cosines, [["red", "green"]], np.arange(8) // 4, 2) == [[], []]


def test_a_list_that_does_not_fit_the_pictures_is_ignored():
    # Both lists tell the groups apart, the second by more, but its cosines are far lower.
    cosines = np.array([[0.14, 0.10, 0.05, -0.05], [0.10, 0.14, -0.05, 0.05]])
    lists = [["red", "green"], ["sitting", "running"]]
    assert picture_words.contrasted(cosines, lists, np.array([0, 2]), 3) == [["red"], [], ["green"]]


def test_finer_subjects_are_offered_only_where_nearly_all_pictures_are_of_one_kind():
    assert "fig" in picture_words.finer_subjects(["apple", "pear", "grape", "ball"])
    assert "wolf" in picture_words.finer_subjects(["dog"] * 3)
    assert picture_words.finer_subjects(["apple", "pear", "dog", "ball"]) == []


@pytest.mark.parametrize(
    "file", sorted((picture_words.FOLDER / "kinds").iterdir()), ids=lambda f: f.stem
)
def test_every_kind_is_reached_from_its_everyday_subjects(file):
    words = file.read_text(encoding="utf-8").splitlines()
    everyday = (picture_words.FOLDER / "subjects.txt").read_text(encoding="utf-8").splitlines()
    seen = [word for word in words if word in everyday]
    assert len(seen) >= 5
    assert picture_words.finer_subjects(seen) == words
    assert len(set(words)) == len(words)
