"""Directions in a space: those of most variance, and those that part one thing from another."""

import numpy as np
from scipy.linalg import eigh

from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows

MOST_ROWS = 20_000


def scatter(x: Floats) -> Floats:
    """The (width, width) mean outer product of the rows, from a sample where they are many."""
    sample = x[sample_rows(len(x), MOST_ROWS)]
    return (sample.T @ sample).astype(np.float64) / len(sample)


def principal_axes(x: Floats, width: int) -> Floats:
    """(columns, at most width) orthonormal directions of most variance of centred rows."""
    sample = x[sample_rows(len(x), MOST_ROWS)]
    wide = len(sample) < x.shape[1]
    gram = scatter(sample.T if wide else sample)
    variances, axes = eigh(gram, subset_by_index=(max(len(gram) - width, 0), len(gram) - 1))
    present = variances > 1e-6 * max(variances[-1], TINY)
    present[-1] = True
    axes = axes[:, present][:, ::-1].astype(np.float32)
    if wide:
        axes = sample.T @ axes
        axes /= np.maximum(np.linalg.norm(axes, axis=0), TINY)
    return axes


def reduced(x: Floats, width: int) -> Floats:
    """The rows, centred, on their principal axes."""
    centred = x - x.mean(axis=0)
    return centred @ principal_axes(centred, width)


def contrast_axes(signal: Floats, noise: Floats, width: int, shrink: float) -> Floats:
    """(columns, width) directions along which rows of `signal` vary most for each unit of `noise`.

    A generalised eigenproblem. `shrink` adds that share of the mean noise in every direction, so
    that directions in which few samples happen to show no noise are not trusted.
    """
    against = scatter(noise)
    floor = max(shrink * np.trace(against), 1e-6 * np.trace(wanted := scatter(signal)), TINY)
    against[np.diag_indices_from(against)] += floor / len(against)
    return eigh(wanted, against)[1][:, ::-1][:, :width].astype(np.float32)


def discriminants(x: Floats, labels: Ints, k: int, shrink: float = 0.1) -> Floats:
    """Fisher's axes for the groups 0..k-1."""
    means = group_means(x, labels, k)[labels].astype(np.float32)
    axes = contrast_axes(means, x - means, max(k - 1, 1), shrink)
    return axes / max(float(np.linalg.norm(x @ axes)) / len(x) ** 0.5, TINY)
