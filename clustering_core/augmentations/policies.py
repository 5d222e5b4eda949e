"""The fixed views of the published methods, batched like the recipes."""

import math
from collections.abc import Callable
from functools import reduce

import torch
from torch import Generator, Tensor

from clustering_core.augmentations import colors, geometry
from clustering_core.augmentations.draws import per_picture, sometimes, uniform
from clustering_core.augmentations.images import augment_images

Policy = Callable[[Tensor, Generator], Tensor]

_JITTER = {"hue": 0.2, "saturation": 0.4, "brightness": 0.67, "contrast": 0.57}
STRONG_DRAWS = 4

# Each takes the batch and one magnitude per picture, from -1 to 1.
_TONES: tuple[Callable[[Tensor, Tensor], Tensor], ...] = (
    lambda b, m: b,
    lambda b, m: colors.autocontrast(b),
    lambda b, m: colors.equalize(b),
    lambda b, m: colors.brighten(b, 1 + 0.9 * m),
    lambda b, m: colors.saturate(b, 1 + 0.9 * m),
    lambda b, m: colors.contrast(b, 1 + 0.9 * m),
    lambda b, m: colors.sharpen(b, 1 + 0.9 * m),
    lambda b, m: colors.posterize(b, (6 + 2 * m).round()),
    lambda b, m: colors.solarize(b, m.abs()),
)
# Each is no move at magnitude 0.
_MOVES: tuple[Callable[[Tensor], Tensor], ...] = (
    lambda m: geometry.rotation(math.radians(30) * m),
    lambda m: geometry.shear(0.1 * m, 0 * m),
    lambda m: geometry.shear(0 * m, 0.1 * m),
    lambda m: geometry.translation(0.1 * m, 0 * m),
    lambda m: geometry.translation(0 * m, 0.1 * m),
)


def weak(batch: Tensor, generator: Generator) -> Tensor:
    """TCSS' weak view: flip, resized crop, colour jitter, greyscale and blur."""
    batch = augment_images(batch, {"flip": 1, "crop": 1}, generator)
    batch = sometimes(batch, augment_images(batch, _JITTER, generator), 0.8, generator)
    batch = augment_images(batch, {"grey": 0.2}, generator)
    return sometimes(batch, augment_images(batch, {"blur": 0.3}, generator), 0.5, generator)


def strong(batch: Tensor, generator: Generator) -> Tensor:
    """TCSS' strong view: four different operations of fourteen, drawn for each picture.

    They apply in a fixed order, so that each runs once on the batch whatever was drawn.
    """
    shape = (len(_TONES) + len(_MOVES),)
    drawn = uniform(batch, generator, shape=shape).argsort(dim=1).T < STRONG_DRAWS
    magnitudes = uniform(batch, generator, -1, 1, shape).T
    for at, tone in enumerate(_TONES):
        batch = torch.where(per_picture(drawn[at]), tone(batch, magnitudes[at]), batch)
    moves = [move(drawn[at] * magnitudes[at]) for at, move in enumerate(_MOVES, len(_TONES))]
    return geometry.resample(batch, reduce(torch.matmul, moves))


def _shift_down(batch: Tensor, generator: Generator) -> Tensor:
    down = uniform(batch, generator, -0.1, 0.1)
    return geometry.resample(batch, geometry.translation(0 * down, down))


def _slant(batch: Tensor, generator: Generator) -> Tensor:
    slopes = uniform(batch, generator, -10, 5).deg2rad().tan()
    return geometry.resample(batch, geometry.shear(slopes, 0 * slopes))


def recipe_policy(**recipe: float) -> Policy:
    """The policy that applies one recipe."""
    return lambda batch, generator: augment_images(batch, recipe, generator)


SINGLE_OPERATIONS: dict[str, Policy] = {
    "rotate": recipe_policy(rotate=10 / 180),
    "flip": lambda batch, generator: batch.flip(3),
    "shift": _shift_down,
    "scale": recipe_policy(scale=0.2),
    "shear": _slant,
}
"""ICBPC's five views."""
