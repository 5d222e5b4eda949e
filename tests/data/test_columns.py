import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering_core.data.columns import is_gap, read_column
from clustering_core.data.source import Source
from clustering_core.errors import InputError


def read(cells, name="x", kind=None, **options):
    return read_column(pd.Series(cells, dtype="str", name=name), Source(**options), kind)


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-2"],
        ["1,234.5", "(2)"],
        ["1.234,5", "2-"],
        ["1\u202f234,5", "−2"],
        ["1'234.50", " -2 "],
        ["$1,234.50", "-$2.00"],
        ["1234,50 €", "-2 €"],
        ["1.2345E+03", "-2e0"],
        ["123450%", "-200 %"],
        ["１２３４.５", "-２"],
    ],
)
def test_spellings_of_numbers(cells):
    assert list(read(cells).values) == [1234.5, -2]


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_any_amounts_in_any_convention(cents, marks):
    cells = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    assert list(read(cells).values) == [cent / 100 for cent in cents]


@pytest.mark.parametrize("mark", ["", " ", "NA", "n/a", "#DIV/0!", "null", "?", "-", "None"])
def test_marks_for_a_missing_number(mark):
    column = read(["1", mark, "3"])
    np.testing.assert_array_equal(column.values, [1, np.nan, 3])
    assert column.misfits == ()


def test_a_few_words_or_infinities_do_not_turn_numbers_into_categories():
    column = read([*"123456789", "about 5", "inf"])
    assert column.values.sum() == 45
    assert column.misfits == ("about 5", "inf")


@pytest.mark.parametrize(
    ("cells", "gaps"),
    [
        (["EU", "NA", ""], [False, False, True]),
        (["+", "-", "?"], [False, False, True]),
        (["red", "NA", "-", "None"], [False, True, True, False]),
    ],
)
def test_a_mark_among_its_like_is_an_answer(cells, gaps):
    assert list(is_gap(pd.Series(cells))) == gaps


@pytest.mark.parametrize("cell", ["1,234", "1.234"])
def test_an_unclear_decimal_mark_is_asked_for(cell):
    with pytest.raises(InputError, match=f'"{cell}" in the column "x".*decimal option'):
        read(["999", cell])
    assert list(read(["999", cell], decimal=cell[1]).values) == [999, 1.234]
    assert list(read(["999", cell], decimal=",."[cell[1] == ","]).values) == [999, 1234]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-03-25"],
        ["2024/2/1", "2024-03-25T02:00:00+02:00"],
        ["01/02/2024", "25/03/2024"],
        ["2/1/24 12:00 AM", "3/25/24 12:00 AM"],
        ["1.2.2024", "25.03.2024 00:00"],
        ["1 Feb 2024", "March 25, 2024"],
        ["01-Feb-24", "Mon, 25 Mar 2024 00:00:00 GMT"],
        ["2024年2月1日", "2024年3月25日"],
    ],
)
def test_spellings_of_dates(cells):
    assert list(read(cells).values) == [pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 3, 25)]


@pytest.mark.parametrize("kind", [None, "M"])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", ["20240201", "", "20240325"]),
        ("Order date", ["45323", "NA", "45376.0"]),
        ("created_utc", ["1706745600", "", "1711324800"]),
        ("updatedAt", ["1706745600000", "", "1711324800000"]),
    ],
)
def test_dates_that_are_written_as_numbers(name, cells, kind):
    expected = [pd.Timestamp(2024, 2, 1), pd.NaT, pd.Timestamp(2024, 3, 25)]
    assert list(read(cells, name, kind).values) == expected


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("salary", ["45323", "45376"]),
        ("candidate", ["45323", "45376"]),
        ("population", ["20240201", "20241399"]),
        ("date", ["2023", "2024"]),
    ],
)
def test_other_numbers_stay_numbers(name, cells):
    assert list(read(cells, name).values) == list(map(float, cells))


def test_an_unclear_order_of_day_and_month_is_asked_for():
    cells = ["03/03/2024", "01/02/2024"]
    with pytest.raises(InputError, match=r'"01/02/2024".*day-first option'):
        read(cells)
    assert list(read(cells, day_first=True).values.dt.month) == [3, 2]
    assert list(read(cells, day_first=False).values.dt.month) == [3, 1]


@pytest.mark.parametrize(
    "cells", [["1.2.3", "1.10.2"], ["10.0.0.1", "10.0.0.2"], ["18-25", "26-35"], ["May 12", "A1"]]
)
def test_other_things_with_digits_are_categories(cells):
    assert list(read(cells).values) == cells


def test_an_accent_is_the_same_however_it_is_stored():
    assert list(read(["Genève", " Gene\u0300ve"]).values) == ["Genève"] * 2


def test_many_infinities_are_gaps_among_numbers():
    np.testing.assert_array_equal(read(["inf", "-Infinity", "2"]).values, [np.nan, np.nan, 2])
