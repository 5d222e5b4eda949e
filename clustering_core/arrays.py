"""Array types and the small operations on them that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

TINY = 1e-12


def unit_rows(x: Floats) -> Floats:
    """Scale each row to length one; rows of zeros stay zero."""
    return x / np.maximum(np.linalg.norm(x, axis=-1, keepdims=True), TINY)


def unit_spread(x: Floats) -> Floats:
    """Centred rows with a mean squared length of one, so that blocks weigh alike."""
    centred = x - x.mean(axis=0)
    return centred / max(float(np.linalg.norm(centred)) / len(x) ** 0.5, TINY)


def sample_rows(count: int, most: int, seed: int = 0) -> Ints:
    """Sorted positions of at most `most` of `count` rows."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def group_means(x: Floats, labels: Ints, k: int) -> Floats:
    """The (k, width) means of the groups 0..k-1. An empty group's is zero; label -1 is ignored."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels >= 0)
    members = csr_array((np.ones(len(rows), x.dtype), (labels[rows], rows)), shape=(k, len(x)))
    return (members @ x) / np.maximum(members.sum(axis=1), 1)[:, None]
