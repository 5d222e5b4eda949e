import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from clustering_core.data import from_files
from clustering_core.data.file_names import safe_name, safe_path
from clustering_core.data.load import load
from clustering_core.data.picture_checks import check_picture
from clustering_core.encoding import cache
from clustering_core.errors import InputError
from clustering_core.request import Request
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.store import Store

TABLE = b"height,weight,team\n1.5,50,a\n1.9,90,b\n1.6,55,a\n1.8,85,b\n"


def upload(name, content=TABLE):
    return name, io.BytesIO(content)


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (24, 24), colour).save(file, "png")
    return file.getvalue()


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    for name in ("warm/red", "warm/orange", "cold/blue"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.png").write_bytes(picture(Path(name).name))
    (folder / "cold" / "broken.png").write_bytes(b"not a picture")
    return folder


def test_a_collection_outlives_its_original(store, photos):
    info = store.collections.add(str(photos))
    shutil.rmtree(photos)
    collection = Store().collections.open(info.id)
    assert collection.ids == ["cold/blue.png", "warm/orange.png", "warm/red.png"]
    assert list(collection.notes) == ["cold/broken.png"]
    assert collection.items.open(2, 8).getpixel((0, 0)) == (255, 0, 0)
    assert (collection.name, collection.source.location) == ("photos", str(photos))


def test_the_same_content_is_stored_once(store, tmp_path):
    (tmp_path / "other name.csv").write_bytes(TABLE)
    first = store.collections.add_uploads([upload("people.csv")])
    second = store.collections.add(str(tmp_path / "other name.csv"))
    assert first.id == second.id
    assert files_in(store.root / "inputs") == ["people.csv"]
    changed = store.collections.add_uploads([upload("people.csv", TABLE + b"2.0,99,b\n")])
    assert [info.items for info in store.collections.all()] == [5, 4]
    assert changed.id != first.id


def test_uploads_stay_inside_the_workspace_and_namesakes_both_survive(store, tmp_path):
    names = ["../../escape.png", "/rooted.png", "C:\\x\\same.png", "C:\\x\\same.png"]
    colours = ["red", "green", "blue", "white"]
    info = store.collections.add_uploads(map(upload, names, map(picture, colours)))
    expected = ["C_/x/same (2).png", "C_/x/same.png", "escape.png", "rooted.png"]
    assert Store().collections.open(info.id).ids == expected
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


@given(
    st.text()
    | st.lists(st.sampled_from(["..", "/", "\\", "nul", ".", " ", "é" * 150])).map("".join)
)
def test_any_name_becomes_a_legal_path_below_the_folder(name):
    path = safe_path(name)
    assert path.parts
    assert not path.anchor
    for part in (*path.parts, safe_name(name)):
        assert part == part.rstrip(". ") != "" and not set(part) & set('<>:"/\\|?*')
        assert part != "nul" and len(part.encode()) <= 255


def test_a_refused_upload_leaves_nothing_behind(store):
    with pytest.raises(InputError, match=r"broken\.zip is damaged"):
        store.collections.add_uploads([upload("broken.zip", b"PK")])
    assert list((store.root / "inputs").iterdir()) == []
    assert store.collections.all() == []


def test_new_reading_options_leave_earlier_runs_their_reading(store):
    first = store.collections.add_uploads([upload("people.csv")])
    run = store.runs.create(Plan(collection=first.id, request=Request()))
    second = store.collections.reread(first.id, label_columns=["team"])
    fresh = Store()
    assert [info.id for info in fresh.collections.all()] == [second.id]
    assert list(fresh.collections.open(second.id).items.frame) == ["height", "weight"]
    assert [(r.id, r.collection) for r in fresh.runs.all(second.id)] == [(run, first.id)]
    assert "team" in fresh.collections.open(first.id).items.frame


def test_new_items_keep_the_column_types_of_the_collection_they_join(store):
    known = store.collections.add_uploads([upload("a.csv", b"x,code\n1,a\n2,7\n3,a\n4,b\n5,b\n")])
    new = store.collections.add_uploads([upload("b.csv", b"x,code\n1,7\n2,8\n")], like=known.id)
    assert Store().collections.open(new.id).items.frame["code"].dtype == "category"


def test_deleting_removes_copies_features_and_runs_but_nothing_else(store, photos):
    kept = store.collections.add_uploads([upload("people.csv")])
    info = store.collections.add(str(photos))
    run = store.runs.create(Plan(collection=info.id, request=Request()))
    store.results.shelf(run).put(np.ones(3))
    keys = store.collections.open(info.id).items.keys
    cache.write(keys, {"an encoder": np.ones((3, 5000))})
    key, before = keys[0].encode(), store.size()
    assert key in everything_in(store.root)

    store.delete_collection(info.id)

    assert [each.id for each in store.collections.all()] == [kept.id]
    assert store.runs.all() == []
    assert files_in(store.root / "inputs") + files_in(store.root / "runs") == ["people.csv"]
    assert key not in everything_in(store.root)
    assert store.size() < before
    assert len(files_in(photos)) == 4
    with pytest.raises(InputError, match="no longer in the workspace"):
        store.collections.open(info.id)


def test_stored_pictures_open_without_being_read_again(store, photos, monkeypatch):
    info = store.collections.add(str(photos))
    keys, read = load(photos).items.keys, []
    monkeypatch.setattr(
        from_files, "check_picture", lambda file: read.append(file.name) or check_picture(file)
    )
    assert Store().collections.open(info.id).items.keys == keys
    assert read == ["cold/broken.png"]

    next(store.root.glob("inputs/*.json")).write_text("[cut short")
    assert Store().collections.open(info.id).items.keys == keys


def test_a_stored_picture_that_was_cut_short_is_noticed(store, photos):
    info = store.collections.add(str(photos))
    next(store.root.glob("inputs/**/red.png")).write_bytes(b"")
    with pytest.raises(InputError, match="has changed"):
        Store().collections.open(info.id)


def test_a_damaged_copy_is_mended_as_its_message_says(store):
    info = store.collections.add_uploads([upload("people.csv", TABLE)])
    next(store.root.glob("inputs/*/people.csv")).write_bytes(TABLE.removesuffix(b"1.8,85,b\n"))
    with pytest.raises(InputError, match="delete it and add it again"):
        Store().collections.open(info.id)
    Store().delete_collection(info.id)
    store.collections.add_uploads([upload("people.csv", TABLE)])
    assert len(Store().collections.open(info.id)) == 4
