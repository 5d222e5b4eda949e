import errno
import os

import numpy as np
import pytest

from clustering_core.errors import InputError
from clustering_core.workspace import shelf
from clustering_core.workspace.files import remove_abandoned, write_whole
from clustering_core.workspace.shelf import Shelf


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "out.csv", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="disk is full"):
        write_whole(tmp_path / "out.csv", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out.csv", b"old")]


def test_only_old_half_written_copies_are_swept(tmp_path):
    for name in (".old.partial", ".new.partial", "whole"):
        (tmp_path / "inputs" / name / "inside").mkdir(parents=True)
    for name in (".old.partial", "whole"):
        os.utime(tmp_path / "inputs" / name, (0, 0))
    remove_abandoned(tmp_path)
    assert sorted(path.name for path in (tmp_path / "inputs").iterdir()) == [
        ".new.partial",
        "whole",
    ]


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
