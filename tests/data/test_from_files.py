import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from clustering_core.data import picture_checks
from clustering_core.data.load import load
from clustering_core.data.wording import numbered_repeats
from clustering_core.errors import InputError

RED, BLUE = (255, 0, 0), (0, 0, 255)


def colours(collection):
    return [collection.items.open(i, 4).getpixel((0, 0)) for i in range(len(collection))]


def test_bad_files_keep_their_row_and_shift_nothing(packed, png):
    files = {
        "a.png": png(RED),
        "b.png": png()[:50],
        "c.png": b"",
        "d.JPG": png(BLUE),
        "e.mov": b"x",
    }
    loaded = load(packed(files))
    assert list(loaded.rows.index) == list(files)
    assert loaded.ids == ["a.png", "d.JPG"]
    assert colours(loaded) == [RED, BLUE]
    assert loaded.items.read_bytes(1) == png(BLUE)
    assert loaded.notes == {
        "b.png": "The picture is damaged or cut short.",
        "c.png": "The file is empty.",
        "e.mov": "This is not a picture in a known format.",
    }


def test_companions_are_not_items_and_folders_are_labels(packed, png):
    hidden = ["__MACOSX/all/._1.png", "all/.DS_Store", "all/猫/Thumbs.db", "all/.thumbs/1.png"]
    files = {"all/猫/1.png": png(), "all/dog/1.png": png(), "all/dog/x/y/2.png": png()}
    loaded = load(packed(files | dict.fromkeys(hidden, png())))
    assert list(loaded.rows.index) == sorted(files)
    assert loaded.label_columns == ("label_folder",)
    assert list(loaded.reference("label_folder")) == ["dog", "dog", "猫"]
    assert len(set(loaded.items.keys)) == 1


@pytest.mark.parametrize(
    "spelling", ["images/{}.png", "{}.png", "{}", ".\\images\\{}.PNG", "C:\\me\\images\\{}.png"]
)
def test_labels_follow_the_file_name_not_the_order(zipped, png, spelling):
    rows = [("c", "x", "007"), ("gone", "z", "1"), ("a", "y", "1.50")]
    listed = "".join(f"{spelling.format(name)};{kind};{code}\n" for name, kind, code in rows)
    files = {f"set/images/{name}.png": png() for name in "abc"}
    loaded = load(zipped(files | {"set/labels.csv": "file;label_kind;code\n" + listed}))
    assert list(loaded.reference("label_kind")) == ["y", None, "x"]
    assert list(loaded.column("code")) == ["1.50", "", "007"]
    assert "gone" in loaded.remarks[0]
    assert "no row for 1 file" in loaded.remarks[1]


def test_a_name_that_fits_two_files_labels_neither(zipped, png):
    labels = "file,label_kind\n1.png,x\nb/2.png,y\n"
    files = {"a/1.png": png(), "b/1.png": png(), "b/2.png": png(), "labels.csv": labels}
    assert list(load(zipped(files)).reference("label_kind")) == [None, None, "y"]


def test_each_folder_may_have_its_own_labels(packed, png):
    files = {f"{folder}/1.png": png() for folder in "ab"}
    files |= {f"{folder}/labels.csv": f"file,label_kind\n1.png,{folder}!\n" for folder in "ab"}
    assert list(load(packed(files)).reference("label_kind")) == ["a!", "b!"]


def test_member_names_cannot_lead_out_of_a_folder(zipped, png, tmp_path):
    names = ["../../up.png", "/root.png", "C:\\win\\a.png", "up.png"]
    loaded = load(zipped(dict.fromkeys(names, png())))
    assert loaded.ids == ["root.png", "up.png", "up.png (2)", "win/a.png"]
    assert [path.name for path in tmp_path.iterdir()] == ["input.zip"]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("café.png", "cafe\u0301.png".encode()),
        ("Größe/Äpfel.png", "Größe/Äpfel.png".encode("cp850")),
        ("水果/红色的苹果.png", "水果/红色的苹果.png".encode("gbk")),
        ("фрукты/яблоко.png", "фрукты/яблоко.png".encode("cp866")),
    ],
)
def test_names_without_the_utf8_flag(zipped, png, name, written):
    path = zipped({"x" * len(written): png()})
    path.write_bytes(path.read_bytes().replace(b"x" * len(written), written))
    assert load(path).ids == [name]


