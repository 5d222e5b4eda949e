"""Fits see items in the order of their content, so that the order of the rows cannot matter."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clustering_core.arrays import Ints
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.data.items import Items, Vectors
from clustering_core.encoding.features import MOST_COPIED_VECTORS


@dataclass(frozen=True, eq=False)
class Ordered:
    """`items[j]` is row `rows[j]` of the `count` items, and equals `items[first[j]]`."""

    items: Items
    rows: Ints
    first: Ints
    count: int

    @classmethod
    def of(cls, items: Items) -> Self:
        """All the items, sorted by content hash."""
        if isinstance(items, Vectors) and len(items) > MOST_COPIED_VECTORS:
            return cls(items, np.arange(len(items)), np.arange(len(items)), len(items))
        keys = np.array(items.keys)
        rows = keys.argsort(kind="stable")
        return cls(items.take(rows), rows, keys[rows].searchsorted(keys[rows]), len(items))

    def head(self, size: int) -> Self:
        """The first items, which are a fair sample."""
        items = self.items.take(range(size))
        return replace(self, items=items, rows=self.rows[:size], first=self.first[:size])

    def restore(self, clustering: Clustering) -> Clustering:
        """The clustering in the collection's order. Items beyond `rows` are set aside."""
        if np.array_equal(self.rows, np.arange(self.count)):
            return clustering
        labels = np.full(self.count, ASIDE)
        confidence = np.zeros(self.count, np.float32)
        space = np.zeros((self.count, clustering.space.shape[1]), np.float32)
        labels[self.rows] = clustering.labels
        confidence[self.rows] = clustering.confidence
        space[self.rows] = clustering.space
        record = dict(clustering.record)
        if "sample_rows" in record:
            record["sample_rows"] = self.rows[record["sample_rows"]]
        return replace(
            clustering,
            labels=labels,
            confidence=confidence,
            space=space,
            record=record,
            provisional=len(self.rows) < self.count,
        )
