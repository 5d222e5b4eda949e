"""Linear maps that the lenses share."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh

from clustering_core.analysis.linear import MOST_ROWS, scatter
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows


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


def without_groups(x: Floats, labels: Ints) -> Floats:
    """Each row less the mean of its group."""
    return x - group_means(x, labels, int(labels.max()) + 1)[labels].astype(x.dtype)


def without_effects(x: Floats, groupings: Sequence[Ints]) -> Floats:
    """The rows less the summed effects of several groupings, which may be correlated."""
    for _ in range(1 if len(groupings) == 1 else 5):
        for labels in groupings:
            x = without_groups(x, labels)
    return x
