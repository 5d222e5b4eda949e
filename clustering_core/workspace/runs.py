"""The runs in a workspace: what was asked, how far it is, and how it ended."""

import json
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Json

from clustering_core.errors import InputError
from clustering_core.interests.catalogue import title
from clustering_core.request import Request
from clustering_core.workspace.database import Database
from clustering_core.workspace.files import new_id
from clustering_core.workspace.tracking import Status

State = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]
Wish = Literal["cancel", "finish"]
LossPoint = tuple[str, str, int, float]
"""Curve, term, step and value."""
Curve = dict[str, tuple[list[int], list[float]]]
"""Each term's steps and values."""

ORPHANED = "Regroup was closed before this run had finished."


class Plan(BaseModel):
    """What a run is to do."""

    model_config = ConfigDict(frozen=True)

    collection: str
    request: Request
    name: str = ""
    """Empty: named after the collection and the request."""
    applies: str | None = None
    """The run whose groups this collection's items are put into, instead of fitting new ones."""
    comparison: str | None = None
    """Shared by the runs of one comparison of methods."""


class Run(Plan):
    """A run as it was at the moment of reading."""

    id: str
    request: Json[Request]
    created: float
    state: State
    wish: Wish | None
    """What the user has asked of the running work."""
    status: Json[Status]
    error: str | None
    """One sentence on why it failed or was interrupted."""
    seconds: float
    """The working time so far."""

    @property
    def active(self) -> bool:
        """Whether more results may come."""
        return self.state in ("queued", "running")


