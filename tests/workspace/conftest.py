import io

import numpy as np
import pytest

from clustering_core.clustering import Clustering
from clustering_core.request import Request
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.store import Store

SIZES = (12, 10, 8)


@pytest.fixture
def store(home):
    return Store()


@pytest.fixture
def blobs():
    """Three distant groups of 12, 10 and 8 points, in that order."""
    labels = np.repeat(np.arange(3), SIZES)
    points = np.random.default_rng(0).normal(size=(len(labels), 3)) + 20 * np.eye(3)[labels]
    return Clustering(
        name="",
        title="Groups",
        labels=labels,
        groups=("Group 1", "Group 2", "Group 3"),
        confidence=np.full(len(labels), 0.5, np.float32),
        space=points.astype(np.float32),
        basis=("vectors",),
        notes=("A note.",),
        record={"losses": np.array([3.0, 2.0])},
    )


@pytest.fixture
def blobs_id(store, blobs):
    file = io.BytesIO()
    np.save(file, blobs.space)
    return store.collections.add_uploads([("blobs.npy", file)]).id


@pytest.fixture
def finished_run(store, blobs, blobs_id):
    """Makes a finished run that holds `blobs`, and returns its id."""

    def make():
        run_id, lock = store.runs.create_claimed(Plan(collection=blobs_id, request=Request(k=3)))
        store.results.put(run_id, blobs)
        store.runs.end(run_id, "done")
        lock.release()
        return run_id

    return make
