"""Batches and whole runs as Ray tasks. Ray repeats elsewhere whatever a lost node was doing."""

import copy
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from clustering_core.arrays import Floats
from clustering_core.data import limits
from clustering_core.data.collection import Collection
from clustering_core.data.files import File
from clustering_core.data.items import Images
from clustering_core.distributed.connection import connected
from clustering_core.encoding import backends
from clustering_core.encoding.backends import Batch
from clustering_core.encoding.features import Features
from clustering_core.encoding.models import Network
from clustering_core.errors import InputError
from clustering_core.pipeline.expectation import blocks_needed
from clustering_core.pipeline.ordering import Ordered
from clustering_core.progress import SILENT, Progress
from clustering_core.request import Request

T = TypeVar("T")
Run = Callable[[Collection, Request], T]


class Cluster:
    """A task takes one GPU where the cluster has any, and otherwise one core."""

    def __init__(self, ray: Any) -> None:
        self._ray = ray
        resources = ray.cluster_resources()
        unit = "GPU" if resources.get("GPU") else "CPU"
        self.slots = int(resources.get(unit, 0))
        if not self.slots:
            raise InputError("The Ray cluster offers no cores to work on.")
        self.description = f"a Ray cluster ({self.slots} {unit}{'s' * (self.slots > 1)})"
        # Without max_calls, Ray would end a GPU's process, and load the model again, for each task.
        self._task = ray.remote(num_gpus=int(unit == "GPU"), max_calls=0)(_call)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """The function's result, from any node."""
        result: T = self._result(self._task.remote(function, *arguments))
        return result

    def runs(
        self, run: Run[T], collection: Collection, requests: Sequence[Request], progress: Progress
    ) -> list[T]:
        """`run` for each request, side by side, on features that are computed once for all."""
        features = _features(collection, progress)
        needed = [blocks_needed(features.items, r) for r in requests if r.depth == "quick"]
        blocks = {name: features.block(name) for name in sorted(set().union(*needed))}
        shared = self._ray.put((_portable(collection), blocks))
        tasks = [self._task.remote(_run_on_node, run, shared, request) for request in requests]
        progress.device(self.description)
        progress.stage("Running the methods", len(tasks), "runs")
        results: dict[Any, T] = {}
        waiting = tasks
        while waiting:
            done, waiting = self._ray.wait(waiting, timeout=0.5)
            results |= {task: self._result(task) for task in done}
            progress.advance(len(done))
        return [results[task] for task in tasks]

    def _result(self, task: Any) -> Any:
        try:
            return self._ray.get(task)
        except self._ray.exceptions.RayTaskError as error:
            raise error.cause from error
        except self._ray.exceptions.RayError as error:
            reason = type(error).__name__
            raise InputError(f"The Ray cluster could not finish the work ({reason}).") from error


class RemoteRunner:
    """Sends each batch to a node, whose processes load the network once."""

    def __init__(self, cluster: Cluster, network: Network) -> None:
        self._cluster, self._network = cluster, network
        self.lanes = 2 * cluster.slots  # One batch travels while another is worked on.
        self.description = cluster.description

    def __call__(self, batch: Batch) -> list[Floats]:
        return self._cluster.call(_infer_on_node, self._network, batch)


@contextmanager
def spread_over(address: str) -> Iterator[Cluster]:
    """Within this block, pretrained networks run on the cluster. The feature cache stays here."""
    with connected(address) as ray:
        cluster = Cluster(ray)
        earlier = backends.ELSEWHERE.set(partial(RemoteRunner, cluster))
        try:
            yield cluster
        finally:
            backends.ELSEWHERE.reset(earlier)


def _call(function: Callable[..., T], *arguments: Any) -> T:
    """Arrays arrive read-only, in memory that the node's processes share."""
    return function(*copy.deepcopy(arguments))


def _infer_on_node(network: Network, batch: Batch) -> list[Floats]:
    return backends.runner(network, batch)(batch)


def _run_on_node(run: Run[T], shared: tuple[Collection, dict[str, Floats]], request: Request) -> T:
    """Whatever else the run encodes goes into a cache that ends with it."""
    collection, blocks = shared
    with TemporaryDirectory() as home:
        os.environ["REGROUP_HOME"] = home
        _features(collection, SILENT).adopt(blocks)
        return run(collection, request)


def _features(collection: Collection, progress: Progress) -> Features:
    """The features that the pipeline will resume for this collection."""
    return Features.resumed(Ordered.of(collection.items).items, progress)


def _portable(collection: Collection) -> Collection:
    """With the pictures' bytes in it, because nodes cannot read this machine's files."""
    if not isinstance(items := collection.items, Images):
        return collection

    def carried(file: File) -> File:
        return File(file.name, file.size, partial(bytes, file.read(limits.ITEM_FILE, file.name)))

    pictures = tuple(carried(one) if isinstance(one, File) else one for one in items.pictures)
    return replace(collection, items=replace(items, pictures=pictures))
