"""Recipes applied to the rows of a numeric matrix."""

import numpy as np
from numpy.random import Generator

from clustering_core.arrays import Floats
from clustering_core.augmentations.registry import Recipe, steps


def augment_rows(x: Floats, recipe: Recipe, rng: Generator) -> Floats:
    """A changed copy of (rows, width) values.

    `swap` takes that share of a row's values from one other, random row. `jitter` adds noise of
    up to half of each column's standard deviation.
    """
    rows = np.array(x, np.float32)
    for name, strength in steps(recipe, "table"):
        if name == "swap":
            donors = (np.arange(len(x)) + rng.integers(1, max(len(x), 2), len(x))) % len(x)
            rows = np.where(rng.random(rows.shape) < strength, rows[donors], rows)
        else:
            rows = rows + rng.normal(size=rows.shape) * rows.std(axis=0) * strength / 2
    return rows.astype(np.float32)
