"""Word clouds in which each word is drawn with a font that has its script."""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from clustering_core.arrays import Floats
from clustering_core.presentation.fonts import font_for
from clustering_core.presentation.palette import lettering_colour

WIDTH, HEIGHT = 800, 440
LARGEST, SMALLEST = 104, 24
MARGIN = 5


def word_cloud(weights: Mapping[str, float], colour: str) -> Image.Image | None:
    """A transparent picture with the heaviest words largest and in the middle.

    Words that find no room or no installed font are left out; None if that leaves nothing.
    """
    cloud = Image.new("RGBA", (WIDTH, HEIGHT), lettering_colour(colour))
    ink = Image.new("L", cloud.size)
    pen = ImageDraw.Draw(ink)
    spiral = _spiral()
    taken = np.empty((0, 4))
    heaviest = max(weights.values(), default=1)
    for rank, word in enumerate(sorted(weights, key=lambda word: -weights[word])):
        if (entry := font_for(word)) is None:
            continue
        # Rank counts too, so that many words of equal weight still fit.
        emphasis = (weights[word] / heaviest) ** 0.5 / (1 + rank / 12)
        size = SMALLEST + (LARGEST - SMALLEST) * emphasis
        font = ImageFont.truetype(entry.fname, size)
        if (length := font.getlength(word)) > 0.8 * WIDTH:
            font = font.font_variant(size=size * 0.8 * WIDTH / length)
        left, top, right, bottom = font.getbbox(word)
        half = np.array([right - left, bottom - top]) / 2 + MARGIN
        if (centre := _first_free(spiral, half, taken)) is None:
            continue
        taken = np.vstack([taken, [*centre, *half]])
        corner = (centre[0] - (left + right) / 2, centre[1] - (top + bottom) / 2)
        pen.text(corner, word, font=font, fill=round(205 + 50 * emphasis))
    cloud.putalpha(ink)
    return cloud if len(taken) else None


def _spiral(count: int = 4000) -> Floats:
    """(2, count) evenly spread spots, from the middle outwards."""
    step = np.arange(count)
    radius, angle = 0.55 * np.sqrt(step / count), step * np.pi * (3 - 5**0.5)
    x, y = 0.5 + radius * np.cos(angle), 0.5 + radius * np.sin(angle)
    return np.array([WIDTH * x, HEIGHT * y], np.float32)


def _first_free(spots: Floats, half: Floats, taken: Floats) -> Floats | None:
    """The first spot at which a box fits, among boxes given as (x, y, half width, half height)."""
    x, y = spots
    across, down = half.astype(np.float32)
    boxes = taken.astype(np.float32).T[..., None]
    free = (x >= across) & (x + across <= WIDTH) & (y >= down) & (y + down <= HEIGHT)
    x, y = x[free], y[free]
    beside = np.abs(x - boxes[0]) >= boxes[2] + across
    fitting = np.flatnonzero((beside | (np.abs(y - boxes[1]) >= boxes[3] + down)).all(axis=0))
    return np.array([x[fitting[0]], y[fitting[0]]], float) if len(fitting) else None
