"""demo:shapes: every combination of colour, shape and pose, drawn equally often."""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from clustering_core.arrays import Floats
from clustering_core.data.demos.outlines import OUTLINES

COLOURS = {
    "red": (226, 54, 58),
    "yellow": (248, 196, 36),
    "green": (48, 172, 88),
    "blue": (52, 114, 230),
}
POSES = {"upright": 0, "tilted left": 60, "tilted right": -60}
"""Degrees anticlockwise."""

SIDE = 160
_COPIES = 6
_SPRITE = 200
_SUPERSAMPLING = 3
_BACKGROUND = (246, 245, 242)
_LIGHT = np.array([-0.42, -0.52, 0.74])  # From the upper left, in picture coordinates.


@cache
def draw_shapes() -> tuple[NDArray[np.uint8], dict[str, list[str]]]:
    """Pixels of shape (360, SIDE, SIDE, 3) in shuffled order, and the three labels of each."""
    rng = np.random.default_rng(0)
    every = list(product(COLOURS, OUTLINES, POSES)) * _COPIES
    chosen = [every[i] for i in rng.permutation(len(every))]
    sprites = {(shape, pose): _sprite(shape, pose) for shape, pose in product(OUTLINES, POSES)}
    pixels = np.stack([_picture(sprites[s, p], COLOURS[c], rng) for c, s, p in chosen])
    pixels.flags.writeable = False
    names = ("label_colour", "label_shape", "label_pose")
    return pixels, {name: [labels[i] for labels in chosen] for i, name in enumerate(names)}


def _sprite(shape: str, pose: str) -> Image.Image:
    """A lit object without a colour. Its bands are how much paint, white and background show."""
    paint, white, cover = np.zeros((3, _SPRITE, _SPRITE), np.float32)
    for outline, lightness in OUTLINES[shape]():
        mask = _mask(outline, POSES[pose])
        shade, gloss = _lighting(mask)
        paleness = max(lightness - 1, 0)
        own_white = gloss + (1 - gloss) * shade * paleness
        own_paint = (1 - gloss) * shade * (1 - abs(lightness - 1))
        paint += mask * (own_paint - paint)
        white += mask * (own_white - white)
        cover += mask * (1 - cover)
    shadow = _blurred(np.roll(cover, (7, 4), axis=(0, 1)), 5)
    hidden = 1 - (1 - cover) * (1 - 0.3 * shadow)
    return Image.fromarray((np.dstack([paint, white, hidden]) * 255).round().astype(np.uint8))


def _mask(outline: Floats, degrees: float) -> Floats:
    size = _SPRITE * _SUPERSAMPLING
    turned = (outline @ (1, 1j)) * np.exp(1j * np.radians(degrees)) * 0.39
    canvas = Image.new("L", (size, size))
    points = [((0.5 + z.real) * size, (0.5 - z.imag) * size) for z in turned]
    ImageDraw.Draw(canvas).polygon(points, fill=255)
    return np.asarray(canvas.reduce(_SUPERSAMPLING), np.float32) / 255


def _lighting(mask: Floats) -> tuple[Floats, Floats]:
    """Diffuse and glossy light on a cushion of this outline."""
    height = 7 * _blurred(mask, 2.5) + 22 * _blurred(mask, 9)
    down, right = np.gradient(height)
    facing = (_LIGHT[2] - right * _LIGHT[0] - down * _LIGHT[1]) / np.sqrt(1 + right**2 + down**2)
    facing = facing.clip(0, 1)
    return 0.62 + 0.38 * np.minimum(facing / 0.8, 1), 0.3 * facing**14


def _blurred(values: Floats, sigma: float) -> Floats:
    """Gaussian blur as two matrix products; 8-bit filters would leave steps in the shading."""
    offsets = np.subtract.outer(np.arange(_SPRITE), np.arange(_SPRITE))
    kernel = np.exp(-0.5 * (offsets / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))
    kernel[kernel < 1e-8] = 0
    return kernel @ values @ kernel


def _picture(
    sprite: Image.Image, colour: tuple[int, int, int], rng: np.random.Generator
) -> NDArray[np.uint8]:
    """The sprite with a little jitter in size, angle, position and tint."""
    step = _SPRITE / SIDE / rng.uniform(0.88, 1.04) * np.exp(1j * np.radians(rng.uniform(-7, 7)))
    x, y = SIDE / 2 + rng.uniform(-5, 5, 2)
    origin = _SPRITE / 2 * (1 + 1j) - step * complex(x, y)
    affine = (step.real, -step.imag, origin.real, step.imag, step.real, origin.imag)
    bands = sprite.transform(
        (SIDE, SIDE), Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR
    )
    tint = np.clip(np.multiply(colour, rng.uniform(0.92, 1.04)) + rng.uniform(-9, 9, 3), 0, 255)
    background = np.add(_BACKGROUND, rng.uniform(-3, 3))
    mix = np.stack([tint / 255, np.ones(3), -background / 255, background], axis=1)
    return np.asarray(bands.convert("RGB", tuple(mix.ravel())))
