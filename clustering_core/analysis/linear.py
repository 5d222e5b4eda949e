"""Linear models that the analyses share: a ridge map, discriminant axes and Gaussian groups."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import eigh
from scipy.special import softmax

from clustering_core.analysis.kmeans import chunks
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows

PENALTIES = np.geomspace(1e-5, 10, 13)
SHRINKAGE = 0.1
MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class LinearMap:
    """Takes (items, features) rows to (items, targets) rows."""

    origin: Floats
    weights: Floats
    offset: Floats

    @classmethod
    def fitted(cls, features: Floats, targets: Floats) -> Self:
        """Ridge regression, with the penalty chosen by generalised cross-validation."""
        origin, offset = features.mean(axis=0), targets.mean(axis=0)
        x, y = features - origin, targets - offset
        variances, axes = np.linalg.eigh((x.T @ x).astype(np.float64))
        variances = variances.clip(0)
        products = axes.T @ (x.T @ y)
        inverses = 1 / (variances + PENALTIES[:, None] * variances.mean() + TINY)
        explained = (inverses * (2 - variances * inverses)) @ (products**2).sum(axis=1)
        total = float(np.square(y).sum(dtype=np.float64))
        errors = np.maximum(total - explained, 1e-5 * total)
        spare = np.maximum(len(x) - 1 - inverses @ variances, 1e-3)
        best = inverses[(errors / spare**2).argmin()]
        return cls(origin, (axes @ (best[:, None] * products)).astype(np.float32), offset)

    def __call__(self, features: Floats) -> Floats:
        result = np.empty((len(features), len(self.offset)), np.float32)
        for part in chunks(len(features)):
            result[part] = (features[part] - self.origin) @ self.weights + self.offset
        return result


def scatter(x: Floats) -> Floats:
    """The (width, width) mean outer product of the rows, from a sample where they are many."""
    sample = x[sample_rows(len(x), MOST_ROWS)]
    return (sample.T @ sample).astype(np.float64) / len(sample)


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


def group_odds(x: Floats, labels: Ints) -> Floats:
    """(items, groups) probabilities, if the groups were Gaussians that share one covariance."""
    sizes = np.bincount(labels)
    x = x - x.mean(axis=0)
    means = group_means(x, labels, len(sizes))
    residuals = x - means[labels]
    within = (residuals.T @ residuals).astype(np.float64) / len(x)
    within += (SHRINKAGE * within.diagonal().mean() + TINY) * np.eye(len(within))
    weights = np.linalg.solve(within, means.T)
    return softmax(x @ weights + np.log(sizes) - (means.T * weights).sum(axis=0) / 2, axis=1)
