"""One run's files. Arrays are named by their content, so what edits leave alone is stored once."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.lib.format import header_data_from_array_1_0, write_array_header_1_0
from numpy.typing import NDArray

from clustering_core.arrays import Floats
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress
from clustering_core.workspace.files import replacing

if TYPE_CHECKING:
    from clustering_core.analysis.survey import Survey

GONE = "This run's results are no longer in the workspace."
MAPPED_BYTES = 8_000_000
"""Larger arrays are mapped into memory instead of being kept there."""


class Shelf:
    """Arrays come back read-only, because readers share them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, array: NDArray[Any]) -> str:
        """Store an array and return its key."""
        array = np.asarray(array, order="C")
        digest = hashlib.sha256(f"{array.dtype.str} {array.shape}".encode())
        digest.update(_bytes_of(array))
        key = digest.hexdigest()[:24]
        if not (self._folder / f"{key}.npy").exists():
            self._write_array(key, array)
        return key

    def get(self, key: str) -> NDArray[Any]:
        """The array that `put` stored."""
        path = self._folder / f"{key}.npy"
        try:
            if path.stat().st_size > MAPPED_BYTES:
                return np.asarray(np.load(path, mmap_mode="r"))
            return _read(path)
        except (FileNotFoundError, ValueError, EOFError) as error:
            raise InputError(GONE) from error

    def put_map(self, space: str, projection: str, points: Floats) -> None:
        """Store the (items, 2) map of the space with this key."""
        self._write_array(f"{space}.{projection}", points)

    def map(self, space: str, projection: str) -> Floats | None:
        """The stored map; None where it is missing or damaged, so that it is made again."""
        try:
            return self.get(f"{space}.{projection}")
        except InputError:
            return None

    def survey(self, space: str, progress: Progress = SILENT) -> "Survey":
        """The survey of the space with this key. The first to ask for it makes and stores it."""
        from clustering_core.analysis.survey import Survey, surveyed

        with suppress(InputError):
            return Survey(*(self.get(f"{space}.{field}") for field in Survey._fields))
        survey = surveyed(self.get(space), progress)
        for field, array in survey._asdict().items():
            self._write_array(f"{space}.{field}", array)
        return survey

    def put_names(self, labels: str, names: tuple[str, ...]) -> None:
        """Store the automatic names of the groups in the labels with this key."""
        with self._replacing(f"{labels}.names.json") as file:
            file.write(json.dumps(names).encode())

    def names(self, labels: str) -> list[str] | None:
        """The stored names; None where they are missing or damaged."""
        try:
            return json.loads((self._folder / f"{labels}.names.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def _write_array(self, key: str, array: NDArray[Any]) -> None:
        # np.save would report a full disk without its error code.
        array = np.asarray(array, order="C")
        with self._replacing(f"{key}.npy") as file:
            write_array_header_1_0(file, header_data_from_array_1_0(array))
            file.write(_bytes_of(array))

    @contextmanager
    def _replacing(self, name: str) -> Iterator[BinaryIO]:
        try:
            with replacing(self._folder / name) as file:
                yield file
        except FileNotFoundError as error:
            raise InputError(GONE) from error
        except PermissionError:
            # Another process has made the same file, and Windows replaces none that is being read.
            if not (self._folder / name).exists():
                raise


def _bytes_of(array: NDArray[Any]) -> memoryview:
    """Without a copy. Raises for an array of objects, which only a pickle could hold."""
    return array.reshape(-1).view(np.uint8).data


@lru_cache(maxsize=64)
def _read(path: Path) -> NDArray[Any]:
    array = np.load(path, allow_pickle=False)
    array.flags.writeable = False
    return array
