"""NumPy arrays as collections: of vectors, or of pictures."""

import io

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clustering_core.data import limits
from clustering_core.data.collection import Collection, find_label_columns, numbered, usable_rows
from clustering_core.data.files import File
from clustering_core.data.items import Images, Vectors
from clustering_core.data.source import Source
from clustering_core.errors import InputError


def read_array(file: File) -> NDArray:
    """Map a .npy file into memory. One that holds Python objects is refused, never unpickled."""
    try:
        if file.path:
            return np.lib.format.open_memmap(file.path, mode="r")
        return np.lib.format.read_array(io.BytesIO(file.read(limits.TABLE_FILE, file.name)))
    except InputError:
        raise
    except Exception:  # A damaged header fails in Python's own parser, in many ways.
        raise InputError(f"{file.name} is damaged or not a plain NumPy array of numbers.") from None


def array_collection(name: str, array: NDArray, source: Source) -> Collection:
    """Vectors from (items, width); pictures from 8-bit (items, height, width) or (..., 3)."""
    if array.dtype.kind not in "fiub":
        raise InputError(f"{name} holds values of type {array.dtype}, not real numbers.")
    if array.size == 0 or array.ndim == 0:
        raise InputError(f"{name} holds no items.")
    limits.ITEMS.check(len(array), name)
    rows = pd.DataFrame(index=numbered(len(array)))
    find_label_columns(rows, source)
    if array.dtype == np.uint8 and array.ndim > 2 and array.shape[3:] in ((), (3,)):
        return pixel_collection(name, array, {}, source)
    if array.ndim > 2:
        raise InputError(f"{name} has the shape {array.shape}, but vectors need one row each.")
    limits.COLUMNS.check(array.size // len(array), name)
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.asarray(array.reshape(len(array), -1), np.float32)
        # A row's sum is finite only if all of it is, and BLAS reads the file at the disk's speed.
        unfit = ~np.isfinite(values @ np.ones(values.shape[1], np.float32))
    notes = dict.fromkeys(rows.index[unfit], "The vector has a missing or infinite value.")
    used = usable_rows(name, rows.index, notes)
    return Collection(name, source, rows, notes, Vectors(values[used] if notes else values), used)


def pixel_collection(
    name: str, pixels: NDArray[np.uint8], columns: dict[str, list[str]], source: Source
) -> Collection:
    """Pictures of shape (items, height, width) or (items, height, width, 3) with their columns."""
    rows = pd.DataFrame(columns, index=numbered(len(pixels)), dtype="str")
    labels = find_label_columns(rows, source)
    items = Images.from_pixels(pixels)
    return Collection(name, source, rows, {}, items, np.arange(len(rows)), labels)
