"""What every kind of training data offers to the methods."""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Generator, Tensor

from clustering_core.arrays import Ints

RAW = "raw"
"""The view that changes nothing."""


class Inputs(ABC):
    """A collection's items as a network's input.

    Training sees only `data`: the distinct items, or a sample of them where they are many, held on
    the device. Its rows are the items `members`. `load` reads any of the `total` items.
    """

    chunk = 256
    """How many items to embed at a time."""

    def __init__(self, total: int, members: Ints, device: torch.device) -> None:
        self.total, self.members, self.device = total, members, device
        parts = np.array_split(members, -(-len(members) // self.chunk))
        self.data = torch.cat([self.load(part) for part in parts])

    def __len__(self) -> int:
        return len(self.members)

    @abstractmethod
    def load(self, items: Ints) -> Tensor:
        """Those items on the device, in the form of `data`."""

    def prepared(self, stored: Tensor) -> Tensor:
        """Rows in the form of `data`, as the network takes them."""
        return stored

    def raw(self, rows: Tensor) -> Tensor:
        """Rows of `data`, unchanged, as the network takes them."""
        return self.prepared(self.data[rows])

    def view(self, name: str, rows: Tensor, generator: Generator) -> Tensor:
        """A fresh draw of the named view of those rows of `data`."""
        return self.raw(rows) if name == RAW else self.altered(name, rows, generator)

    @abstractmethod
    def altered(self, name: str, rows: Tensor, generator: Generator) -> Tensor:
        """`view` for every name but `RAW`."""


def choices(high: int, like: Tensor, generator: Generator) -> Tensor:
    """One random position below `high` for each row of `like`."""
    return torch.randint(high, (len(like),), generator=generator, device=like.device)
