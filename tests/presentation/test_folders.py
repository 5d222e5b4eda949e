import io
import zipfile
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from clustering_core.data.file_names import safe_name
from clustering_core.data.load import load
from clustering_core.errors import InputError
from clustering_core.presentation.folders import write_sorted_zip
from tests.groupings import grouping


def sorted_zip(collection, *clusterings):
    file = io.BytesIO()
    write_sorted_zip(collection, clusterings, file)
    return zipfile.ZipFile(file)


def test_namesakes_all_survive_unchanged(tmp_path):
    paths = [tmp_path / name for name in ("a/x.png", "b/X.png", "c/x.png", "d/x.png", "e/x.png")]
    for shade, path in enumerate(paths):
        path.parent.mkdir()
        Image.new("L", (8, 8), 40 * shade).save(path)
    archive = sorted_zip(load(tmp_path), grouping([0, 0, 1, 2, -1], ["../x", "..:X", "nul"]))
    names = ["_x/x.png", "_x/X (2).png", "_X (2)/x.png", "_nul/x.png", "Set aside/x.png"]
    assert archive.namelist() == names
    assert [archive.read(name) for name in names] == [path.read_bytes() for path in paths]


def test_pictures_without_a_file_get_an_ending():
    digits = load("demo:digits")
    assert sorted_zip(digits, grouping([0] * len(digits))).namelist()[0] == "Group 1/1.png"


def test_each_of_several_groupings_gets_a_folder_even_if_they_share_a_title(tmp_path):
    for shade, name in enumerate("ab"):
        Image.new("L", (8, 8), 40 * shade).save(tmp_path / f"{name}.png")
    first, second = grouping([0, 1], "xy", title="A/B"), grouping([0, -1], "z", title="A/B")
    assert sorted_zip(load(tmp_path), first, second).namelist() == [
        "By A_B/x/a.png",
        "By A_B/y/b.png",
        "By A_B (2)/z/a.png",
        "By A_B (2)/Set aside/b.png",
    ]


def test_only_pictures_are_sorted():
    with pytest.raises(InputError, match="Only pictures"):
        sorted_zip(load(["a text"]), grouping([0]))


@given(st.text() | st.text("./\\: aC", max_size=6))
def test_any_name_becomes_one_plain_part_of_a_path(name):
    safe = safe_name(name)
    assert PureWindowsPath("root", safe).parts == ("root", safe)
    assert safe.strip(". ") == safe
    assert len(safe.encode()) < 128
