import errno
import os
from dataclasses import replace

import pytest

from clustering_core import pipeline
from clustering_core.errors import InputError
from clustering_core.request import Request
from clustering_core.workspace import tracking
from clustering_core.workspace.execution import execute
from clustering_core.workspace.runs import ORPHANED, Plan
from clustering_core.workspace.store import Store


@pytest.fixture
def plan(blobs_id):
    return Plan(collection=blobs_id, request=Request(k=3))


@pytest.fixture
def run(store, plan):
    run_id, lock = store.runs.create_claimed(plan)
    yield run_id
    lock.release()


@pytest.fixture
def work_as(store, run, monkeypatch):
    """Executes the run with the given generator, which takes a `Progress`, as its pipeline."""

    def work(script):
        monkeypatch.setattr(tracking, "PUBLISH_SECONDS", 0)
        monkeypatch.setattr(pipeline, "run", lambda c, r, progress, *_, **__: script(progress))
        execute(store, run)

    return work


def test_another_process_sees_progress_and_each_clustering_at_once(run, work_as, blobs):
    seen = []

    def script(progress):
        yield blobs
        progress.device("CPU")
        progress.note("Mind this.")
        progress.stage("Training", 8, "epochs")
        progress.advance(2)
        progress.loss("Fit", 0, {"total": 3.0, "part": 1.0})
        progress.loss("Fit", 1, {"total": 2.0, "part": 0.5})
        other = Store()
        seen.extend([other.runs.get(run), other.runs.losses(run), other.results.names(run)])

    work_as(script)
    during, losses, names = seen
    status = during.status
    assert (during.state, status.stage, status.fraction) == ("running", "Training", 0.25)
    assert (status.unit, status.device, status.notes) == ("epochs", "CPU", ("Mind this.",))
    assert losses == {"Fit": {"total": ([0, 1], [3, 2]), "part": ([0, 1], [1, 0.5])}}
    assert names == [""]
    assert Store().runs.get(run).state == "done"


def test_the_time_left_follows_the_pace_of_the_stage(monkeypatch):
    clock, published = [100.0], []
    monkeypatch.setattr(tracking.time, "monotonic", lambda: clock[0])
    tracker = tracking.Tracker(published.append)
    tracker.stage("Encoding", 50)
    clock[0] += 4
    tracker.advance(10)
    tracker.advance(1)
    assert [(s.done, s.seconds_left) for s in published] == [(0, None), (10, 16)]


def test_cancelling_keeps_finished_clusterings_and_drops_first_looks(store, run, work_as, blobs):
    def script(progress):
        yield replace(blobs, name="a", provisional=True)
        yield replace(blobs, name="b", provisional=True)
        with pytest.raises(InputError, match="first look"):
            store.edit(run, "a").rename(0, "Too early")
        yield replace(blobs, name="a")
        Store().runs.cancel(run)
        progress.advance()
        yield replace(blobs, name="b")

    work_as(script)
    assert store.runs.get(run).state == "cancelled"
    assert [(c.name, c.provisional) for c in store.results.all(run)] == [("a", False)]


def test_finishing_early_reaches_the_training_loop(store, run, work_as, blobs):
    answers = []

    def script(progress):
        answers.append(progress.should_finish())
        store.runs.finish_early(run)
        answers.append(progress.should_finish())
        yield blobs

    work_as(script)
    assert (answers, store.runs.get(run).state) == ([False, True], "done")


def test_a_run_deleted_while_it_works_stops_and_leaves_no_files(store, run, work_as, blobs):
    def script(progress):
        store.runs.delete(run)
        (store.runs.folder(run) / "checkpoints").mkdir(parents=True)
        progress.advance()
        yield blobs

    work_as(script)
    assert list((store.root / "runs").iterdir()) == []


def test_a_full_disk_is_named_and_spares_finished_work(store, run, work_as, blobs, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def script(_):
        yield replace(blobs, name="a")
        monkeypatch.setattr(os, "fsync", full)
        yield replace(blobs, name="b", labels=blobs.labels[::-1])

    with pytest.raises(InputError):
        work_as(script)
    failed = store.runs.get(run)
    assert (failed.state, failed.error.partition(":")[0]) == ("failed", "The disk is full")
    assert [c.labels.tolist() for c in store.results.all(run)] == [blobs.labels.tolist()]
    assert not list(store.root.rglob("*.partial"))


@pytest.mark.parametrize(
    ("error", "sentence"),
    [
        (InputError("Too few items."), "Too few items."),
        (MemoryError(), "There was not enough memory"),
        (ZeroDivisionError("oops\nmore"), "unexpected error (ZeroDivisionError: oops)."),
    ],
)
def test_a_failure_is_recorded_as_one_sentence(store, run, work_as, error, sentence):
    def script(_):
        raise error

    with pytest.raises(type(error)):
        work_as(script)
    assert sentence in store.runs.get(run).error


def test_a_run_is_interrupted_once_its_lock_is_free_and_can_be_queued_again(store, plan):
    run_id, lock = store.runs.create_claimed(plan)
    assert Store().runs.get(run_id).state == "running"
    lock.release()
    assert [(r.state, r.error) for r in Store().runs.all()] == [("interrupted", ORPHANED)]
    store.runs.requeue(run_id)
    assert (store.runs.get(run_id).state, store.runs.get(run_id).error) == ("queued", None)


def test_each_queued_run_is_claimed_once_and_comparisons_go_last(store, plan):
    compared = store.runs.create(plan.model_copy(update={"comparison": "c"}))
    first, cancelled, second = (store.runs.create(plan) for _ in range(3))
    store.runs.cancel(cancelled)
    claims = [Store().runs.claim_next() for _ in range(4)]
    assert [claim and claim[0] for claim in claims] == [first, second, compared, None]


def test_a_name_finds_the_newest_run_that_has_it(store, plan):
    named = plan.model_copy(update={"name": "nightly"})
    old, new = store.runs.create(named), store.runs.create(named)
    assert (store.runs.get("nightly").id, store.runs.get(old).id) == (new, old)
    with pytest.raises(InputError, match="no run called 'weekly'"):
        store.runs.get("weekly")


def test_a_run_id_cannot_name_another_folder(store, blobs_id):
    with pytest.raises(InputError, match="no run called"):
        store.runs.delete("..")
    assert len(Store().collections.open(blobs_id)) == 30
