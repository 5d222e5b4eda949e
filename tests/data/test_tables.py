import csv
import datetime
import io
import json
from pathlib import Path

import chardet
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering_core.data.decoding import decode_text
from clustering_core.data.files import File
from clustering_core.data.load import load
from clustering_core.data.source import Source
from clustering_core.data.tables import read_sheet, read_table
from clustering_core.errors import InputError

CLEAN = 'code,city,size\n007,Genève,1.50\n008,"São\nPaulo",NA\n009,"Köln, Süd",3\n'
CELLS = {
    "code": ["007", "008", "009"],
    "city": ["Genève", "São\nPaulo", "Köln, Süd"],
    "size": ["1.50", "NA", "3"],
}


def rewritten(delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return path


SPELLINGS = {
    "clean": CLEAN,
    "semicolons": rewritten(";"),
    "tabs": rewritten("\t"),
    "declared": "sep=|\r\n" + rewritten("|"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": rewritten("\t").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "title": "Sales report\n\n" + CLEAN,
    "padded title": "Sales report,,\n,,\n" + CLEAN,
    "metadata": "Exported,today\n" + CLEAN,
    "empty rows": CLEAN.replace("008", "\n,,\n008") + "\n\n",
    "repeated header": CLEAN.replace("009", "code,city,size\n009"),
    "padded header": CLEAN.replace("code,city", " code , city"),
    "trailing delimiters": rewritten(";").replace("\r\n", ";\r\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_cells_as_typed(write, spelling):
    assert read_table(write(SPELLINGS[spelling])).to_dict("list") == CELLS


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(*[st.text(st.sampled_from('ab 0.,;|\t"\r\né猫'), max_size=8)] * 2), min_size=1
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_cells_survive_a_round_trip(rows, delimiter, encoding, quoting):
    rows = [[f"n{i}", *row] for i, row in enumerate(rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([["x", "y", "z"], *rows])
    data = text.getvalue().encode(encoding)
    sheet = read_sheet(File("t.csv", len(data), lambda: data), Source())
    assert list(sheet.rows.columns) == ["x", "y", "z"]
    assert sheet.rows.to_numpy().tolist() == rows


@settings(max_examples=150)
@given(
    st.binary(max_size=60) | st.text('a1,;"\n {}:', max_size=40).map(str.encode),
    st.sampled_from([".csv", ".jsonl", ".xlsx", ".xls", ".parquet", ".txt", ".npy", ".zip"]),
)
def test_any_bytes_load_or_get_one_sentence(tmp_path_factory, data, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes(data)
    try:
        loaded = load(path)
    except InputError as error:
        assert str(error).endswith(".") and "\n" not in str(error)
    else:
        assert len(loaded) + len(loaded.notes) == len(loaded.rows)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Très bien, ça coûte 5 € – “merci”", "cp1252"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy", "cp1250"),
        ("Доставка была очень быстрой", "cp1251"),
        ("快递很快，质量很好，非常满意", "gbk"),
        ("配達がとても早かったです", "cp932"),
    ],
)
def test_one_line_in_a_windows_encoding_among_many_plain_ones(write, text, encoding):
    loaded = load(write(("text\n" + "plain words\n" * 30_000 + text).encode(encoding)))
    assert loaded.items.texts[-1] == text
    assert "set the encoding option" in loaded.remarks[0]


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")))
def test_any_utf8_is_read_as_that_and_is_no_guess(text):
    assert decode_text(text.encode(), None, "It") == (text, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_decides(encoding):
    text = "city\tsize\r\nOslo\t1\r\nÜrümqi\t2\r\nGießen\t3\r\n"
    assert decode_text(f"\ufeff{text}".encode(encoding), None, "It") == (text, None)


def test_an_accent_beyond_what_chardet_reads_of_a_line():
    text = "plain " * chardet.DEFAULT_MAX_BYTES + "café"
    assert decode_text(text.encode(), None, "It").text.endswith("café")


def test_options_settle_what_cannot_be_known(write):
    path = write("ünë:x\nà:y\n".encode("cp850"), "export.txt")
    table = read_table(path, encoding="cp850", delimiter=":", header_row=0)
    assert table.to_dict("list") == {"column 1": ["ünë", "à"], "column 2": ["x", "y"]}


def test_repeated_and_missing_names(write):
    assert list(read_table(write(",a,a\n0,1,2\n")).columns) == ["column 1", "a", "a (2)"]
    assert list(read_table(write(",text\n0,a\n1,b\n")).columns) == ["column 1", "text"]


def test_a_first_row_of_measurements_is_data_but_one_of_years_is_not(write):
    assert read_table(write("5.1,3.5,a\n4.9,3.0,b\n")).shape == (2, 3)
    assert list(read_table(write("land,2019,2020\na,1,2\n")).columns) == ["land", "2019", "2020"]


def test_a_header_that_may_be_data_is_remarked_on(write):
    assert "header-row" in load(write("good,happy\nbad,sad\nfine,happy\n")).remarks[0]


def test_a_single_column_keeps_its_commas_and_blank_cells(write):
    loaded = load(write("My export\n\ntext\nwell, well\n\nfine\none, two, three\n\n"))
    assert loaded.items.texts == ("well, well", "fine", "one, two, three")
    assert loaded.notes == {"2": "The text is blank."}
    assert list(load(write("size\n1,5\n2,25\n3,5\n")).typed("size")) == [1.5, 2.25, 3.5]


def test_broken_rows_do_not_touch_their_neighbours(write):
    loaded = load(write('text,label_a\n"never closed,x\nshort\ntoo,many,cells\n"fine, too",y\n'))
    assert loaded.items.texts == ('"never closed', "short", "fine, too")
    assert list(loaded.reference("label_a")) == ["x", None, "y"]
    assert loaded.notes == {"3": "The row has more cells than the header."}


def test_workbook_cells_read_as_they_show(tmp_path):
    rows = [["Title"], [], ["code", "n", "day"], ["007", 3, datetime.date(2024, 2, 1)], ["x", 1.5]]
    table = read_table(workbook(tmp_path / "t.xlsx", data=rows))
    assert table.to_numpy().tolist() == [["007", "3", "2024-02-01"], ["x", "1.5", ""]]


def test_a_workbook_of_excel_97():
    table = read_table(Path(__file__).with_name("excel_97.xls"))
    assert table.to_numpy().tolist() == [["007", "3", "2024-02-01"], ["Köln 猫", "1.5", ""]]


def test_sheets(tmp_path):
    data = [["a", "b"], *[[i, 2] for i in range(30)]]
    path = workbook(tmp_path / "t.xlsx", notes=[["Read me"]], data=data, empty=[])
    assert 'Read the sheet "data"' in load(path).remarks[0]
    path = workbook(tmp_path / "t.xlsx", north=data, south=data[:9])
    with pytest.raises(InputError, match=r'"north" and "south"; set the sheet option'):
        load(path)
    assert len(load(path, sheet="south")) == 8


def test_json_lines(write):
    records = [{"text": "a\u2028b", "n": 10**18 + 1}, {"text": 5, "tags": ["é", 1], "ok": True}]
    lines = [json.dumps(records[0], ensure_ascii=False), "{broken", json.dumps(records[1])]
    loaded = load(write("\n".join(lines), "t.jsonl"))
    assert loaded.items.texts == ("a\u2028b", "5")
    assert loaded.notes == {"2": "The line is not a JSON object."}
    assert list(loaded.column("n")) == ["1000000000000000001", ""]
    assert list(loaded.rows.loc["3", ["tags", "ok"]]) == ['["é", 1]', "true"]


def test_parquet(tmp_path):
    frame = pd.DataFrame(
        {
            "n": pd.array([2**60 + 1, None], "Int64"),
            "x": pd.array([0.1, None], "float32"),
            "day": pd.to_datetime(["2024-02-01", None]),
            "kind": pd.Categorical(["a", None]),
        }
    )
    frame.to_parquet(tmp_path / "t.parquet")
    cells = read_table(tmp_path / "t.parquet").to_numpy().tolist()
    assert cells == [[str(2**60 + 1), "0.1", "2024-02-01", "a"], [""] * 4]


@pytest.mark.parametrize(
    ("content", "name", "options", "cause"),
    [
        ("", "t.csv", {}, "is empty"),
        ("a,b\n", "t.csv", {}, "header but no rows"),
        ("a,b\n1,2", "t.csv", {"encoding": "nope"}, "no encoding called"),
        ("a,b\n1,é", "t.csv", {"encoding": "ascii"}, "not in the encoding ascii"),
        ("a,b\n1,2", "t.csv", {"header_row": 9}, "no row 9"),
        ("a,b\n1,2", "t.csv", {"decimal": "x"}, "option decimal"),
        ("a,b\n1,2", "t.csv", {"text_column": "c"}, 'no column "c"; the columns are "a" and "b"'),
        ("a,b\n1,2", "t.xlsx", {}, "damaged"),
        ("a,b\n1,2", "t.parquet", {}, "not a Parquet file"),
        ("[1]", "t.jsonl", {}, "one JSON object on each line"),
        ("x", "t.pkl", {}, "not a kind of file that can be read"),
    ],
)
def test_bad_files_name_the_cause(write, content, name, options, cause):
    with pytest.raises(InputError, match=cause):
        load(write(content, name), **options)
