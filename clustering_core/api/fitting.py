"""Grouping in the caller's own process, over the same pipeline as the app."""

import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
from tqdm import tqdm

from clustering_core import pipeline
from clustering_core.api.result import Result, as_collection
from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.load import Loadable
from clustering_core.data.tables import read_table
from clustering_core.interests.example_table import with_matched_examples
from clustering_core.interests.syntax import make_request
from clustering_core.progress import SILENT, Progress
from clustering_core.request import Interest, Request
from clustering_core.workspace.comparison import Trial, comparison_table, variations

if TYPE_CHECKING:
    from clustering_core.distributed.spreading import Cluster

NO_SCORES = (
    "The data has no reference labels, so there are no scores. If a column holds the answers, "
    "name it, which also keeps it out of the fits: cc.load(data, label_columns=[NAME])."
)

Interests = str | Interest | Iterable[str | Interest]
Examples: TypeAlias = str | Path | pd.DataFrame | Mapping[str, Mapping[str, str]] | None


def cluster(
    data: Collection | Loadable,
    by: Interests = (),
    *,
    examples: Examples = None,
    progress: Progress = SILENT,
    ray: str | None = None,
    **settings: Any,
) -> Result:
    """Group a collection, or anything that `load` reads, once for each interest in `by`.

    `settings` are `k`, `method`, `encoder`, `discover`, `seed`, `depth` and `options`.
    `examples` is a table, or its file, with an `id` column and one column per clustering.
    `ray` is the address of a Ray cluster to encode the items on.
    Nothing is stored in the workspace, apart from cached features, until `Result.save`.
    """
    request = read_request(by, examples, **settings)
    collection = as_collection(data, progress=progress)
    request = with_matched_examples(request, collection)
    pipeline.check(collection, request)
    with on_cluster(ray):
        result = Result(collection, request, _fit(collection, request, progress))
    return result if collection.kind == "images" else result.named(progress)


def compare(
    data: Collection | Loadable,
    methods: Sequence[str],
    seeds: int = 3,
    *,
    progress: Progress = SILENT,
    ray: str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Run each method with each seed; return the mean and spread of the scores, and the time.

    `settings` are those of `cluster`. Scores are against the collection's reference labels.
    With `ray`, the address of a Ray cluster, the runs are spread over its nodes too.
    """
    names = [methods] if isinstance(methods, str) else methods
    shared = read_request(**settings)
    collection = as_collection(data, progress=progress)
    requests = variations(with_matched_examples(shared, collection), names, seeds)
    for request in requests:
        pipeline.check(collection, request)
    if not collection.label_columns and progress is SILENT:
        warnings.warn(NO_SCORES, stacklevel=2)
    with on_cluster(ray) as nodes:
        if nodes:
            return comparison_table(collection, nodes.runs(_trial, collection, requests, progress))
    shown = tqdm(requests, "Comparing", leave=False, unit="run", disable=progress is not SILENT)
    return comparison_table(collection, (_trial(collection, each, progress) for each in shown))


def on_cluster(address: str | None) -> AbstractContextManager["Cluster | None"]:
    """A block whose encoding is spread over the Ray cluster at `address`, if there is one."""
    if address is None:
        return nullcontext()
    from clustering_core.distributed.spreading import spread_over

    return spread_over(address)


def read_request(by: Interests = (), examples: Examples = None, **settings: Any) -> Request:
    """Like `make_request`, but the examples may also be a file."""
    if isinstance(examples, str | Path):
        examples = read_table(examples)
    return make_request(by, examples, **settings)


def _trial(collection: Collection, request: Request, progress: Progress = SILENT) -> Trial:
    progress.stage(f"Running {request.method} with seed {request.seed}")
    began = time.perf_counter()
    clusterings = _fit(collection, request, progress)
    return Trial(request.method, time.perf_counter() - began, clusterings)


def _fit(collection: Collection, request: Request, progress: Progress) -> tuple[Clustering, ...]:
    latest = {each.name: each for each in pipeline.run(collection, request, progress)}
    return tuple(latest.values())
