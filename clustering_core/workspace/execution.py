"""Working on one run and recording it, alike in the worker and on the command line."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from clustering_core.clustering import Clustering
from clustering_core.errors import OUT_OF_MEMORY, InputError, is_out_of_memory
from clustering_core.progress import Progress
from clustering_core.workspace.files import explaining_full_disk
from clustering_core.workspace.runs import LossPoint, Run, Runs, State, Wish
from clustering_core.workspace.store import Store
from clustering_core.workspace.tracking import Status, Tracker

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection

Watcher = Callable[[Status], None]


class Cancelled(BaseException):
    """Not an `Exception`, so that no library's catch-all on the way up can swallow it."""


class Recorder(Tracker):
    """Writes a run's progress to the workspace, and brings back what the user wishes."""

    def __init__(self, runs: Runs, run_id: str, watcher: Watcher | None) -> None:
        super().__init__(self._record)
        self._runs, self._run_id, self._watcher = runs, run_id, watcher
        self._losses: list[LossPoint] = []
        self._wish: Wish | None = None
        self._started = time.monotonic()

    def loss(self, curve: str, step: int, terms: Mapping[str, float]) -> None:
        self._losses += [(curve, term, int(step), float(value)) for term, value in terms.items()]
        self.advance(0)

    def should_finish(self) -> bool:
        self.advance(0)
        return self._wish == "finish"

    def end(self, state: State, error: str | None = None) -> None:
        """Write the last losses, the time taken and how the run ended."""
        self._write(self.status)
        self._runs.end(self._run_id, state, error)

    def _write(self, status: Status) -> None:
        losses, self._losses = self._losses, []
        self._runs.report(self._run_id, status, time.monotonic() - self._started, losses)

    def _record(self, status: Status) -> None:
        self._write(status)
        if self._watcher:
            self._watcher(status)
        self._wish = self._runs.wish(self._run_id)
        if self._wish == "cancel":
            raise Cancelled


def execute(
    store: Store,
    run_id: str,
    collection: "Collection | None" = None,
    watcher: Watcher | None = None,
    first_looks: bool = False,
) -> None:
    """Work on a claimed run and record how it ended. An error is recorded, then raised again.

    `collection` spares reading the run's collection where the caller has it already.
    `first_looks` bridges a long wait with provisional clusterings, for someone who is watching.
    """
    recorder = Recorder(store.runs, run_id, watcher)
    try:
        with explaining_full_disk():
            recorder.stage("Getting ready")
            run = store.runs.get(run_id)
            if collection is None:
                collection = store.collections.open(run.collection)
            for clustering in _clusterings(store, run, collection, recorder, first_looks):
                store.results.put(run_id, clustering)
    except Cancelled:
        recorder.end("cancelled")
    except KeyboardInterrupt:
        recorder.end("cancelled")
        raise
    except Exception as error:
        recorder.end("failed", explain(error))
        raise
    else:
        shutil.rmtree(store.runs.folder(run_id) / "checkpoints", ignore_errors=True)
        recorder.end("done")


def explain(error: Exception) -> str:
    """One sentence for the user. An error that is not theirs to fix is also logged in full."""
    if isinstance(error, InputError):
        return str(error)
    if is_out_of_memory(error):
        return OUT_OF_MEMORY
    logging.getLogger(__name__).debug("Unexpected error", exc_info=error)
    reason = str(error).strip().partition("\n")[0]
    return f"Regroup met an unexpected error ({type(error).__name__}: {reason})."


def _clusterings(
    store: Store, run: Run, collection: "Collection", progress: Progress, first_looks: bool
) -> Iterable[Clustering]:
    from clustering_core import pipeline

    if not run.applies:
        checkpoints = store.runs.folder(run.id) / "checkpoints"
        checkpoints.mkdir(exist_ok=True)
        provisional = first_looks and not run.comparison
        return pipeline.run(collection, run.request, progress, checkpoints, provisional=provisional)
    earlier = store.runs.get(run.applies)
    known = store.collections.open(earlier.collection)
    return pipeline.apply(known, store.results.all(earlier.id), collection, progress)
