"""Frozen features as training data, with views that cost no further encoding."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from sklearn.utils.extmath import randomized_svd
from torch import Generator, Tensor

from clustering_core.analysis.kmeans import distinct
from clustering_core.analysis.neighbours import neighbours, search
from clustering_core.arrays import TINY, Floats, Ints, sample_rows, unit_rows
from clustering_core.methods.inputs.base import RAW, Inputs, choices

MOST_TRAINED = 20_000
LEAST_WIDTH = 20
NEAR, WIDE = 5, 20
"""The weak and the strong view are drawn from this many nearest neighbours."""
LENDERS = 3
"""An item borrows its residual from one of this many nearest encoded items."""


class Encoded(NamedTuple):
    """Real augmented views of a few items: their positions, and (items, width) features."""

    items: Ints
    views: Floats


@dataclass(frozen=True)
class Projection:
    """Centres the features and brings their mean variance to one.

    Wide features are also cut to their leading axes and compared by direction alone, since among
    many dimensions an item's length says little but how typical it is.
    """

    mean: Floats
    scale: float
    axes: Floats | None = None
    """(features, width)."""

    @classmethod
    def fit(cls, x: Floats, width: int | None) -> "Projection":
        """With no more than `width` features, or with None, the columns stay as they are."""
        mean = x.mean(axis=0, dtype=np.float64).astype(np.float32)
        if width is None or x.shape[1] <= width:
            return cls(mean, 1 / max(float((x - mean).std()), TINY))
        axes = randomized_svd(x - mean, min(width, len(x)), n_iter=3, random_state=0)[2].T
        return cls(mean, axes.shape[1] ** 0.5, axes)

    def __call__(self, x: Floats) -> Floats:
        centred = np.asarray(x, np.float32) - self.mean
        return self.scale * (centred if self.axes is None else unit_rows(centred @ self.axes))


class FeatureInputs(Inputs):
    """Views stand in for what an encoder would make of an augmented item.

    "weak" and "strong" are neighbours in feature space. "keep" and "change" add the residual
    (view minus original) of a similar item that was really augmented and encoded, or exchange
    columns with a random row; "weak" and "strong" include "keep" where it was encoded.
    """

    chunk = 2048

    def __init__(self, x: Floats, width: int | None, k: int, device: torch.device) -> None:
        """`width` is the number of principal components: None for all, 0 for two per group."""
        width = max(LEAST_WIDTH, 2 * k) if width == 0 else width
        unique = distinct(x).rows
        members = unique[sample_rows(len(unique), max(MOST_TRAINED, 20 * k))]
        self.x, self.k = x, k
        self.projection = Projection.fit(np.asarray(x[members], np.float32), width)
        self.residuals: dict[str, tuple[Tensor, Tensor]] = {}
        self.columns: Tensor | None = None
        super().__init__(len(x), members, device)
        self.width = self.data.shape[1]

    def load(self, items: Ints) -> Tensor:
        return torch.as_tensor(self.projection(self.x[items]), device=self.device)

    def lend(self, name: str, encoded: Encoded) -> None:
        """Take the view "keep" or "change" from real ones."""
        originals = self.projection(self.x[encoded.items])
        lenders = search(originals, self.data.cpu().numpy(), LENDERS).indices
        residuals = self.projection(encoded.views) - originals
        self.residuals[name] = self._resident(lenders), self._resident(residuals)

    def single_out(self, columns: Ints) -> None:
        """Let "keep" hold these columns fixed and "change" the others. Needs `width=None`."""
        self.columns = self._resident(np.isin(np.arange(self.width), columns))

    @cached_property
    def near(self) -> Tensor:
        """(rows, neighbours), nearest first, and never more than half of an average group.

        Only mutual neighbours count, repeated to fill the row, or the item itself if it has none.
        Otherwise the items of a small group would draw their views from the large ones around it.
        """
        count = int(np.clip(len(self) // (2 * self.k), 1, WIDE))
        indices, distances = neighbours(self.data.cpu().numpy(), count)
        mutual = distances <= (1 + 1e-4) * distances[indices, -1]
        indices = np.where(mutual, indices, np.arange(len(self))[:, None])
        first = np.argsort(~mutual, axis=1, kind="stable")
        cycle = np.arange(count) % np.maximum(mutual.sum(axis=1, keepdims=True), 1)
        rows = np.arange(len(self))[:, None]
        return self._resident(indices[rows, first[rows, cycle]])

    def altered(self, name: str, rows: Tensor, generator: Generator) -> Tensor:
        if name in ("weak", "strong"):
            reach = min(NEAR if name == "weak" else WIDE, self.near.shape[1])
            rows = self.near[rows, choices(reach, rows, generator)]
            return self.view("keep" if "keep" in self.residuals else RAW, rows, generator)
        if self.columns is not None:
            own = self.columns if name == "keep" else ~self.columns
            return torch.where(own, self.data[rows], self.data[choices(len(self), rows, generator)])
        lenders, residuals = self.residuals[name]
        return (
            self.data[rows] + residuals[lenders[rows, choices(lenders.shape[1], rows, generator)]]
        )

    def _resident(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.device)