def test_a_member_with_a_wrong_checksum_is_left_out(zipped, png):
    path = zipped({"a.png": png(RED), "b.png": png(BLUE)})
    path.write_bytes(path.read_bytes().replace(png(RED), png(RED)[:-1] + b"!"))
    assert load(path).notes == {"a.png": "The file is damaged inside the ZIP."}


def test_text_files(packed):
    german = "Müller aus Köln zahlt für die Größe"
    files = {"a/1.txt": "one\r\ntwo\n", "a/2.txt": " ", "b/3.txt": german.encode("cp1252")}
    loaded = load(packed(files | {"b/4.txt": "四".encode("utf-16"), "b/5.pdf": b"%PDF"}))
    assert loaded.items.texts == ("one\ntwo", german, "四")
    assert list(loaded.notes) == ["b/5.pdf", "a/2.txt"]
    assert list(loaded.reference("label_folder")) == ["a", "b", "b"]
    assert "set the encoding option" in loaded.remarks[0]


def test_files_without_an_ending_are_known_by_their_content(zipped, png):
    assert load(zipped({"1": png(), "2": png()})).kind == "images"
    assert load(zipped({"1": "some words", "2": "more words"})).kind == "texts"


def test_one_table_in_a_folder_is_that_table(packed):
    loaded = load(packed({"in/t.csv": "text\nhello there\n", "README.txt": "x", "notes.txt": "y"}))
    assert loaded.items.texts == ("hello there",)
    assert loaded.remarks == ('Did not read "README.txt" and "notes.txt".',)


def test_a_single_picture(write, png):
    assert colours(load(write(png(BLUE), "only.PNG"))) == [BLUE]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "holds no files"),
        ({".DS_Store": b"x"}, "holds no files"),
        ({"a.jpg": b"junk", "b.jpg": b"junk"}, "Nothing in input.* can be used: this is not a pic"),
        ({"a.csv": "x\n1", "b.csv": "x\n2"}, "load one at a time"),
        ({"a.txt": "x", "b.txt": "y", "labels.csv": "a,b\nc,d"}, 'needs a column "file"'),
    ],
)
def test_unusable_folders_name_the_cause(packed, files, cause):
    with pytest.raises(InputError, match=cause):
        load(packed(files))


def test_unusable_archives_name_the_cause(zipped, write, png):
    whole = zipped({"a.png": png()}).read_bytes()
    locked = bytearray(whole)
    locked[whole.index(zipfile.stringCentralDir) + 8] |= 1
    with pytest.raises(InputError, match="cut short"):
        load(write(whole[:-30], "cut.zip"))
    with pytest.raises(InputError, match="password"):
        load(write(bytes(locked), "locked.zip"))
    with pytest.raises(InputError, match="another ZIP"):
        load(zipped({"inner.zip": whole}))


def test_threads_can_share_one_archive(zipped, png):
    images = load(zipped({f"{i:03}.png": png((i, 0, 0)) for i in range(200)})).items
    with ThreadPoolExecutor(8) as pool:
        reds = list(pool.map(lambda i: images.open(i, 4).getpixel((0, 0))[0], range(200)))
    assert reds == list(range(200))


def test_a_large_picture_is_checked_once_until_forgotten(zipped, monkeypatch, home):
    data = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (600, 600), np.uint8)).save(
        data, "PNG"
    )
    path = zipped({"good.png": data.getvalue(), "cut.png": data.getvalue()[:-9000]})
    first = load(path)
    assert load(path).ids == first.ids == ["good.png"]

    decoded = []
    monkeypatch.setattr(picture_checks, "decode_picture", lambda data, side: decoded.append(data))
    load(zipped({"good.png": data.getvalue()}))
    assert decoded == []
    picture_checks.forget_checks(first.items.keys)
    assert not any(path.is_file() for path in home.rglob("*"))


@given(st.lists(st.sampled_from(["a", "b", "a (2)", "a (3)", "a (2) (2)"])))
def test_distinct_names_keep_each_first_one(names):
    result = numbered_repeats(names)
    assert len(set(result)) == len(names)
    assert all(result[names.index(name)] == name for name in names)
