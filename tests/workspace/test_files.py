import errno
import os
from pathlib import Path

import numpy as np
import pytest

from clustering_core.errors import InputError
from clustering_core.workspace import shelf
from clustering_core.workspace.files import write_whole
from clustering_core.workspace.shelf import Shelf


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "out.csv", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="disk is full"):
        write_whole(tmp_path / "out.csv", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out.csv", b"old")]


def test_only_old_files_without_an_owner_are_swept(store, finished_run):
    run = finished_run()
    kept = set(store.root.glob("*/*"))
    strays = ["inputs/.half.partial", "inputs/deleted", "runs/deleted", f"runs/{run}/.x.partial"]
    for name in strays:
        (store.root / name / "inside").mkdir(parents=True)
    for path in store.root.rglob("*"):
        os.utime(path, (0, 0))
    (new := store.root / "inputs" / "new").mkdir()
    store.sweep()
    assert set(store.root.glob("*/*")) == kept | {new}
    assert not list(store.root.rglob("*.partial"))
    assert store.results.get(run, "").sizes.tolist() == [12, 10, 8]


def test_files_that_windows_will_not_replace_while_they_are_open(tmp_path, monkeypatch):
    def denied(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    points = np.eye(2)
    Shelf(tmp_path).put_map("key", "tsne", points)
    monkeypatch.setattr(Path, "replace", denied)
    Shelf(tmp_path).put_map("key", "tsne", points)
    with pytest.raises(PermissionError):
        Shelf(tmp_path).put_map("key", "umap", points)
    with pytest.raises(InputError, match=r"out\.csv cannot be written: close any program"):
        write_whole(tmp_path / "out.csv", b"new")
    assert [path.name for path in tmp_path.iterdir()] == ["key.tsne.npy"]


def test_a_damaged_map_or_list_of_names_counts_as_missing(tmp_path):
    (tmp_path / "key.tsne.npy").write_bytes(b"\x93NUMPY")
    (tmp_path / "key.names.json").write_bytes(b'["cut sh')
    assert (Shelf(tmp_path).map("key", "tsne"), Shelf(tmp_path).names("key")) == (None, None)


@pytest.mark.parametrize("mapped_bytes", [0, 10**6])
def test_arrays_of_any_layout_come_back_equal_and_read_only(tmp_path, monkeypatch, mapped_bytes):
    monkeypatch.setattr(shelf, "MAPPED_BYTES", mapped_bytes)
    grid = np.arange(6, dtype=np.float32).reshape(2, 3)
    arrays = [grid, grid.T, grid.reshape(3, 2), grid[:, ::2], grid > 2, grid[:, :0], np.array(7)]
    for array in arrays:
        stored = Shelf(tmp_path).get(Shelf(tmp_path).put(array))
        np.testing.assert_array_equal(stored, array, strict=True)
        assert not stored.flags.writeable
    with pytest.raises(TypeError):
        Shelf(tmp_path).put(np.array([{}]))
