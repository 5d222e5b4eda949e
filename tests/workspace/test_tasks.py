import io
from dataclasses import replace

import numpy as np

from clustering_core.analysis import projections, survey
from clustering_core.progress import SILENT
from clustering_core.workspace import tasks


def test_each_moment_of_training_is_mapped_once(store, finished_run, blobs, monkeypatch):
    run, moments = finished_run(), np.stack([blobs.space, 2 * blobs.space])
    store.results.put(run, replace(blobs, name="trained", record={"snapshot_spaces": moments}))
    monkeypatch.setattr(projections, "project", lambda space, *_, **__: space[:, :2])
    assert tasks.training_maps(store, SILENT, run, "trained") == moments[..., :2].tolist()
    monkeypatch.setattr(projections, "project", None)
    assert tasks.training_maps(store, SILENT, run, "trained") == moments[..., :2].tolist()
    assert tasks.training_maps(store, SILENT, run, "") == []


def test_near_duplicates_are_answered_as_plain_positions(store):
    file = io.BytesIO()
    np.save(file, np.array([[0, 9.0], [5, 5], [9, 0], [5, 5.01]]))
    collection = store.collections.add_uploads([("v.npy", file)]).id
    assert tasks.near_duplicates(store, SILENT, collection) == [[1, 3]]


def test_both_maps_and_the_outliers_share_one_search(store, finished_run, blobs, monkeypatch):
    searches, search = [], survey.neighbours
    monkeypatch.setattr(survey, "neighbours", lambda *a: searches.append(a) or search(*a))
    for layout in ("_tsne", "_umap"):
        monkeypatch.setattr(projections, layout, lambda graph, start, *_: start)
    run, space = finished_run(), blobs.space.copy()
    space[5] = 90
    store.results.put(run, replace(blobs, name="far", space=space))
    for projection in projections.PROJECTIONS:
        tasks.draw_map(store, SILENT, run, "far", projection)
    assert store.results.outliers(run, "far", 1).tolist() == [5]
    assert len(store.results.maps(run, "far")) == 2
    assert len(searches) == 1
