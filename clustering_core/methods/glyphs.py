"""Noticing, without labels, pictures that encoders trained on photographs see little in."""

import numpy as np

from clustering_core.arrays import sample_rows
from clustering_core.data.items import Images

LOOKED_AT = 32
LARGEST_GLYPH = 64
LEAST_BACKGROUND = 0.35
TOLERANCE = 12
"""Of 255 levels, which allows for JPEG's noise."""


def natural_side(images: Images, largest: int) -> int:
    """The usual short side of the pictures, between 16 pixels and `largest`."""
    sides = [min(images.open(row, largest).size) for row in sample_rows(len(images), LOOKED_AT)]
    return int(np.clip(np.median(sides), 16, largest))


def are_glyphs(images: Images) -> bool:
    """Whether they are small grey marks on a plain ground, as digits, letters and symbols are."""
    samples = []
    for row in sample_rows(len(images), LOOKED_AT):
        picture = images.open(row, LARGEST_GLYPH + 1)
        if min(picture.size) > LARGEST_GLYPH:
            return False
        samples.append(np.asarray(picture, np.int16).reshape(-1, 3))
    pixels = np.concatenate(samples)
    ground = np.bincount(pixels[:, 0]).argmax()
    plain = np.mean(np.abs(pixels[:, 0] - ground) <= TOLERANCE) >= LEAST_BACKGROUND
    return bool(plain and np.mean(np.ptp(pixels, axis=1) > TOLERANCE) < 0.01)
