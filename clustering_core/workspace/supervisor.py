"""The thread that hands queued runs and jobs to worker processes.

One warm worker takes runs, and jobs that need its models. Maps and names have low-priority
workers of their own, started on demand: UMAP compiles for up to a minute and a naming model may
have to be downloaded, neither can be interrupted, and a new run must not wait for them.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Container
from dataclasses import dataclass, field

from filelock import BaseFileLock

from clustering_core.workspace.jobs import CRASHED, Job, Worker
from clustering_core.workspace.store import Store

POLL_SECONDS = 0.5
CANCEL_GRACE_SECONDS = 2.0
IDLE_SECONDS = 600.0
HEAD_START_SECONDS = 60.0
"""For this long a run has the machine to itself. Low priority alone still costs it a tenth."""
RUN_NICENESS, CHORE_NICENESS = 8, 18
"""Pages come before runs, and runs before maps and names."""

MAIN = "main"
WARM_MODULES = {
    MAIN: (
        "clustering_core.pipeline",
        "clustering_core.data.load",
        "clustering_core.methods.auto",
        "clustering_core.pipeline.grouping",
        "torch",
    ),
    "tsne": ("clustering_core.analysis.projections", "openTSNE"),
    "names": (),
    "umap": (),
}
"""Each worker and what it imports ahead, most urgent worker first."""


@dataclass
class _Claim:
    run_id: str
    lock: BaseFileLock
    job: Job
    began: float = field(default_factory=time.monotonic)
    cancelled_at: float | None = None


class Supervisor:
    """`on_done` is called, in the supervising thread, with the id of each run that has ended."""

    def __init__(self, store: Store, on_done: Callable[[str], None]) -> None:
        self._runs = store.runs
        self._on_done = on_done
        self._wake = threading.Event()
        self._workers = {
            lane: Worker(
                store.root, warm, RUN_NICENESS if lane == MAIN else CHORE_NICENESS, self.wake
            )
            for lane, warm in WARM_MODULES.items()
        }
        self._waiting: dict[str, deque[Job]] = {lane: deque() for lane in WARM_MODULES}
        self._claim: _Claim | None = None
        self._closing = False
        self._dispatching = threading.Lock()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Look for work now."""
        self._wake.set()

    def add(self, job: Job, lane: str = MAIN) -> Job:
        """Queue a job for one of the workers of `WARM_MODULES`."""
        self._waiting[lane].append(job)
        self.wake()
        return job

    def let_go(self, ids: Container[str]) -> None:
        """End work on these runs and collections, and the idle workers that may hold them open."""
        with self._dispatching:
            for worker in self._workers.values():
                if not worker.busy or worker.subject in ids:
                    worker.stop()
            self._workers[MAIN].start()

    def close(self) -> None:
        """End all workers. A run under way is left as interrupted, to be restarted."""
        self._closing = True
        self.wake()
        self._thread.join()
        for worker in self._workers.values():
            worker.stop()
        if self._claim:
            self._claim.lock.release()
        for waiting in self._waiting.values():
            for job in waiting:
                job.end(error="Regroup was closed.")

    def _supervise(self) -> None:
        self._workers[MAIN].start()
        said = ""
        while not self._closing:
            self._wake.clear()
            try:
                self._watch_run()
                with self._dispatching:
                    self._dispatch()
            except Exception as error:  # Such as a full disk: the next round tries again.
                if str(error) != said:
                    logging.getLogger(__name__).warning("Background work is held up: %s", error)
                said = str(error)
            self._wake.wait(POLL_SECONDS)

    def _watch_run(self) -> None:
        if not (claim := self._claim):
            return
        cancelled = self._runs.wish(claim.run_id) == "cancel"
        if cancelled and not claim.job.wait():
            claim.cancelled_at = claim.cancelled_at or time.monotonic()
            if time.monotonic() - claim.cancelled_at > CANCEL_GRACE_SECONDS:
                self._workers[MAIN].stop()
        if not claim.job.wait():
            return
        # A worker records its own endings. These take effect only where it could not.
        if cancelled:
            self._runs.end(claim.run_id, "cancelled")
        else:
            crashed = claim.job.error == CRASHED
            self._runs.end(claim.run_id, "interrupted" if crashed else "failed", claim.job.error)
        claim.lock.release()
        self._claim = None
        self._workers[MAIN].start()
        self._on_done(claim.run_id)

    def _dispatch(self) -> None:
        main, urgent = self._workers[MAIN], self._waiting[MAIN]
        if self._claim:
            # A run may take an hour, and a search should not wait for it.
            if urgent and not self._workers["names"].busy:
                self._workers["names"].start(urgent.popleft())
        elif not main.busy and urgent:
            main.start(urgent.popleft())
        elif not main.busy and (claimed := self._runs.claim_next()):
            self._claim = _Claim(*claimed, Job("run", claimed[0]))
            main.start(self._claim.job)
            self._workers["tsne"].start()
        self._dispatch_background()

    def _dispatch_background(self) -> None:
        """A job starts when the more urgent workers are free, but never holds those up."""
        turn = not self._claim or time.monotonic() - self._claim.began > HEAD_START_SECONDS
        for lane, worker in self._workers.items():
            if lane == MAIN:
                continue
            if turn and not worker.busy and self._waiting[lane]:
                worker.start(self._waiting[lane].popleft())
            turn = turn and not worker.busy
            if not worker.busy and time.monotonic() - worker.last_used > IDLE_SECONDS:
                worker.stop()
