import csv
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from clustering_core.data.load import load
from clustering_core.errors import InputError
from clustering_core.presentation.exports import result_frame, table_bytes
from tests.groupings import grouping

CELLS = ["007", "=1+1", "@SUM(A1)", "-2+3", "-1.5", "+49 30 1234", "NA", "日本\n語"]


@pytest.fixture
def collection():
    frame = pd.DataFrame({"text": ["one", "", "three", "four"], "id": [*"abcd"], "note": "kept"})
    return load(frame, text_column="text")


def test_every_input_row_keeps_its_place(collection):
    frame = result_frame(collection, [grouping([1, 0, -1], ["x", "y"])])
    frame = frame.fillna({"cluster": "", "note": ""})
    assert list(frame) == ["id", "text", "input_id", "input_note", "cluster", "confidence", "note"]
    assert frame["id"].tolist() == ["1", "2", "3", "4"]
    assert frame["input_id"].tolist() == [*"abcd"]
    assert frame["cluster"].tolist() == ["y", "", "x", ""]
    assert frame["note"].tolist() == ["", collection.notes["2"], "", "Set aside in cluster."]


def test_named_clusterings_get_their_own_columns_and_strangers_a_note():
    flagged = grouping([0, 0], name="mood", record={"fits_none": np.array([False, True])})
    frame = result_frame(load(["one", "two"]), [grouping([0, 1], name="1"), flagged])
    added = ["cluster_1", "confidence_1", "cluster_mood", "confidence_mood", "note"]
    assert list(frame)[-5:] == added
    assert frame["note"].fillna("").tolist() == ["", "Fits no group of cluster_mood."]


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".TSV", "\t")])
def test_text_files_disarm_formulas_and_change_nothing_else(suffix, separator):
    data = table_bytes(pd.DataFrame({"=head": CELLS, "number": -1.0}), suffix)
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator))
    assert [row[0] for row in rows] == ["'=head", "007", "'=1+1", "'@SUM(A1)", "'-2+3", *CELLS[4:]]
    assert rows[1][1] == "-1.0"


def test_a_workbook_holds_text_as_text():
    frame = pd.DataFrame({"=head": [*CELLS, "{=1}"], "number": [0.5, *[np.nan] * 8]})
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(frame, ".xlsx"))).active
    assert [cell.value for cell in sheet["A"]] == ["=head", *CELLS, "{=1}"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert (sheet["B2"].value, sheet["B3"].value) == (0.5, None)


def test_parquet_and_json_lines_give_back_every_cell():
    frame = pd.DataFrame({"cell": CELLS})
    assert pd.read_parquet(io.BytesIO(table_bytes(frame, ".parquet"))).equals(frame)
    assert [json.loads(line)["cell"] for line in table_bytes(frame, ".jsonl").splitlines()] == CELLS


def test_what_a_format_cannot_hold_is_refused():
    with pytest.raises(InputError, match="too long for an Excel cell"):
        table_bytes(pd.DataFrame({"book": ["x" * 40_000]}), ".xlsx")
    with pytest.raises(InputError, match="must end in"):
        table_bytes(pd.DataFrame(), ".doc")
