"""Recipes applied to batches of pictures on any device, with separate randomness per picture."""

import math
from collections.abc import Callable
from functools import reduce
from itertools import groupby

import torch
from torch import Generator, Tensor

from clustering_core.augmentations import colors, geometry
from clustering_core.augmentations.draws import sometimes, uniform
from clustering_core.augmentations.registry import Recipe, steps

Operation = Callable[[Tensor, float, Generator], Tensor]


def augment_images(batch: Tensor, recipe: Recipe, generator: Generator) -> Tensor:
    """A changed copy of (pictures, 3 or 1, height, width) floats from 0 to 1."""
    for are_moves, run in groupby(steps(recipe, "images"), lambda step: step[0] in _MOVES):
        if are_moves:
            moves = [_MOVES[name](batch, strength, generator) for name, strength in run]
            batch = geometry.resample(batch, reduce(torch.matmul, moves))
        else:
            for name, strength in run:
                batch = _CHANGES[name](batch, strength, generator)
    return batch


def _around(centre: float, reach: float, batch: Tensor, generator: Generator) -> Tensor:
    return uniform(batch, generator, centre - reach, centre + reach)


def _paint(batch: Tensor, kept: Tensor, generator: Generator) -> Tensor:
    """Cover all but the `kept` weights with one random colour per picture."""
    return kept * batch + (1 - kept) * uniform(batch, generator, shape=(batch.shape[1], 1, 1))


def _recolor(batch: Tensor, strength: float, generator: Generator) -> Tensor:
    """At least a sixth of the hue circle away, and up to the opposite hue at full strength."""
    direction = torch.where(uniform(batch, generator) < 0.5, -1, 1)
    return colors.turn_hue(
        batch, direction * uniform(batch, generator, 1 / 6, 1 / 6 + strength / 3)
    )


def _blur(batch: Tensor, strength: float, generator: Generator) -> Tensor:
    largest = 0.03 * strength * min(batch.shape[2:])
    return colors.blur(batch, uniform(batch, generator, 0.2 * largest, largest), largest)


def _noise(batch: Tensor, strength: float, generator: Generator) -> Tensor:
    reach = 0.35 * strength
    return (batch + uniform(batch, generator, -reach, reach, batch.shape[1:])).clamp(0, 1)


# Each takes the batch `b`, the strength `s` and the generator `g`.
_MOVES: dict[str, Operation] = {
    "rotate": lambda b, s, g: geometry.rotation(_around(0, math.pi * s, b, g)),
    "crop": lambda b, s, g: geometry.random_crop(b, 1 - 0.8 * s, g),
    "scale": lambda b, s, g: geometry.zoom(_around(1, 0.5 * s, b, g)),
    "shift": lambda b, s, g: geometry.translation(*uniform(b, g, -s / 4, s / 4, (2,)).T),
    "shear": lambda b, s, g: geometry.shear(*uniform(b, g, -s / 2, s / 2, (2,)).T),
}
_CHANGES: dict[str, Operation] = {
    "background": lambda b, s, g: _paint(b, geometry.centre_mask(b, 1.2 - 0.6 * s), g),
    "subject": lambda b, s, g: _paint(b, 1 - geometry.centre_mask(b, 0.8 * s), g),
    "flip": lambda b, s, g: sometimes(b, b.flip(3), s / 2, g),
    "warp": geometry.warp,
    "shuffle": geometry.shuffle_patches,
    "hue": lambda b, s, g: colors.turn_hue(b, _around(0, s / 2, b, g)),
    "recolor": _recolor,
    "saturation": lambda b, s, g: colors.saturate(b, _around(1, s, b, g)),
    "grey": lambda b, s, g: sometimes(b, colors.to_grey(b), s, g),
    "brightness": lambda b, s, g: colors.brighten(b, _around(1, 0.6 * s, b, g)),
    "contrast": lambda b, s, g: colors.contrast(b, _around(1, 0.7 * s, b, g)),
    "blur": _blur,
    "noise": _noise,
}
