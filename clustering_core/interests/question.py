"""What a lens is asked, and the space that it answers with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from clustering_core.arrays import Floats, Ints
from clustering_core.augmentations.registry import Recipe
from clustering_core.clustering import Clustering
from clustering_core.encoding.features import Features
from clustering_core.methods.task import Fit, Task

VIEWED_ITEMS = 256


@dataclass(frozen=True, kw_only=True, eq=False)
class Question:
    """One interest, put to items that are in the order of their content hashes."""

    features: Features
    basis: tuple[str, ...]
    """The feature blocks that can see the attribute."""
    keep: Recipe = field(default_factory=dict)
    change: Recipe = field(default_factory=dict)
    words: tuple[str, ...] = ()
    name: str = ""
    k: int | None = None
    seed: int = 0
    pinned: Mapping[int, str] = field(default_factory=dict)
    """The user's examples: row to group name."""
    earlier: tuple[Clustering, ...] = ()

    def task(self) -> Task:
        """The same question for a method, with its defaults."""
        return Task(
            features=self.features,
            basis=self.basis,
            k=self.k,
            seed=self.seed,
            progress=self.features.progress,
            keep=self.keep,
            change=self.change,
            name=self.name,
        )

    def report(self, doing: str, step: int, terms: Mapping[str, float]) -> None:
        """One point of a loss curve. A first look at a sample draws a curve of its own."""
        curve = f"{doing} {len(self.features.items):,} items"
        self.features.progress.loss(f"{self.name}: {curve}" if self.name else curve, step, terms)

    @property
    def viewed_rows(self) -> Ints:
        """The rows whose augmented copies are encoded: in hash order, a fair sample."""
        return np.arange(min(len(self.features.items), VIEWED_ITEMS))


@dataclass(frozen=True, kw_only=True, eq=False)
class Space:
    """Coordinates in which Euclidean distance means what the user asked for."""

    values: Floats
    """(items, width)."""
    basis: tuple[str, ...]
    project: Callable[[Floats], Floats] | None = None
    """Brings other rows of `features.get(basis)`, such as augmented copies, into the space."""
    labels: Ints | None = None
    """The groups, where the lens has found them on its way."""
    groups: tuple[str, ...] = ()
    """Their names, where the user gave them."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, fit: Fit) -> Self:
        """A method's answer."""
        return cls(values=fit.space, basis=fit.basis, labels=fit.labels, notes=fit.notes)

    @property
    def cut(self) -> Ints:
        """The labels of a space that is known to have them."""
        assert self.labels is not None
        return self.labels
