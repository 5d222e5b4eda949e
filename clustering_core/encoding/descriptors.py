"""Features of pictures that need no model: pixels, edges, colours and light."""

from collections.abc import Callable

import numpy as np

from clustering_core.arrays import Floats, unit_rows
from clustering_core.data.items import Images
from clustering_core.encoding.pictures import Pixels, View, picture_batch
from clustering_core.progress import Progress

SIDE = 32
_STEP = 256
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_FROM_CENTRE = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, SIDE, dtype=np.float32)] * 2))


def pixels(rgb: Floats) -> Floats:
    """The grey picture. Each descriptor takes (batch, SIDE, SIDE, 3) values from 0 to 1."""
    return (rgb @ _LUMA).reshape(len(rgb), -1)


def edges(rgb: Floats) -> Floats:
    """Histograms of gradient direction in a 6 by 6 grid of overlapping cells."""
    down, across = np.gradient(rgb @ _LUMA, axis=(1, 2))
    directions = _soft_bins(np.arctan2(down, across) / (2 * np.pi), 12)
    votes = directions * np.hypot(down, across)[..., None]
    in_cells = (np.arange(SIDE, dtype=np.float32) + 0.5) * 6 / SIDE - 0.5
    cells = np.exp(-2 * (in_cells - np.arange(6, dtype=np.float32)[:, None]) ** 2)
    pooled = np.einsum("byxo,iy,jx->bijo", votes, cells, cells, optimize=True)
    return unit_rows(np.sqrt(pooled).reshape(len(rgb), -1))


def colors(rgb: Floats) -> Floats:
    """Square roots of the shares of 18 hues and 3 greys, weighted towards the centre."""
    red, green, blue = np.moveaxis(rgb, -1, 0)
    hue = np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue) / (2 * np.pi)
    top = rgb.max(axis=-1)
    vivid = np.clip(((top - rgb.min(axis=-1)) / (top + 0.1) - 0.08) / 0.3, 0, 1)[..., None]
    greys = np.maximum(1 - np.abs(2 * top[..., None] - np.arange(3, dtype=np.float32)), 0)
    shares = np.concatenate([_soft_bins(hue, 18) * vivid, 0.2 * greys * (1 - vivid)], axis=-1)
    weights = np.exp(-((_FROM_CENTRE / 0.5) ** 2))
    return unit_rows(np.sqrt(np.tensordot(shares, weights, axes=((1, 2), (0, 1)))))


def backdrop(rgb: Floats) -> Floats:
    """The median colour of the picture's rim, and how much the rim varies."""
    rim = rgb[:, _FROM_CENTRE > 0.95]
    return np.hstack([np.median(rim, axis=1), rim.std(axis=1)])


def light(rgb: Floats) -> Floats:
    """Levels of brightness, the side that the light comes from, and its warmth."""
    grey = np.log(rgb @ _LUMA + 0.05)
    half = SIDE // 2
    across = grey[:, :, :half].mean((1, 2)) - grey[:, :, half:].mean((1, 2))
    down = grey[:, :half].mean((1, 2)) - grey[:, half:].mean((1, 2))
    warmth = np.median(np.log((rgb[..., 0] + 0.05) / (rgb[..., 2] + 0.05)), axis=(1, 2))
    levels = np.quantile(grey, [0.25, 0.5, 0.75, 0.95], axis=(1, 2))
    return np.column_stack([*levels, across, down, warmth])


DESCRIPTORS: dict[str, Callable[[Floats], Floats]] = {
    f.__name__: f for f in (pixels, edges, colors, backdrop, light)
}


def miniatures(images: Images, view: View | None, progress: Progress) -> Pixels:
    """(pictures, SIDE, SIDE, 3), which every descriptor starts from."""
    progress.stage("Shrinking the pictures", len(images))
    small = np.empty((len(images), SIDE, SIDE, 3), np.uint8)
    for start in range(0, len(images), _STEP):
        rows = range(start, min(start + _STEP, len(images)))
        small[rows] = picture_batch(images, rows, SIDE, view)
        progress.advance(len(rows))
    return small


def describe_pictures(small: Pixels, block: str, progress: Progress) -> Floats:
    """(pictures, width) values of one descriptor of the `miniatures`."""
    progress.stage("Measuring the pictures", len(small))
    parts = []
    for start in range(0, len(small), _STEP):
        parts.append(DESCRIPTORS[block](small[start : start + _STEP].astype(np.float32) / 255))
        progress.advance(len(parts[-1]))
    return np.concatenate(parts, dtype=np.float32)


def _soft_bins(turns: Floats, count: int) -> Floats:
    """Angles, in turns, each shared between the two nearest of `count` bins round a circle."""
    offset = (turns[..., None] * count - np.arange(count, dtype=np.float32)) % count
    return np.maximum(1 - np.minimum(offset, count - offset), 0)
