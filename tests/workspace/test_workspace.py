"""Background work, with real worker processes."""

import io
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from clustering_core.errors import InputError
from clustering_core.request import Request
from clustering_core.workspace.comparison import stored_table
from clustering_core.workspace.jobs import CRASHED
from clustering_core.workspace.runs import ORPHANED
from clustering_core.workspace.store import Store

QUICK = Request(method="kmeans", k=3)


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)
    return value


def ended(store, run_id):
    until(lambda: not store.runs.get(run_id).active)
    return store.runs.get(run_id)


def workers(parent=None):
    """A process's live workers, the main one first."""
    found = []
    for child in psutil.Process(parent).children():
        try:
            if "clustering_core.workspace.worker" in child.cmdline():
                found.append((child.nice(), "torch" not in child.cmdline(), child))
        except psutil.Error:
            continue
    return [child for *_, child in sorted(found, key=lambda entry: entry[:2])]


@pytest.fixture
def frozen(workspace):
    """The main worker, suspended: it answers nothing, like one in a call that does not return."""
    before = set(workers())
    workspace.start()
    worker = until(lambda: set(workers()) - before).pop()
    worker.suspend()
    return worker


def test_a_run_goes_on_to_names_and_maps_and_its_worker_serves_what_follows(workspace):
    wine = workspace.collections.add("demo:wine")
    run_id = workspace.submit(wine.id, QUICK)
    assert ended(workspace, run_id).state == "done"
    until(lambda: set(workspace.complete(run_id, "")) <= {"umap"})
    assert workspace.results.maps(run_id, "")["tsne"].shape == (178, 2)
    assert "proline" in " ".join(workspace.results.get(run_id, "").groups)

    workspace.edit(run_id, "").move([0, 1, 2], "Mine")
    workspace.learn(run_id, "").result()
    assert workspace.results.history(run_id, "").done[-1] == "Learnt from 3 items"

    new = workspace.collections.add("demo:wine", like=wine.id)
    applied = ended(workspace, workspace.apply(run_id, new.id))
    placed, corrected = (workspace.results.get(each, "") for each in (applied.id, run_id))
    assert placed.groups == corrected.groups
    assert np.array_equal(placed.labels, corrected.labels)
    assert workspace.complete(applied.id, "") == {}

    with pytest.raises(InputError, match="Only pictures and texts"):
        workspace.search(wine.id, "red").result()

    comparison = workspace.compare(wine.id, QUICK, ["kmeans", "auto"], seeds=2)
    until(lambda: not any(run.active for run in workspace.runs.all()))
    table = stored_table(workspace, comparison)
    assert table[["method", "seeds"]].to_numpy().tolist() == [["kmeans", 2], ["auto", 2]]
    assert table["nmi"].min() > 0.8


def test_an_impossible_request_is_refused_before_it_is_queued(workspace, blobs_id):
    with pytest.raises(InputError, match="31 groups are more than the 30 items"):
        workspace.submit(blobs_id, Request(k=31))
    assert workspace.runs.all() == []


def test_a_new_run_does_not_wait_for_a_map(workspace, finished_run, blobs_id):
    before = set(workers())
    jobs = workspace.complete(finished_run(), "")
    until(lambda: len(set(workers()) - before) == 2)
    mapper = [worker for worker in workers() if worker not in before][-1]
    mapper.suspend()
    assert ended(workspace, workspace.submit(blobs_id, QUICK)).state == "done"
    assert not jobs["tsne"].wait()

    mapper.kill()
    with pytest.raises(InputError, match=CRASHED):
        jobs["tsne"].result()
    assert {run.state for run in workspace.runs.all()} == {"done"}


def test_a_killed_worker_interrupts_its_run_which_restarts(workspace, frozen, blobs_id):
    before = set(workers())
    run_id = workspace.submit(blobs_id, QUICK)
    until(lambda: set(workers()) - before)  # The map's worker starts once the run is handed over.
    frozen.kill()
    run = ended(workspace, run_id)
    assert (run.state, run.error) == ("interrupted", CRASHED)
    workspace.restart(run_id)
    assert ended(workspace, run_id).state == "done"
    assert sorted(workspace.results.get(run_id, "").sizes) == [8, 10, 12]


def test_cancelling_ends_a_worker_that_does_not_answer(workspace, frozen, blobs_id):
    run_id = workspace.submit(blobs_id, QUICK)
    until(lambda: workspace.runs.get(run_id).state == "running")
    Store().runs.cancel(run_id)
    assert ended(workspace, run_id).state == "cancelled"
    assert not frozen.is_running()


def test_deleting_a_collection_ends_the_work_on_it(workspace, frozen, blobs_id):
    run_id = workspace.submit(blobs_id, QUICK)
    until(lambda: workspace.runs.get(run_id).state == "running")
    workspace.delete_collection(blobs_id)
    assert not frozen.is_running()
    assert workspace.runs.all() == []


def test_eight_sessions_and_two_commands_at_once_mix_nothing_up(workspace):
    def session(k):
        vectors = io.BytesIO()
        np.save(vectors, np.random.default_rng(k).normal(size=(20 + k, 2)))
        collection = workspace.collections.add_uploads([("same name.npy", vectors)]).id
        kept, doomed = (workspace.submit(collection, QUICK, f"{k}{tag}") for tag in "ab")
        workspace.runs.delete(doomed)
        ended(workspace, kept)
        workspace.edit(kept, "").rename(0, f"Of session {k}")
        until(lambda: "tsne" not in workspace.complete(kept, ""))

    command = [sys.executable, "-m", "clustering_core", "cluster", "demo:wine", "--method=kmeans"]
    commands = [subprocess.Popen([*command, "-k", k, "--name", f"wine {k}"]) for k in "23"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(session, range(8)))
    assert [process.wait() for process in commands] == [0, 0]

    runs = {run.name: run.id for run in workspace.runs.all() if run.state == "done"}
    assert sorted(path.name for path in (workspace.root / "runs").iterdir()) == sorted(
        runs.values()
    )
    assert [len(workspace.results.get(runs[f"wine {k}"], "").groups) for k in "23"] == [2, 3]
    for k in range(8):
        assert workspace.results.get(runs[f"{k}a"], "").groups[0] == f"Of session {k}"
        assert workspace.results.maps(runs[f"{k}a"], "")["tsne"].shape == (20 + k, 2)


SERVER = """
import sys
from clustering_core.request import Request
from clustering_core.workspace.workspace import Workspace

workspace = Workspace()
request = Request(method="cmclusts", k=3, options={"epochs": 1000})
workspace.submit(sys.argv[1], request, "endless")
workspace.submit(sys.argv[1], Request(method="kmeans", k=3), "waiting")
sys.stdin.read()
"""


def test_workers_die_with_a_killed_server_and_the_next_takes_over(
    workspace, finished_run, blobs_id
):
    earlier = finished_run()
    workspace.edit(earlier, "").rename(0, "Mine")
    with subprocess.Popen(
        [sys.executable, "-c", SERVER, blobs_id], stdin=subprocess.PIPE
    ) as server:
        until(lambda: len(workspace.runs.all()) == 3)
        until(lambda: workspace.runs.get("endless").status.stage != "Waiting to start")
        orphans = workers(server.pid)
        server.kill()

    def dead(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert orphans
    until(lambda: all(map(dead, orphans)))
    assert workspace.runs.get("endless").error == ORPHANED
    assert workspace.results.get(earlier, "").groups[0] == "Mine"
    workspace.start()
    assert ended(workspace, "waiting").state == "done"
