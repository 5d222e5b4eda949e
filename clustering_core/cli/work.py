"""What the commands do, over the API and the store."""

from pathlib import Path
from typing import Any, NamedTuple

from filelock import BaseFileLock

from clustering_core import api, pipeline
from clustering_core.api.output import check_outside, checked_output
from clustering_core.api.result import Result, stored_result
from clustering_core.cli.summary import show_collection, show_comparison, show_result
from clustering_core.cli.terminal import displaying, say
from clustering_core.data.collection import Collection
from clustering_core.data.wording import counted, listing
from clustering_core.errors import InputError
from clustering_core.interests.example_table import with_matched_examples
from clustering_core.presentation.exports import TABLE_SUFFIXES, table_bytes
from clustering_core.request import Request
from clustering_core.workspace.execution import execute
from clustering_core.workspace.files import write_whole
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.store import Store
from clustering_core.workspace.tracking import Tracker

NOTICEABLE_SECONDS = 120


class Input(NamedTuple):
    """INPUT and its reading options."""

    location: str
    options: dict[str, Any]

    def load(self, out: Path | None, like: Collection | None = None) -> Collection:
        """Read and describe it, and make sure that `out` is no part of it."""
        with displaying() as display:
            progress = Tracker(display)
            collection = api.load(self.location, like=like, progress=progress, **self.options)
        if out:
            check_outside(out.expanduser().resolve(), collection)
        show_collection(collection)
        return collection


def table_output(out: Path | None, *inputs: str | Path | None) -> Path | None:
    """`out`, once it is known that a table can be written there."""
    if out:
        checked_output(out, TABLE_SUFFIXES, *inputs)
    return out


def cluster(
    source: Input, request: Request, name: str, out: Path | None, picture_names: bool
) -> None:
    """Fit in this process, as a run that the app can watch and cancel."""
    store = Store()
    collection = source.load(out)
    request = with_matched_examples(request, collection)
    pipeline.check(collection, request)
    seconds = pipeline.expected(collection, request).seconds
    if seconds > NOTICEABLE_SECONDS or request.depth == "full":
        say(f"This should take about {counted(max(round(seconds / 60), 1), 'minute')}.")
    plan = Plan(collection=store.collections.keep(collection).id, request=request, name=name)
    _deliver(_work_on(store, *store.runs.create_claimed(plan), collection, picture_names), out)


def resume(run: str, out: Path | None) -> None:
    """Work on a run again that was cancelled, was interrupted or failed."""
    store = Store()
    found = store.runs.get(run)
    collection = store.collections.open(found.collection)
    table_output(out, collection.source.location)
    lock = store.runs.claim(found.id, ("queued", "failed", "cancelled", "interrupted"))
    if lock is None:
        raise InputError(f"The run {found.name!r} is {found.state}, so it cannot be resumed.")
    _deliver(_work_on(store, found.id, lock, collection), out)


def apply(run: str, source: Input, out: Path) -> None:
    """Place new items. Nothing is added to the workspace but cached features."""
    table_output(out, source.location)
    result = _opened(run)
    table_output(out, result.collection.source.location)
    new = source.load(out, like=result.collection)
    with displaying() as display:
        placed = result.apply(new, Tracker(display))
    _deliver(placed, out)


def report(run: str, out: Path, title: str) -> None:
    """Write the HTML report, making the names and the map that it lacks."""
    result = _opened(run)
    with displaying() as display:
        result.report(out, title, Tracker(display))
    say(f"Wrote {out}. It contains your data.")


def export(run: str, out: Path) -> None:
    """Write a stored run's table."""
    _opened(run).to_file(out)
    say(f"Wrote {out}.")


def compare(source: Input, out: Path | None, **settings: Any) -> None:
    """Show, and perhaps write, the table of `api.compare`."""
    collection = source.load(out)
    with displaying() as display:
        table = api.compare(collection, progress=Tracker(display), **settings)
    show_comparison(table)
    if out:
        write_whole(out.expanduser().resolve(), table_bytes(table, out.suffix))
        say(f"Wrote {out}.")


def _opened(run: str) -> Result:
    result, found = api.open_run(run), Store().runs.get(run)
    if found.state != "done":
        made = listing(clustering.title for clustering in result.clusterings)
        say(f"The run has not finished ({found.state}), so it holds only {made}.", "yellow")
    return result


def _work_on(
    store: Store,
    run_id: str,
    lock: BaseFileLock,
    collection: Collection,
    picture_names: bool = False,
) -> Result:
    with displaying() as display:
        try:
            execute(store, run_id, collection, display)
        except KeyboardInterrupt:
            say(f"Stopped. To go on from what was saved: regroup resume {run_id}")
            raise
        finally:
            lock.release()
        if store.runs.get(run_id).state == "cancelled":
            raise InputError("The run was cancelled in the app.")
        result = stored_result(store, run_id, collection)
        if picture_names or collection.kind != "images":
            return result.named(Tracker(display))
    if not all(clustering.named for clustering in result.clusterings):
        say("Groups of pictures are numbered: --picture-names, the app and the report name them.")
    return result


def _deliver(result: Result, out: Path | None) -> None:
    if out:
        result.to_file(out)
    show_result(result)
    if out:
        say(f"Wrote {out}.")
    if result.run_id:
        say(f"Kept as run {result.run_id}. To explore it: regroup app")
