import io

import pandas as pd
import pytest
from PIL import Image

import clustering_core as cc
from clustering_core.api.fitting import read_request
from clustering_core.interests.example_table import with_matched_examples


def matched(collection, text):
    table = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    request = with_matched_examples(read_request(examples=table), collection)
    return {interest.name: interest.examples for interest in request.by}


@pytest.fixture(scope="module")
def wine():
    return cc.load("demo:wine")


@pytest.fixture
def photos(tmp_path):
    for number, name in enumerate(["trip/sea/a.png", "trip/sea/b.png", "trip/Bé/a.png"]):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (8, 8), (number, 0, 0)).save(tmp_path / "in" / name)
    return cc.load(tmp_path / "in")


@pytest.mark.parametrize(
    "text",
    [
        "id,kind\n1.0,Red\n2.0,Red\n9.0,white\n",
        "ID,kind\n1,Red\n2,red \n9,white\n",
        ",id,kind\n0,1,Red\n1,2,Red\n2,9,white\n",
        "id,alcohol,kind\n1,14.23,Red\n2,13.2,Red\n9,14.83,white\n",
    ],
)
def test_each_way_of_saving_gives_the_same_examples(wine, text):
    assert matched(wine, text) == {"kind": {"1": "Red", "2": "Red", "9": "white"}}


@pytest.mark.parametrize("save", ["to_csv", "to_excel"])
def test_a_saved_index_is_no_grouping(tmp_path, save):
    path = tmp_path / {"to_csv": "e.csv", "to_excel": "e.xlsx"}[save]
    getattr(pd.DataFrame({"id": [1, 9], "kind": ["a", "b"]}), save)(path)
    (only,) = read_request(examples=path).by
    assert (only.name, only.examples) == ("kind", {"1": "a", "9": "b"})


def test_numbers_beside_gaps_keep_their_spelling():
    table = pd.DataFrame({"id": [1.0, 2.0, None], "kind": [1, 2, None]})
    assert read_request(examples=table).by[0].examples == {"1": "1", "2": "2"}


def test_files_are_found_by_the_end_of_their_path(photos):
    found = matched(photos, "file,kind\nSEA\\A.PNG,x\nb.png,y\nBe\u0301/a.png,z\n")
    assert found == {"kind": {"trip/sea/a.png": "x", "trip/sea/b.png": "y", "trip/Bé/a.png": "z"}}


def test_a_name_that_fits_two_files_is_refused(photos):
    with pytest.raises(cc.InputError, match=r'name "a\.png"'):
        cc.cluster(photos, examples={"kind": {"a.png": "x", "b.png": "y"}})


def test_contradictions_and_missing_ids_are_named(wine):
    with pytest.raises(cc.InputError, match='put "1" into two groups'):
        matched(wine, "id,kind\n1,a\n1.0,b\n")
    with pytest.raises(cc.InputError, match='"b" in the column "kind" has no id'):
        matched(wine, "id,kind\n1,a\n,b\n")


def test_rows_of_an_exported_table_give_only_its_clusterings(wine):
    rows = cc.cluster(wine, k=3).to_frame().iloc[::20]
    again = cc.cluster(wine, examples=rows).to_frame()
    assert list(again.columns) == list(rows.columns)
    assert again["cluster"][rows.index].tolist() == rows["cluster"].tolist()


def test_an_input_column_alone_is_meant_as_examples(wine):
    assert matched(wine, "id,alcohol\n1,14.23\n2,13.2\n") == {
        "alcohol": {"1": "14.23", "2": "13.2"}
    }
