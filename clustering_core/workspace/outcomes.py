"""A clustering as it is stored: plain values, and keys of arrays on the run's shelf."""

from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from clustering_core.clustering import Clustering
from clustering_core.data.wording import numbered_repeats
from clustering_core.workspace.shelf import Shelf


class Group(BaseModel):
    """A group's name, which stays with it through later edits."""

    model_config = ConfigDict(frozen=True)

    name: str
    formed_in: str | None = None
    """The key of the labels that it is named from, once those have automatic names.

    None where `name` is the user's own.
    """


class Outcome(BaseModel):
    """The state of one clustering after a fit or an edit."""

    model_config = ConfigDict(frozen=True)

    title: str
    groups: tuple[Group, ...]
    labels: str
    confidence: str
    space: str
    basis: tuple[str, ...]
    notes: tuple[str, ...]
    record: dict[str, str]
    pinned: str
    """The positions of the items that the user has moved."""
    provisional: bool

    @classmethod
    def of(cls, clustering: Clustering, shelf: Shelf) -> Self:
        """Store the arrays of a clustering whose groups are all new."""
        labels = shelf.put(clustering.labels)
        formed_in = None if clustering.named else labels
        return cls(
            title=clustering.title,
            groups=tuple(Group(name=name, formed_in=formed_in) for name in clustering.groups),
            labels=labels,
            confidence=shelf.put(clustering.confidence),
            space=shelf.put(clustering.space),
            basis=clustering.basis,
            notes=clustering.notes,
            record={key: shelf.put(array) for key, array in clustering.record.items()},
            pinned=shelf.put(np.empty(0, np.int64)),
            provisional=clustering.provisional,
        )

    def clustering(self, name: str, shelf: Shelf) -> Clustering:
        """The clustering, with whichever automatic names exist by now."""
        return Clustering(
            name=name,
            title=self.title,
            labels=shelf.get(self.labels),
            groups=self._names(shelf),
            named=all(group.formed_in is None for group in self.groups),
            confidence=shelf.get(self.confidence),
            space=shelf.get(self.space),
            basis=self.basis,
            notes=self.notes,
            record={key: shelf.get(array) for key, array in self.record.items()},
            provisional=self.provisional,
        )

    def unnamed(self, shelf: Shelf) -> list[str]:
        """The keys of the labels whose automatic names are still to be made."""
        return [key for key, names in self._automatic(shelf).items() if names is None]

    def _automatic(self, shelf: Shelf) -> dict[str, list[str] | None]:
        keys = dict.fromkeys(group.formed_in for group in self.groups)
        return {key: shelf.names(key) for key in keys if key}

    def _names(self, shelf: Shelf) -> tuple[str, ...]:
        """Distinct names. Where two clash, the user's own keeps its spelling."""
        automatic = self._automatic(shelf)
        wanted = {}
        for position, group in sorted(enumerate(self.groups), key=lambda g: bool(g[1].formed_in)):
            found = automatic.get(group.formed_in or "") or []
            wanted[position] = found[position] if position < len(found) else group.name
        names = dict(zip(wanted, numbered_repeats(wanted.values()), strict=True))
        return tuple(names[position] for position in range(len(self.groups)))
