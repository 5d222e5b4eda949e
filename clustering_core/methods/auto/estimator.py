"""`auto` as a scikit-learn estimator on any array."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from clustering_core.analysis.placement import Placer, copies
from clustering_core.arrays import Ints
from clustering_core.errors import InputError
from clustering_core.methods.auto.grouping import group


class Auto(ClusterMixin, BaseEstimator):
    """Groups of any size and shape, with their number estimated unless `n_clusters` gives it.

    After `fit`, `labels_` is (items,) with the largest group first, `n_clusters_` counts the
    groups, and `embedding_` is (items, at most 64) coordinates in which they are compact.
    """

    def __init__(self, n_clusters: int | None = None, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Group the (items, width) rows. Equal rows share a group."""
        if self.n_clusters is not None and self.n_clusters < 1:
            raise InputError(f"The number of groups must be at least 1, not {self.n_clusters}.")
        self.features_ = validate_data(self, X, dtype=np.float32)
        seed = check_random_state(self.random_state).randint(2**30)
        self.labels_, self.embedding_ = group(self.features_, self.n_clusters, seed)
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The group of each (items, width) row; a row that was fitted keeps its own."""
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float32, reset=False)
        labels = Placer(self.features_, self.embedding_, self.labels_).assign(x)[0]
        new, old = copies(self.features_, x)
        labels[new] = self.labels_[old]
        return labels
