"""Learning the directions that tell a rough grouping's groups apart, and regrouping along them."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.kmeans import nearest_centres
from clustering_core.arrays import TINY, Floats, Ints, group_means
from clustering_core.interests.linear import contrast_axes
from clustering_core.interests.question import Question

ROUNDS = 12


class Sharpened(NamedTuple):
    """(items,) labels, and (columns, width) axes on which the rows have a mean square of one."""

    labels: Ints
    axes: Floats


def discriminants(x: Floats, labels: Ints, k: int, shrink: float = 0.1) -> Floats:
    """Fisher's axes for the groups 0..k-1."""
    means = group_means(x, labels, k)[labels].astype(np.float32)
    axes = contrast_axes(means, x - means, max(k - 1, 1), shrink)
    return axes / max(float(np.linalg.norm(x @ axes)) / len(x) ** 0.5, TINY)


def sharpen(x: Floats, labels: Ints, question: Question, shrink: float = 0.1) -> Sharpened:
    """Alternate discriminant analysis and assignment on centred rows until nothing moves."""
    k = int(labels.max()) + 1
    for step in range(1, ROUNDS + 1):
        axes = discriminants(x, labels, k, shrink)
        present = np.unique(labels)
        z = x @ axes
        nearest, squared = nearest_centres(z, group_means(z, labels, k)[present])
        question.features.progress.loss(
            f"{question.name}: sharpening", step, {"spread within groups": float(squared.mean())}
        )
        if (present[nearest] == labels).all() or len(np.unique(nearest)) < len(present):
            break
        labels = present[nearest]
    return Sharpened(labels, axes)
