"""What a worker can be asked to do. Arguments and answers are JSON values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from clustering_core.progress import Progress
from clustering_core.workspace.execution import execute
from clustering_core.workspace.store import Store

if TYPE_CHECKING:
    from clustering_core.data.items import Items


def run(store: Store, progress: Progress, run_id: str) -> None:
    """Work on a run. Its progress goes to the workspace, where any process finds it."""
    execute(store, run_id, first_looks=True)


def draw_map(store: Store, progress: Progress, run_id: str, name: str, projection: str) -> None:
    """Make and store a clustering's map, unless it exists."""
    space, shelf = store.results.outcome(run_id, name).space, store.results.shelf(run_id)
    if shelf.map(space, projection) is None:
        from clustering_core.analysis.projections import project

        seed, survey = store.runs.get(run_id).request.seed, shelf.survey(space, progress)
        points = project(shelf.get(space), projection, seed, progress, survey)
        shelf.put_map(space, projection, points)


def training_maps(store: Store, progress: Progress, run_id: str, name: str) -> list[Any]:
    """A t-SNE map for each moment of training that the method recorded. They are kept."""
    from clustering_core.analysis.projections import project

    shelf, maps = store.results.shelf(run_id), []
    key = store.results.outcome(run_id, name).record.get("snapshot_spaces")
    for moment, space in enumerate(shelf.get(key) if key else ()):
        points = shelf.map(f"{key}.{moment}", "tsne")
        if points is None:
            points = project(space, "tsne", progress=progress)
            shelf.put_map(f"{key}.{moment}", "tsne", points)
        maps.append(points.tolist())
    return maps


def name_groups(
    store: Store, progress: Progress, run_id: str, name: str, items: "Items | None" = None
) -> None:
    """Make and store the automatic names that a clustering lacks.

    `items` spares reading the run's collection where the caller has it already.
    """
    from clustering_core.analysis import names

    outcome, shelf = store.results.outcome(run_id, name), store.results.shelf(run_id)
    for key in outcome.unnamed(shelf):
        items = items or store.collections.open(store.runs.get(run_id).collection).items
        then = replace(outcome.clustering(name, shelf), labels=shelf.get(key))
        shelf.put_names(key, names.name_groups(items, then, progress))


def learn(store: Store, progress: Progress, run_id: str, name: str) -> None:
    """Correct a clustering from the items that the user has moved."""
    from clustering_core import pipeline

    progress.stage("Learning from your corrections")
    collection = store.collections.open(store.runs.get(run_id).collection)
    store.edit(run_id, name).learn(partial(pipeline.learn, collection, progress=progress))


def search(
    store: Store, progress: Progress, collection_id: str, query: str, count: int
) -> list[int]:
    """The positions of the items nearest in meaning to the query."""
    from clustering_core.analysis.search import by_words

    return by_words(store.collections.open(collection_id).items, query, count, progress).tolist()


def near_duplicates(store: Store, progress: Progress, collection_id: str) -> list[list[int]]:
    """The positions of the items in each set of near-duplicates."""
    from clustering_core.analysis import notable
    from clustering_core.encoding.features import Features

    features = Features(store.collections.open(collection_id).items, progress)
    return [rows.tolist() for rows in notable.near_duplicates(features.get(features.default))]


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task
    for task in (run, draw_map, training_maps, name_groups, learn, search, near_duplicates)
}
