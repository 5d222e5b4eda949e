"""The four kinds of items. They hold no labels, ids or file names, and fits see only these."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from clustering_core.arrays import Floats, Ints
from clustering_core.data import limits
from clustering_core.data.files import File
from clustering_core.data.pictures import decode_picture, shrink
from clustering_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["images", "texts", "table", "vectors"]
Rows = Ints | Sequence[int]
_Same = TypeVar("_Same", bound="Items")


def content_key(data: bytes) -> str:
    """The 32 hexadecimal digits that identify an item's content."""
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass(frozen=True, eq=False, repr=False)
class Images:
    """Pictures that are decoded on demand."""

    kind: ClassVar[Kind] = "images"
    pictures: tuple[File | NDArray[np.uint8], ...]
    keys: tuple[str, ...]

    @classmethod
    def from_pixels(cls, pixels: Sequence[NDArray[np.uint8]] | NDArray[np.uint8]) -> Self:
        """Pictures from 8-bit arrays, each (height, width) or (height, width, 3)."""
        keys = (content_key(str(one.shape).encode() + one.tobytes()) for one in pixels)
        return cls(tuple(pixels), tuple(keys))

    def __len__(self) -> int:
        return len(self.keys)

    def open(self, i: int, side: int) -> Image.Image:
        """Picture i in RGB, reduced as far as keeps its short side >= `side`. Thread-safe."""
        picture = self.pictures[i]
        if isinstance(picture, File):
            return decode_picture(self.read_bytes(i), side)
        return shrink(Image.fromarray(picture), side).convert("RGB")

    def read_bytes(self, i: int) -> bytes:
        """Picture i's own file, or a PNG where it has none."""
        picture = self.pictures[i]
        if isinstance(picture, File):
            return picture.read(limits.ITEM_FILE, picture.name)
        png = io.BytesIO()
        Image.fromarray(picture).save(png, "PNG")
        return png.getvalue()

    def take(self, rows: Rows) -> Self:
        return type(self)(tuple(self.pictures[i] for i in rows), tuple(self.keys[i] for i in rows))

    def joined(self, other: Items) -> Self:
        more = _of_same_kind(self, other)
        return type(self)(self.pictures + more.pictures, self.keys + more.keys)


@dataclass(frozen=True, eq=False, repr=False)
class Texts:
    """Texts of any length, none of them blank."""

    kind: ClassVar[Kind] = "texts"
    texts: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(content_key(text.encode()) for text in self.texts)

    def take(self, rows: Rows) -> Self:
        return type(self)(tuple(self.texts[i] for i in rows))

    def joined(self, other: Items) -> Self:
        return type(self)(self.texts + _of_same_kind(self, other).texts)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows of float, category and datetime columns, with gaps as NaN, indexed 0..n-1."""

    kind: ClassVar[Kind] = "table"
    frame: pd.DataFrame

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        from pandas.util import hash_pandas_object

        columns = content_key(repr(list(self.frame.columns)).encode())[:16]
        rows = hash_pandas_object(self.frame, index=False).tolist()
        return tuple(f"{row:016x}{columns}" for row in rows)

    def take(self, rows: Rows) -> Self:
        return type(self)(self.frame.iloc[np.asarray(rows, np.intp)].reset_index(drop=True))

    def joined(self, other: Items) -> Self:
        """Own rows, then the other's. Columns are matched by name, and further ones are dropped."""
        import pandas as pd

        more = _of_same_kind(self, other).frame
        for name, column in self.frame.items():
            if name not in more:
                raise InputError(f'The new table has no column "{name}" to group by.')
            if more[name].dtype.kind != column.dtype.kind:
                raise InputError(
                    f'The column "{name}" of the new table holds other kinds of value.'
                )
        both = pd.concat([self.frame, more[self.frame.columns]], ignore_index=True)
        categories = self.frame.select_dtypes("category").columns
        return type(self)(both.astype(dict.fromkeys(categories, "category")))


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Finite float32 rows of shape (items, width), possibly a read-only map of a file."""

    kind: ClassVar[Kind] = "vectors"
    values: Floats

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(content_key(row.tobytes()) for row in np.asarray(self.values))

    def take(self, rows: Rows) -> Self:
        return type(self)(self.values[np.asarray(rows, np.intp)])

    def joined(self, other: Items) -> Self:
        more = _of_same_kind(self, other).values
        if more.shape[1] != self.values.shape[1]:
            raise InputError(
                f"The new vectors have {more.shape[1]} numbers each, "
                f"but the earlier ones have {self.values.shape[1]}."
            )
        return type(self)(np.concatenate([self.values, more]))


Items = Images | Texts | Table | Vectors


def _of_same_kind(items: _Same, other: Items) -> _Same:
    if not isinstance(other, type(items)):
        raise InputError(f"The new data is of another kind: {other.kind} instead of {items.kind}.")
    return other
