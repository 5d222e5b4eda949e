"""Small copies of pictures: one at a time, or many on one sheet for the map."""

from __future__ import annotations

import base64
import io
import math
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from PIL import Image, ImageOps

from clustering_core.arrays import Ints

if TYPE_CHECKING:
    from clustering_core.data.items import Images

DECODERS = 4
MOST_CROPPED_RATIO = 1.5


def thumbnail(images: Images, row: int, side: int) -> Image.Image:
    """A square of `side` pixels. Pictures far from square are padded, so that they stay whole."""
    picture = images.open(int(row), side)
    if max(picture.size) <= MOST_CROPPED_RATIO * min(picture.size):
        return ImageOps.fit(picture, (side, side))
    scale = side / max(picture.size)
    width, height = (max(1, round(length * scale)) for length in picture.size)
    square = Image.new("RGB", (side, side), picture.resize((1, 1)).getpixel((0, 0)))
    square.paste(picture.resize((width, height)), ((side - width) // 2, (side - height) // 2))
    return square


def thumbnail_uri(images: Images, row: int, side: int) -> str:
    """`thumbnail` as the source of an HTML image."""
    return data_uri(thumbnail(images, row, side))


def atlas(images: Images, rows: Ints, side: int) -> Image.Image:
    """The thumbnails of `rows` on a nearly square sheet, in reading order."""
    across = math.ceil(math.sqrt(len(rows)))
    sheet = Image.new("RGB", (across * side, math.ceil(len(rows) / across) * side))
    with ThreadPoolExecutor(DECODERS) as pool:
        for slot, tile in enumerate(pool.map(lambda row: thumbnail(images, row, side), rows)):
            sheet.paste(tile, (slot % across * side, slot // across * side))
    return sheet


def data_uri(picture: Image.Image, quality: int = 80) -> str:
    """The picture inside a URI: lossless WebP where it is transparent, otherwise JPEG."""
    kind = "webp" if picture.mode == "RGBA" else "jpeg"
    encoded = io.BytesIO()
    fastest = {"lossless": True, "quality": 0, "method": 0}  # Here "quality" means effort.
    picture.save(encoded, kind, **(fastest if kind == "webp" else {"quality": quality}))
    return f"data:image/{kind};base64,{base64.b64encode(encoded.getvalue()).decode()}"
