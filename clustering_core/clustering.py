"""One grouping of a collection's items, as plain data."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clustering_core.arrays import Floats, Ints
from clustering_core.data.wording import counted

ASIDE = -1
"""The label of an item that the user set aside."""

PROJECTIONS = {"tsne": "t-SNE", "umap": "UMAP"}
"""The maps that are drawn of a clustering's space, and their titles."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Clustering:
    """Row i of every array is item i of `Collection.items`."""

    name: str
    """`request.SINGLE`, the interest's name, or "1", "2", ... for a discovered grouping."""
    title: str
    """A plain heading, such as "Colour"."""
    labels: Ints
    """(items,) positions in `groups`, or `ASIDE`."""
    groups: tuple[str, ...]
    """The groups' distinct names. A group may be empty."""
    named: bool = False
    """Whether the names are the user's own words, which automatic naming must leave alone."""
    confidence: Floats
    """(items,) from 0 to 1."""
    space: Floats
    """(items, width) float32, in which Euclidean distance means what the user asked for."""
    basis: tuple[str, ...]
    """The feature blocks behind `space`, from which new items are placed."""
    notes: tuple[str, ...] = ()
    """Plain sentences on whether the grouping followed the request."""
    record: dict[str, NDArray[Any]] = field(default_factory=dict)
    """What the method noted while fitting, as numeric arrays: loss terms, snapshots, members."""
    provisional: bool = False
    """Made from the items read so far, with the rest `ASIDE`; a later one will replace it."""

    def __str__(self) -> str:
        count = counted(int(np.count_nonzero(self.sizes)), "group")
        return f"{self.title} in {count}" if self.name else count

    def __repr__(self) -> str:
        return f"<Clustering: {self}>"

    @property
    def sizes(self) -> Ints:
        """The number of items in each group."""
        return np.bincount(self.labels[self.labels != ASIDE], minlength=len(self.groups))
