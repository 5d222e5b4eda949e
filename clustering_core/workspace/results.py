"""Each clustering's history: the fit, then one step for each edit, and the step on view.

A step holds its whole outcome, so reading never repeats an edit and undoing moves a pointer.
"""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clustering_core.arrays import Floats, Ints
from clustering_core.clustering import PROJECTIONS, Clustering
from clustering_core.errors import InputError
from clustering_core.workspace.database import Database
from clustering_core.workspace.outcomes import Outcome
from clustering_core.workspace.runs import Runs
from clustering_core.workspace.shelf import GONE, Shelf

_OF = "run = ? AND name = ?"


class History(NamedTuple):
    """Descriptions of edits: those in force, oldest first, and those to redo, next first."""

    done: list[str]
    undone: list[str]


class Results:
    """Every read includes the user's edits. `name` is `Clustering.name`."""

    def __init__(self, database: Database, runs: Runs) -> None:
        self._database = database
        self._runs = runs

    def names(self, run_id: str) -> list[str]:
        """The names of the clusterings that the run has made so far."""
        query = "SELECT name FROM clusterings WHERE run = ? ORDER BY rowid"
        return [name for (name,) in self._database.read(query, run_id)]

    def all(self, run_id: str) -> tuple[Clustering, ...]:
        """The clusterings that the run has made so far."""
        return tuple(self.get(run_id, name) for name in self.names(run_id))

    def get(self, run_id: str, name: str) -> Clustering:
        """One clustering. Groups that edits have emptied keep their place, and others theirs."""
        return self.outcome(run_id, name).clustering(name, self.shelf(run_id))

    def fitted(self, run_id: str) -> tuple[Clustering, ...]:
        """The exception: the run's clusterings as the method made them."""
        query = "SELECT name, outcome FROM steps WHERE run = ? AND edit IS NULL ORDER BY id"
        return tuple(
            Outcome.model_validate_json(outcome).clustering(name, self.shelf(run_id))
            for name, outcome in self._database.read(query, run_id)
        )

    def stamp(self, run_id: str, name: str) -> str:
        """Changes whenever `get` would give something else: a cheap key for caches."""
        step, outcome = self._head(run_id, name)
        return f"{run_id}-{step}-{len(outcome.unnamed(self.shelf(run_id)))}"

    def maps(self, run_id: str, name: str) -> dict[str, Floats]:
        """The (items, 2) maps that exist by now, by projection."""
        space, shelf = self.outcome(run_id, name).space, self.shelf(run_id)
        found = {projection: shelf.map(space, projection) for projection in PROJECTIONS}
        return {projection: points for projection, points in found.items() if points is not None}

    def outliers(self, run_id: str, name: str, count: int) -> Ints:
        """The items farthest from their nearest neighbours, the farthest first."""
        survey = self.shelf(run_id).survey(self.outcome(run_id, name).space)
        return np.argsort(-survey.loneliness, kind="stable")[:count]

    def corrections(self, run_id: str, name: str) -> int:
        """The number of items that the user has moved, from which the rest can learn."""
        return len(self.shelf(run_id).get(self.outcome(run_id, name).pinned))

    def history(self, run_id: str, name: str) -> History:
        """What can be undone and redone."""
        steps = self._database.read(
            f"SELECT edit, id <= head FROM steps JOIN clusterings USING (run, name) WHERE {_OF} "
            "ORDER BY id",
            *(run_id, name),
        )[1:]
        return History([e for e, done in steps if done], [e for e, done in steps if not done])

    def outcome(self, run_id: str, name: str) -> Outcome:
        """The stored form of `get`."""
        return self._head(run_id, name)[1]

    def shelf(self, run_id: str) -> Shelf:
        """The run's files."""
        return Shelf(self._runs.folder(run_id))

    def put(self, run_id: str, clustering: Clustering) -> None:
        """Store a fit in place of a provisional one. A restarted run keeps what it had finished."""
        outcome, key = Outcome.of(clustering, self.shelf(run_id)), (run_id, clustering.name)
        with self._database.transaction() as connection:
            if connection.execute(
                "INSERT INTO clusterings SELECT id, ?, 0, ? FROM runs WHERE id = ? "
                "ON CONFLICT DO UPDATE SET provisional = excluded.provisional WHERE provisional",
                (clustering.name, clustering.provisional, run_id),
            ).rowcount:
                connection.execute(f"DELETE FROM steps WHERE {_OF}", key)
                _append(connection, key, None, outcome)

    def edit(
        self, run_id: str, name: str, change: Callable[[Outcome], tuple[str, Outcome]]
    ) -> None:
        """Append the step that `change` describes and makes, in place of any undone steps.

        Where another session edits meanwhile, `change` is run again on that session's outcome.
        """
        key = (run_id, name)
        while True:
            step, before = self._head(*key)
            if before.provisional:
                raise InputError("This is only a first look: correct it once the run has finished.")
            description, after = change(before)
            with self._database.transaction() as connection:
                query = f"SELECT 1 FROM clusterings WHERE {_OF} AND head = ?"
                if connection.execute(query, (*key, step)).fetchone():
                    connection.execute(f"DELETE FROM steps WHERE {_OF} AND id > ?", (*key, step))
                    _append(connection, key, description, after)
                    return

    def step(self, run_id: str, name: str, forwards: bool) -> None:
        """Put the next or the previous step on view, if there is one."""
        nearest, side = ("min", ">") if forwards else ("max", "<")
        self._database.write(
            f"UPDATE clusterings SET head = coalesce((SELECT {nearest}(id) FROM steps "
            f"WHERE {_OF} AND id {side} head), head) WHERE {_OF}",
            *(run_id, name) * 2,
        )

    def _head(self, run_id: str, name: str) -> tuple[int, Outcome]:
        rows = self._database.read(
            f"SELECT id, outcome FROM steps WHERE id = (SELECT head FROM clusterings WHERE {_OF})",
            *(run_id, name),
        )
        if not rows:
            raise InputError(GONE)
        return rows[0]["id"], Outcome.model_validate_json(rows[0]["outcome"])


def _append(
    connection: sqlite3.Connection, key: tuple[str, str], edit: str | None, outcome: Outcome
) -> None:
    step = connection.execute(
        "INSERT INTO steps (run, name, edit, outcome) VALUES (?, ?, ?, ?)",
        (*key, edit, outcome.model_dump_json()),
    ).lastrowid
    connection.execute(f"UPDATE clusterings SET head = ? WHERE {_OF}", (step, *key))
