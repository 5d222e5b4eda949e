"""Recipes applied to the rows of a numeric matrix."""

import numpy as np
from numpy.random import Generator

from clustering_core.arrays import Floats, Ints
from clustering_core.augmentations.registry import Recipe, steps


def augment_rows(x: Floats, recipe: Recipe, rng: Generator, columns: Ints | None = None) -> Floats:
    """A changed copy of (rows, width) values; only `columns` change where they are given.

    `swap` takes that share of a row's values from one other, random row. `jitter` adds noise of
    up to half of each column's standard deviation.
    """
    changed = np.array(x, np.float32)
    chosen = slice(None) if columns is None else columns
    part = changed[:, chosen]
    for name, strength in steps(recipe, "table"):
        if name == "swap":
            donors = (np.arange(len(x)) + rng.integers(1, max(len(x), 2), len(x))) % len(x)
            part = np.where(rng.random(part.shape) < strength, part[donors], part)
        else:
            part = part + rng.normal(size=part.shape) * part.std(axis=0) * strength / 2
    changed[:, chosen] = part
    return changed
