from hypothesis import given
from hypothesis import strategies as st

from clustering_core.analysis.telling import telling_texts
from tests.groupings import grouping

WORDS = {"parcel": 1.0, "refund": 0.6}


def test_samples_use_the_keywords_and_do_not_repeat_each_other():
    texts = ["Look at this!", "Parcel lost", "Parcel lost", "A refund", "Parcel refund"]
    chosen = telling_texts(texts, grouping([0, 0, 0, 0, 1]), 0, WORDS, 2)
    assert [texts[row] for row in chosen] == ["Parcel lost", "A refund"]


def test_a_keyword_beyond_what_is_shown_does_not_count():
    texts = ["So " * 100 + "parcel", "A refund"]
    assert telling_texts(texts, grouping([0, 0]), 0, WORDS, 1).tolist() == [1]


@given(
    st.lists(
        st.tuples(st.sampled_from(["parcel", "refund", "", "名"]), st.integers(0, 1)), min_size=1
    ),
    st.integers(0, 5),
)
def test_samples_are_different_members_and_as_many_as_there_can_be(items, count):
    texts, labels = zip(*items, strict=True)
    chosen = telling_texts(texts, grouping(labels, "AB"), 0, WORDS, count).tolist()
    assert len(set(chosen)) == len(chosen) == min(count, labels.count(0))
    assert all(labels[row] == 0 for row in chosen)
