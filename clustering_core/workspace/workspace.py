"""The store together with background work: all that the pages talk to."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from clustering_core.clustering import PROJECTIONS
from clustering_core.errors import InputError
from clustering_core.paths import home
from clustering_core.request import Request
from clustering_core.workspace.files import new_id
from clustering_core.workspace.jobs import Job
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.store import Store
from clustering_core.workspace.supervisor import MAIN, Supervisor

RETRY_SECONDS = 300


class Workspace(Store):
    """Every method returns at once; the work goes on in other processes.

    Reading and editing go through `collections`, `runs`, `results` and `edit`, as in `Store`.
    """

    def __init__(self) -> None:
        super().__init__()
        self._supervisor: Supervisor | None = None
        self._chores: dict[tuple[str, ...], Job] = {}
        self._lock = threading.RLock()

    def start(self) -> Supervisor:
        """Warm the worker up and take on queued runs. The first piece of work does so too."""
        with self._lock:
            if not self._supervisor:
                self.sweep()
                self._supervisor = Supervisor(self, self._after_run)
            return self._supervisor

    def close(self) -> None:
        """End all background work."""
        if self._supervisor:
            self._supervisor.close()
        self._supervisor = None
        self._chores.clear()

    def submit(self, collection_id: str, request: Request, name: str = "") -> str:
        """Queue a run and return its id. An impossible request raises `InputError` instead."""
        return self._queue([Plan(collection=collection_id, request=request, name=name)])[0]

    def compare(
        self, collection_id: str, request: Request, methods: Sequence[str], seeds: int = 3
    ) -> str:
        """Queue a run for each method and seed; return the `Run.comparison` that they share.

        `comparison.stored_table` sums them up.
        """
        from clustering_core.workspace.comparison import variations

        comparison = new_id()
        self._queue(
            [
                Plan(collection=collection_id, request=variation, comparison=comparison)
                for variation in variations(request, methods, seeds)
            ]
        )
        return comparison

    def apply(self, run_id: str, collection_id: str) -> str:
        """Queue a run that puts another collection's items into a run's corrected groups."""
        run = self.runs.get(run_id)
        if not self.results.names(run.id):
            raise InputError("This run has no groups to put new items into.")
        return self._queue([Plan(collection=collection_id, request=run.request, applies=run.id)])[0]

    def restart(self, run_id: str) -> None:
        """Take up a run that stopped short, from its cached features and checkpoints."""
        self.runs.requeue(run_id)
        self.start().wake()

    def learn(self, run_id: str, name: str) -> Job:
        """Regroup the rest of a clustering from the user's moves, as one edit."""
        return self.start().add(Job("learn", run_id, name), MAIN)

    def search(self, collection_id: str, query: str, count: int = 60) -> Job:
        """The job's result lists the positions of the items nearest to the words, best first."""
        return self.start().add(Job("search", collection_id, query, count), MAIN)

    def near_duplicates(self, collection_id: str) -> Job:
        """The job's result lists sets of items that are almost the same, by position."""
        return self.start().add(Job("near_duplicates", collection_id), MAIN)

    def training_maps(self, run_id: str, name: str) -> Job:
        """The job's result lists an (items, 2) map for each of `record["snapshot_spaces"]`."""
        return self.start().add(Job("training_maps", run_id, name), "tsne")

    def complete(self, run_id: str, name: str) -> dict[str, Job]:
        """Have made what a clustering lacks of "tsne", "names" and "umap"; cheap to call often.

        Returns the job of each missing one. One that failed stays there with its `error` for some
        minutes before it is tried again. First looks and newly placed items get none of them.
        """
        outcome, maps = self.results.outcome(run_id, name), self.results.maps(run_id, name)
        if outcome.provisional or self.runs.get(run_id).applies:
            return {}
        jobs = {
            projection: self._chore(
                projection, outcome.space, Job("draw_map", run_id, name, projection)
            )
            for projection in PROJECTIONS
            if projection not in maps
        }
        if unnamed := outcome.unnamed(self.results.shelf(run_id)):
            jobs["names"] = self._chore("names", unnamed[-1], Job("name_groups", run_id, name))
        return jobs

    def delete_collection(self, collection_id: str) -> None:
        """As in `Store`, once no worker can write features of it again."""
        ids = [run.id for run in self.runs.all(collection_id)]
        for run_id in ids:
            self.runs.cancel(run_id)
        if self._supervisor:
            self._supervisor.let_go(ids + [c.id for c in self.collections.readings(collection_id)])
        super().delete_collection(collection_id)

    def _queue(self, plans: list[Plan]) -> list[str]:
        from clustering_core import pipeline

        for plan in plans:
            if not plan.applies:
                pipeline.check(self.collections.open(plan.collection), plan.request)
        run_ids = [self.runs.create(plan) for plan in plans]
        self.start().wake()
        return run_ids

    def _chore(self, lane: str, subject: str, job: Job) -> Job:
        """The job that is making this already, or has failed to; otherwise `job`, now queued."""
        with self._lock:
            key = (lane, subject, *job.order)
            known = self._chores.get(key)
            if not known or time.monotonic() >= known.ended_at + RETRY_SECONDS * bool(known.error):
                self._chores[key] = self.start().add(job, lane)
            return self._chores[key]

    def _after_run(self, run_id: str) -> None:
        with suppress(InputError):  # The run may have been deleted.
            run = self.runs.get(run_id)
            if run.state == "done" and not run.comparison:
                for name in self.results.names(run_id):
                    self.complete(run_id, name)


_SHARED: dict[Path, Workspace] = {}
_SHARED_LOCK = threading.Lock()


def shared_workspace() -> Workspace:
    """This process's one `Workspace` for the current `paths.home()`."""
    with _SHARED_LOCK:
        if home() not in _SHARED:
            _SHARED[home()] = Workspace()
        return _SHARED[home()]