class Runs:
    """Whoever works on a run holds its file lock, which the system frees if that process dies."""

    def __init__(self, root: Path, database: Database) -> None:
        self._root = root
        self._database = database

    def all(self, collection_id: str | None = None) -> list[Run]:
        """Newest first; with a collection, the runs on any reading of its files."""
        rows = self._database.read(
            "SELECT runs.* FROM runs JOIN collections ON collection = collections.id "
            "WHERE ? IS NULL OR content = (SELECT content FROM collections WHERE id = ?) "
            "ORDER BY runs.rowid DESC",
            *(collection_id, collection_id),
        )
        return [self._checked(Run(**row)) for row in rows]

    def get(self, run: str) -> Run:
        """The run with this id, or else the newest with this name."""
        rows = self._database.read(
            "SELECT * FROM runs WHERE ? IN (id, name) ORDER BY id = ? DESC, rowid DESC", run, run
        )
        if not rows:
            raise InputError(f"The workspace has no run called {run!r}.")
        return self._checked(Run(**rows[0]))

    def losses(self, run_id: str) -> dict[str, Curve]:
        """The training curves so far, by name."""
        curves: dict[str, Curve] = {}
        query = "SELECT curve, term, step, value FROM losses WHERE run = ? ORDER BY rowid"
        for curve, term, step, value in self._database.read(query, run_id):
            steps, values = curves.setdefault(curve, {}).setdefault(term, ([], []))
            steps.append(step)
            values.append(float("nan") if value is None else value)
        return curves

    def rename(self, run_id: str, name: str) -> None:
        """Give the run the name by which lists show it and the command line finds it."""
        if not name.strip():
            raise InputError("A run's name cannot be empty.")
        self._database.write("UPDATE runs SET name = ? WHERE id = ?", name.strip(), run_id)

    def cancel(self, run_id: str) -> None:
        """Stop the run. Clusterings that it has finished are kept."""
        self._database.write(
            "UPDATE runs SET wish = 'cancel', state = replace(state, 'queued', 'cancelled') "
            "WHERE id = ? AND state IN ('queued', 'running')",
            run_id,
        )

    def finish_early(self, run_id: str) -> None:
        """End training and keep the result so far."""
        self._database.write(
            "UPDATE runs SET wish = 'finish' WHERE id = ? AND state = 'running' AND wish IS NULL",
            run_id,
        )

    def delete(self, run_id: str) -> None:
        """Remove the run with its edits and maps. Work on it stops at its next report."""
        try:
            self._database.write("DELETE FROM runs WHERE id = ?", run_id)
        except InputError:  # The disk is too full even for that, until the files are gone.
            shutil.rmtree(self.folder(run_id), ignore_errors=True)
            self._database.write("DELETE FROM runs WHERE id = ?", run_id)
        shutil.rmtree(self.folder(run_id), ignore_errors=True)

    def folder(self, run_id: str) -> Path:
        """Where the run's arrays, names and checkpoints lie."""
        if not run_id.isalnum():
            raise InputError(f"The workspace has no run called {run_id!r}.")
        return self._root / "runs" / run_id

    def create(self, plan: Plan) -> str:
        """Queue a run for any supervisor on this workspace."""
        run_id = new_id()
        self._insert(run_id, plan, "queued")
        return run_id

    def create_claimed(self, plan: Plan) -> tuple[str, BaseFileLock]:
        """A run that the caller will work on itself, and its lock."""
        run_id = new_id()
        lock = self._lock(run_id)
        lock.acquire()
        self._insert(run_id, plan, "running")
        return run_id, lock

    def requeue(self, run_id: str) -> None:
        """Queue a run again that stopped short."""
        self._database.write(
            "UPDATE runs SET state = 'queued', wish = NULL, error = NULL, status = '{}' "
            "WHERE id = ? AND state IN ('failed', 'cancelled', 'interrupted')",
            run_id,
        )

    def claim_next(self) -> tuple[str, BaseFileLock] | None:
        """Take the oldest queued run and its lock. Comparisons let other runs go first."""
        query = "SELECT id FROM runs WHERE state = 'queued' ORDER BY comparison NOT NULL, rowid"
        for (run_id,) in self._database.read(query):
            if lock := self.claim(run_id, ("queued",)):
                return run_id, lock
        return None

    def claim(self, run_id: str, states: Iterable[State]) -> BaseFileLock | None:
        """Mark a run as running and return its lock, if it is free and in one of `states`."""
        lock = self._lock(run_id)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        if self._database.write(
            "UPDATE runs SET state = 'running', wish = NULL, error = NULL "
            "WHERE id = ? AND state IN (SELECT value FROM json_each(?))",
            *(run_id, json.dumps(list(states))),
        ):
            return lock
        lock.release()
        return None

    def report(
        self, run_id: str, status: Status, seconds: float, losses: Iterable[LossPoint]
    ) -> None:
        """Record how far a run is."""
        with self._database.transaction() as connection:
            update = "UPDATE runs SET status = ?, seconds = ? WHERE id = ?"
            if connection.execute(update, (status.model_dump_json(), seconds, run_id)).rowcount:
                connection.executemany(
                    "INSERT OR REPLACE INTO losses VALUES (?, ?, ?, ?, ?)",
                    [(run_id, *point) for point in losses],
                )

    def wish(self, run_id: str) -> Wish | None:
        """What the user has asked of a run. Deleting it counts as cancelling."""
        rows = self._database.read("SELECT wish FROM runs WHERE id = ?", run_id)
        return rows[0][0] if rows else "cancel"

    def end(self, run_id: str, state: State, error: str | None = None) -> None:
        """Record how a running run ended, and drop the first looks that it did not replace."""
        with self._database.transaction() as connection:
            update = "UPDATE runs SET state = ?, error = ? WHERE id = ? AND state = 'running'"
            if connection.execute(update, (state, error, run_id)).rowcount:
                connection.execute(
                    "DELETE FROM clusterings WHERE run = ? AND provisional", [run_id]
                )
        if not self._database.read("SELECT 1 FROM runs WHERE id = ?", run_id):
            self.delete(run_id)  # It was deleted while it worked, and may have written since.

    def _insert(self, run_id: str, plan: Plan, state: State) -> None:
        self.folder(run_id).mkdir(parents=True, exist_ok=True)
        inserted = self._database.write(
            "INSERT INTO runs (id, name, collection, request, applies, comparison, created, state) "
            "SELECT ?, coalesce(?, name || ?), id, ?, ?, ?, ?, ? FROM collections WHERE id = ?",
            *(run_id, plan.name.strip() or None, _purpose(plan), plan.request.model_dump_json()),
            *(plan.applies, plan.comparison, time.time(), state, plan.collection),
        )
        if not inserted:
            self.delete(run_id)
            raise InputError("This collection is no longer in the workspace.")

    def _lock(self, run_id: str) -> BaseFileLock:
        return FileLock(self.folder(run_id) / "lock", thread_local=False)

    def _checked(self, run: Run) -> Run:
        """A run that says it is running, but whose lock is free, has lost its process."""
        if run.state != "running":
            return run
        try:
            with self._lock(run.id).acquire(blocking=False):
                self.end(run.id, "interrupted", ORPHANED)
        except (Timeout, FileNotFoundError):
            return run
        except InputError:  # A full disk must not stop the list from which runs are deleted.
            return run.model_copy(update={"state": "interrupted", "error": ORPHANED})
        rows = self._database.read("SELECT * FROM runs WHERE id = ?", run.id)
        return Run(**rows[0]) if rows else run


def _purpose(plan: Plan) -> str:
    request = plan.request
    if plan.applies:
        return " in earlier groups"
    parts = [title(interest).lower() for interest in request.by]
    if request.discover:
        parts.append("discovery")
    purpose = " by " + ", ".join(parts) if parts else ""
    if plan.comparison:
        return f"{purpose} with {request.method}, seed {request.seed}"
    return purpose if request.method == "auto" else f"{purpose} with {request.method}"
