"""One run's files. Arrays are named by their content, so what edits leave alone is stored once."""

import hashlib
import io
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering_core.arrays import Floats
from clustering_core.errors import InputError
from clustering_core.workspace.files import write_whole

GONE = "This run's results are no longer in the workspace."


class Shelf:
    """Arrays come back read-only, because readers share them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, array: NDArray[Any]) -> str:
        """Store an array and return its key."""
        content = _npy(array)
        key = hashlib.sha256(content).hexdigest()[:24]
        if not (self._folder / f"{key}.npy").exists():
            self._write(f"{key}.npy", content)
        return key

    def get(self, key: str) -> NDArray[Any]:
        """The array that `put` stored."""
        try:
            return _read(self._folder / f"{key}.npy")
        except (FileNotFoundError, ValueError, EOFError) as error:
            raise InputError(GONE) from error

    def put_map(self, space: str, projection: str, points: Floats) -> None:
        """Store the (items, 2) map of the space with this key."""
        self._write(f"{space}.{projection}.npy", _npy(points))

    def map(self, space: str, projection: str) -> Floats | None:
        """The stored map; None where it is missing or damaged, so that it is made again."""
        try:
            return self.get(f"{space}.{projection}")
        except InputError:
            return None

    def put_names(self, labels: str, names: tuple[str, ...]) -> None:
        """Store the automatic names of the groups in the labels with this key."""
        self._write(f"{labels}.names.json", json.dumps(names).encode())

    def names(self, labels: str) -> list[str] | None:
        """The stored names; None where they are missing or damaged."""
        try:
            return json.loads((self._folder / f"{labels}.names.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def _write(self, name: str, content: bytes | memoryview) -> None:
        try:
            write_whole(self._folder / name, content)
        except FileNotFoundError as error:
            raise InputError(GONE) from error


def _npy(array: NDArray[Any]) -> memoryview:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getbuffer()


@lru_cache(maxsize=64)
def _read(path: Path) -> NDArray[Any]:
    array = np.load(path, allow_pickle=False)
    array.flags.writeable = False
    return array
