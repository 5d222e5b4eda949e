"""`auto` as a scikit-learn estimator on any array."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from clustering_core.analysis.group_count import count_curves
from clustering_core.analysis.kmeans import kmeans, largest_first, nearest_centres
from clustering_core.arrays import Ints, group_means, sample_rows


class Auto(ClusterMixin, BaseEstimator):
    """Groups rows; after `fit`, `labels_` is (items,) and `space_` is (items, at most 64)."""

    def __init__(self, n_clusters: int | None = None, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        x = validate_data(self, X, dtype=np.float32)
        sample = x[sample_rows(len(x), 20_000)]
        axes = np.linalg.eigh(np.atleast_2d(np.cov(sample.T, bias=True)))[1][:, ::-1][:, :64]
        self.space_ = x @ axes.astype(np.float32)
        k = self.n_clusters or count_curves(self.space_, self.random_state).recommended
        self.labels_ = largest_first(kmeans(self.space_, k, self.random_state).labels)
        self.centres_ = group_means(x, self.labels_, self.labels_.max() + 1)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float32, reset=False)
        return nearest_centres(x, self.centres_)[0]
