"""The user's corrections to a clustering, each saved as it is made."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from clustering_core.arrays import Ints
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.data.wording import counted
from clustering_core.errors import InputError
from clustering_core.workspace.outcomes import Group, Outcome
from clustering_core.workspace.results import Results

Rows = Sequence[int] | Ints
"""Positions of items."""
Change = Callable[[Clustering, Outcome], tuple[str, dict[str, Any]]]
"""From the state on view to a description of the edit and the fields of `Outcome` it changes."""


class Editor:
    """Edits one clustering. Groups are given by position, which no edit but `regroup` changes.

    So a group keeps its colour, and one session's merge cannot redirect another's click.
    """

    def __init__(self, results: Results, run_id: str, name: str) -> None:
        self._results = results
        self._key = (run_id, name)
        self._shelf = results.shelf(run_id)

    def rename(self, group: int, name: str) -> None:
        """Give a group the user's own name."""

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            _check_groups(now, [group])
            own = _own_name(now, name, group)
            # An emptied group gives up the name, so that it can be used again as it is.
            groups = [Group(name=f"{g.name} (empty)") if g == own else g for g in stored.groups]
            groups[group] = own
            return f"Renamed {now.groups[group]} to {own.name}", {"groups": tuple(groups)}

        self._apply(change)

    def rename_all(self, names: Mapping[int, str]) -> None:
        """Name several groups in one edit. Those that then share a name are merged."""

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            _check_groups(now, list(names))
            if not all(name.strip() for name in names.values()):
                raise InputError("A group's name cannot be empty.")
            groups, target = list(stored.groups), np.arange(len(now.groups))
            holders: dict[str, int] = {}
            for group in np.argsort(-now.sizes, kind="stable").tolist():
                name = names.get(group, now.groups[group]).strip()
                target[group] = holders.setdefault(name.casefold(), group)
                if target[group] != group:
                    groups[group] = Group(name=f"{name} (empty {group + 1})")
                elif group in names or name in map(str.strip, names.values()):
                    groups[group] = Group(name=name)
            labels = np.where(now.labels == ASIDE, ASIDE, target[now.labels])
            merged = (labels != now.labels).any()
            fields = self._relabel(now, stored, labels) if merged else {}
            verb = "Renamed and merged" if merged else "Renamed"
            return f"{verb} {counted(len(names), 'group')}", fields | {"groups": tuple(groups)}

        self._apply(change)

    def merge(self, groups: Sequence[int]) -> None:
        """Join groups into the one that the user has named, or else into the largest."""

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            _check_groups(now, groups)
            if len(set(groups)) < 2:
                raise InputError("Choose at least two groups to merge.")
            sizes = now.sizes
            kept = max(groups, key=lambda g: (stored.groups[g].formed_in is None, sizes[g]))
            labels = np.where(np.isin(now.labels, groups), kept, now.labels)
            others = ", ".join(now.groups[g] for g in groups if g != kept)
            return f"Merged {others} into {now.groups[kept]}", self._relabel(now, stored, labels)

        self._apply(change)

    def split(self, group: int, parts: int = 2) -> None:
        """Divide a group. Its largest part keeps a name that the user gave it."""
        from clustering_core.analysis.kmeans import kmeans, largest_first

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            _check_groups(now, [group])
            _check_fitted(now)
            rows = np.flatnonzero(now.labels == group)
            if not 2 <= parts <= len(rows):
                raise InputError(f"A group of {len(rows):,} cannot be split into {parts} parts.")
            part = largest_first(kmeans(now.space[rows], parts).labels)
            if not part.any():
                raise InputError("This group cannot be split, because its items are all alike.")
            positions = np.array([group, *range(len(now.groups), len(now.groups) + part.max())])
            labels = now.labels.astype(np.int64)
            labels[rows] = positions[part]
            fields = self._relabel(now, stored, labels)
            old, key = now.groups[group], fields["labels"]
            groups = [*stored.groups, *(Group(name=old, formed_in=key) for _ in positions[1:])]
            if groups[group].formed_in:
                groups[group] = Group(name=old, formed_in=key)
            return f"Split {old} into {len(positions)}", fields | {"groups": tuple(groups)}

        self._apply(change)

    def move(self, rows: Rows, group: int | str) -> None:
        """Move items into a group, or into a new one with the given name."""

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            groups, names = stored.groups, now.groups
            if isinstance(group, str) and group.strip() not in names:
                groups, names = (*groups, _own_name(now, group)), (*names, group.strip())
            target = names.index(group.strip()) if isinstance(group, str) else group
            if not 0 <= target < len(groups):
                raise InputError("That group no longer exists.")
            moved = _checked_rows(now, rows)
            labels = now.labels.astype(np.int64)
            labels[moved] = target
            pinned = np.union1d(self._shelf.get(stored.pinned), moved)
            fields = self._relabel(now, stored, labels, pinned) | {"groups": groups}
            return f"Moved {counted(len(moved), 'item')} to {names[target]}", fields

        self._apply(change)

    def set_aside(self, rows: Rows) -> None:
        """Take items out of every group. Moving them brings them back."""

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            chosen = _checked_rows(now, rows)
            labels = now.labels.astype(np.int64)
            labels[chosen] = ASIDE
            if (labels == ASIDE).all():
                raise InputError("At least one item must stay in a group.")
            pinned = np.setdiff1d(self._shelf.get(stored.pinned), chosen)
            return f"Set {counted(len(chosen), 'item')} aside", self._relabel(
                now, stored, labels, pinned
            )

        self._apply(change)

    def regroup(self, k: int) -> None:
        """Make `k` new groups in the same space. Items that were set aside stay so."""
        from clustering_core import pipeline

        def change(now: Clustering, _: Outcome) -> tuple[str, dict[str, Any]]:
            _check_fitted(now)
            fresh = Outcome.of(pipeline.regroup(now, k), self._shelf)
            return f"Regrouped into {len(fresh.groups)}", dict(fresh)

        self._apply(change)

    def learn(self, fit: Callable[[Clustering, dict[int, int]], Clustering]) -> None:
        """Let `fit` correct the rest from the moved items: see `Workspace.learn`."""

        def change(now: Clustering, stored: Outcome) -> tuple[str, dict[str, Any]]:
            _check_fitted(now)
            pinned = self._shelf.get(stored.pinned)
            if not len(pinned):
                raise InputError("Move a few items first: they are the examples to learn from.")
            learnt = Outcome.of(fit(now, {int(r): int(now.labels[r]) for r in pinned}), self._shelf)
            kept = {"groups": stored.groups, "pinned": stored.pinned}
            return f"Learnt from {counted(len(pinned), 'item')}", dict(learnt) | kept

        self._apply(change)

    def undo(self) -> None:
        """Take back the last edit, if there is one."""
        self._results.step(*self._key, forwards=False)

    def redo(self) -> None:
        """Make the last undone edit again, if there is one."""
        self._results.step(*self._key, forwards=True)

    def _apply(self, change: Change) -> None:
        def step(stored: Outcome) -> tuple[str, Outcome]:
            description, fields = change(stored.clustering(self._key[1], self._shelf), stored)
            return description, stored.model_copy(update=fields)

        self._results.edit(*self._key, step)

    def _relabel(
        self, now: Clustering, stored: Outcome, labels: Ints, pinned: Ints | None = None
    ) -> dict[str, Any]:
        """Store new labels with their confidence, which is full where the user chose the group."""
        from clustering_core.analysis.confidence import revised_confidence

        pinned = self._shelf.get(stored.pinned) if pinned is None else pinned
        sureness = revised_confidence(now, labels) if now.space.size else now.confidence.copy()
        sureness[pinned] = 1
        arrays = {"labels": labels, "confidence": sureness, "pinned": pinned}
        return {field: self._shelf.put(array) for field, array in arrays.items()}


def _check_groups(clustering: Clustering, groups: Sequence[int]) -> None:
    sizes = clustering.sizes
    if not all(0 <= group < len(sizes) and sizes[group] for group in groups):
        raise InputError("That group no longer exists.")


def _check_fitted(clustering: Clustering) -> None:
    if not clustering.space.size:
        raise InputError("These items were put into earlier groups: change those, and apply again.")


def _checked_rows(clustering: Clustering, rows: Rows) -> Ints:
    chosen = np.unique(np.asarray(rows, np.int64))
    if not len(chosen):
        raise InputError("Select some items first.")
    if chosen[0] < 0 or chosen[-1] >= len(clustering.labels):
        raise InputError("The selection holds items that are not in this collection.")
    return chosen


def _own_name(clustering: Clustering, name: str, group: int | None = None) -> Group:
    name = name.strip()
    if not name:
        raise InputError("A group's name cannot be empty.")
    if name in clustering.groups:
        holder = clustering.groups.index(name)
        if holder != group and clustering.sizes[holder]:
            raise InputError(f"Another group is already called {name}: merge the two instead.")
    return Group(name=name)
