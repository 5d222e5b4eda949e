"""Putting a result that was made in a script into the workspace."""

import io
from collections.abc import Sequence

import numpy as np

from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.items import Images, Vectors
from clustering_core.data.source import IN_MEMORY, NO_TEXT
from clustering_core.errors import InputError
from clustering_core.request import Request
from clustering_core.workspace.collections import CollectionInfo
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.store import Store


def save(
    collection: Collection, request: Request, clusterings: Sequence[Clustering], name: str
) -> str:
    """Store the collection and a finished run over it; return the run's id."""
    if any(not clustering.space.size for clustering in clusterings):
        raise InputError("Items that were put into earlier groups cannot be saved; use to_file.")
    store = Store()
    if collection.source.location == IN_MEMORY:
        info = _add_as_file(store, collection)
    else:
        info = store.collections.keep(collection)
    stored = store.collections.open(info.id)
    if not np.array_equal(stored.used, collection.used):
        raise InputError(f"{collection.name} has changed since it was loaded; load it again.")
    run_id, lock = store.runs.create_claimed(Plan(collection=info.id, request=request, name=name))
    try:
        for clustering in clusterings:
            store.results.put(run_id, clustering)
        store.runs.end(run_id, "done")
    finally:
        lock.release()
    return run_id


def _add_as_file(store: Store, collection: Collection) -> CollectionInfo:
    file, items = io.BytesIO(), collection.items
    if isinstance(items, Images | Vectors):
        np.save(file, _as_array(collection, items))
        return store.collections.add_uploads([(f"{collection.name}.npy", file)])
    collection.rows.to_parquet(file, index=False)
    options = collection.source.model_dump(exclude={"location"})
    options["text_column"] = collection.text_column or NO_TEXT
    return store.collections.add_uploads([(f"{collection.name}.parquet", file)], **options)


def _as_array(collection: Collection, items: Images | Vectors) -> np.ndarray:
    """The array that was loaded, with a gap for each row that was left out."""
    if isinstance(items, Images):
        return np.array(items.pictures)
    values = np.full((len(collection.rows), items.values.shape[1]), np.nan, np.float32)
    values[collection.used] = items.values
    return values
