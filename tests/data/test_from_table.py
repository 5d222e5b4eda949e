import numpy as np
import pandas as pd
import pytest

from clustering_core.data.load import load
from clustering_core.data.source import NO_TEXT
from clustering_core.errors import InputError

N = 20


@pytest.fixture
def customers():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "customerId": rng.integers(0, 5, N),
            "number": range(1, N + 1),
            "code": [f"{7 * i:03}" for i in range(N)],
            "name": [f"Customer with number {i}" for i in range(N)],
            "paid": rng.permutation(1000)[:N],
            "city": ["Oslo", "Rome", "", "Oslo "] * 5,
            "joined": pd.date_range("2024-01-01", periods=N),
            "constant": 1,
            "nothing": "",
            "label_kind": ["a", "b"] * 10,
        }
    )


def test_mixed_table_is_typed_without_labels_and_identifiers(customers):
    loaded = load(customers)
    frame = loaded.items.frame
    kinds = {name: dtype.kind for name, dtype in frame.dtypes.items()}
    assert kinds == {"paid": "f", "city": "O", "joined": "M", "constant": "f"}
    assert frame["city"].value_counts().to_dict() == {"Oslo": 10, "Rome": 5}
    assert loaded.remarks == (
        'Left out the identifier columns "customerId", "number", "code" and "name".',
        'Left out the empty column "nothing".',
    )
    assert list(loaded.column("code")[:2]) == ["000", "007"]
    assert loaded.date_columns == ("joined",)
    assert loaded.text_candidates == ("name", "city")


def test_the_user_can_mark_ignore_and_keep_columns(customers):
    loaded = load(customers, label_columns=["city"], ignore=["joined"], keep=["number"])
    assert list(loaded.items.frame) == ["number", "paid", "constant"]
    assert loaded.label_columns == ("city", "label_kind")
    assert list(loaded.reference("city")[:4]) == ["Oslo", "Rome", None, "Oslo"]


@pytest.mark.parametrize("name", ["label_kind", "Label kind", "label"])
def test_labels_change_no_item(customers, name):
    without = customers.drop(columns="label_kind")
    labelled = load(without.assign(**{name: range(N)}))
    assert labelled.label_columns == (name,)
    assert labelled.items.keys == load(without).items.keys


@pytest.mark.parametrize(
    "words", ["the parcel number {} came far too late", "第{}个快递来得太晚了我很不满意"]
)
def test_prose_is_found_and_can_be_declined(customers, words):
    table = customers.assign(said=[words.format(i) for i in range(N)])
    assert load(table).text_column == "said"
    assert load(table, text_column="name").items.texts[0] == "Customer with number 0"
    assert load(table, text_column=NO_TEXT).kind == "table"


def test_occasional_comments_do_not_make_a_table_into_texts(customers):
    comments = [f"called us about order {i} and asked for more" * (i < 3) for i in range(N)]
    assert load(customers.assign(comment=comments)).kind == "table"


def test_odd_texts_stay_texts(write):
    loaded = load(write("text,label_a\nNA,x\n,y\n007,z\n🙂,x\n the\u00a0end ,y\n"))
    assert loaded.items.texts == ("NA", "007", "🙂", "the end")
    assert loaded.ids == ["1", "3", "4", "5"]
    assert list(loaded.reference("label_a")) == ["x", "z", "x", "y"]
    assert loaded.rows.loc["5", "text"] == " the\u00a0end "


def test_lines_keep_their_numbers(write):
    loaded = load(write('one, "1"\r\n\r\ntwo\fstill two\n\n', "lines.txt"))
    assert dict(zip(loaded.ids, loaded.items.texts, strict=True)) == {
        "1": 'one, "1"',
        "3": "two\fstill two",
    }


def test_one_column_shows_the_decimal_mark_of_another(write):
    loaded = load(write("price;visits\n2,5;1.692\n3,25;2.400\n"))
    assert loaded.items.frame.to_dict("list") == {"price": [2.5, 3.25], "visits": [1692, 2400]}
    assert list(loaded.typed("visits")) == [1692, 2400]


def test_an_unclear_date_beside_texts_does_not_stop_the_load(write):
    loaded = load(write("text,day\nhello,01/02/2024\n"))
    assert loaded.date_columns == ()
    assert "day-first option" in loaded.remarks[0]


def test_total_and_valueless_rows_are_left_out(write):
    loaded = load(write("shop,a,label_x\nnorth,1,p\n,NA,q\nsouth,2,r\nTotal,3,\n"))
    assert list(loaded.items.frame["a"]) == [1, 2]
    assert loaded.notes == {"2": "The row has no values.", "4": "The row is a total of the others."}


def test_new_rows_are_read_like_the_old_ones(customers):
    old = load(customers)
    new = customers.iloc[:1, ::-1].assign(city="7", paid="", extra="some more words to read here")
    both = old.items.joined(load(new, like=old).items).frame
    assert list(both.dtypes.astype(str)) == list(old.items.frame.dtypes.astype(str))
    assert both["city"].iloc[-1] == "7"
    assert np.isnan(both["paid"].iloc[-1])
    with pytest.raises(InputError, match='no column "city"'):
        load(new.drop(columns="city"), like=old)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pd.DataFrame({"label_a": [1]}), "no column to group by"),
        (pd.DataFrame({"id": [1, 2], "x": [None, None]}), "no text column"),
        ([], "holds no items"),
        (["", None], "the text is blank"),
        ({"a": 1}, "Give a path"),
        ("no such file.csv", "There is no file or folder"),
    ],
)
def test_nothing_to_group_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        load(data)


@pytest.mark.parametrize(
    ("header", "texts"), [("review", ("🙂", "🎉🎉")), ("text", ("a, b", "c, d", "e, f"))]
)
def test_a_single_column_of_odd_texts(write, header, texts):
    assert load(write("\n".join([header, *texts]))).items.texts == texts


@pytest.mark.parametrize("tab", ["tab", "\\t", "\t"])
def test_excels_unicode_text_names_the_option_that_reads_it(tmp_path, tab):
    path = tmp_path / "sheet.txt"
    path.write_text("size\tcity\n1.5\tOslo\n2.5\tRome\n", "utf-16")
    assert 'delimiter option to "tab"' in load(path).remarks[0]
    assert load(path, delimiter=tab).rows.to_numpy().tolist() == [["1.5", "Oslo"], ["2.5", "Rome"]]
