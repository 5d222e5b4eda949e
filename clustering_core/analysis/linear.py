"""Linear models that the analyses share: a ridge map, and groups as Gaussians of one shape."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from clustering_core.analysis.kmeans import chunks
from clustering_core.arrays import TINY, Floats, Ints, group_means

PENALTIES = np.geomspace(1e-5, 10, 13)
SHRINKAGE = 0.1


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
