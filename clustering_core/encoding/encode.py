"""Running a network over many items, through the cache, while the next batch is prepared."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import numpy as np

from clustering_core.arrays import Floats
from clustering_core.encoding import backends, cache
from clustering_core.encoding.backends import Batch
from clustering_core.encoding.models import Network
from clustering_core.progress import Progress

Encoded = Iterator[tuple[Sequence[int], list[Floats]]]
"""Positions of items, and each of the network's outputs for them."""


@dataclass(frozen=True, kw_only=True)
class Job:
    """Items to encode, each known by its content hash."""

    network: Network
    keys: Sequence[str]
    stage: str
    variant: str = ""
    """Whatever else changes the result, such as an augmentation."""

    def encoding(self, output: str, progress: Progress) -> str:
        """The name under which the cache holds this output."""
        return f"{backends.identity(self.network, progress)} {output} {self.variant}"


def through_cache(
    job: Job, output: str, compute: Callable[[list[int]], Encoded], progress: Progress
) -> Floats:
    """One output for every item, (items, width). Only distinct, unseen items reach `compute`.

    Each batch is stored as it arrives, so an interrupted run loses no work.
    """
    encodings = {name: job.encoding(name, progress) for name in job.network.outputs}
    position = {key: at for at, key in enumerate(job.keys)}
    found = cache.read(encodings[output], list(position))
    if missing := [at for key, at in position.items() if key not in found]:
        batches = compute(missing)
        first = next(batches)  # Loading the model may be a stage of its own.
        progress.stage(job.stage, len(missing))
        for positions, outputs in chain([first], batches):
            keys = [job.keys[at] for at in positions]
            encoded = dict(zip(encodings.values(), outputs, strict=True))
            cache.write(keys, encoded)
            found.update(zip(keys, encoded[encodings[output]].astype(cache.STORED), strict=True))
            progress.advance(len(keys))
    return np.array([found[key] for key in job.keys], np.float32)


def infer(network: Network, batches: Iterator[Batch], progress: Progress) -> Iterator[list[Floats]]:
    """The outputs for each batch, in order. Later batches are made while earlier ones run."""
    first = next(batches)
    run = backends.runner(network, first, progress)
    progress.device(started_on := run.description)
    running: deque[Future[list[Floats]]] = deque()
    with ThreadPoolExecutor(run.lanes) as pool:
        for batch in chain([first], batches):
            running.append(pool.submit(run, batch))
            if len(running) > run.lanes:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    if run.description != started_on:
        progress.device(run.description)
        progress.note("The GPU ran out of memory, so the CPU did the rest.")
