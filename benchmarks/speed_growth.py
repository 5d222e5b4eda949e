"""How time and memory grow from a usual size to ten times that."""

import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import clustering_core as cc
from benchmarks.speed_bench import REGROUP, Bench, Cost, Line, apart, duration, timed
from benchmarks.speed_inputs import write_pictures, write_table, write_texts, write_vectors
from clustering_core.analysis.notable import near_duplicates
from clustering_core.analysis.stability import stability
from clustering_core.data.items import Images
from clustering_core.encoding import cache
from clustering_core.encoding.encode import Job
from clustering_core.encoding.features import Features
from clustering_core.encoding.models import SMALL_VISION
from clustering_core.progress import SILENT
from clustering_core.workspace import tasks
from clustering_core.workspace.store import Store

USUAL = {
    "texts": (write_texts, 2000),
    "rows": (write_table, 10_000),
    "vectors": (write_vectors, 20_000),
}
WIDTH = 384


def growth(bench: Bench) -> Iterator[Line]:
    """Memory is the process's peak during the stage, with all that earlier stages have left."""
    columns = {}
    for noun, (write, usual) in USUAL.items():
        counts, costs = (bench.size(usual), 10 * bench.size(usual)), []
        for count in counts:
            bench.fresh_home()
            inputs = write(bench.scratch, count), write(bench.scratch, count // 10, seed=1)
            costs.append(apart(_stages, *inputs))
        columns["{:,} and {:,} {}".format(*counts, noun)] = costs
    for stage in costs[0]:
        pairs = ((small[stage], large[stage]) for small, large in columns.values())
        cells = (
            f"{a.seconds:.1f}, {b.seconds:.1f} s; {a.gigabytes:.1f}, {b.gigabytes:.1f} GB"
            for a, b in pairs
        )
        yield Line(("Stage", *columns), (stage, *cells))


def picture_memory(bench: Bench) -> Iterator[Line]:
    """The network would take half an hour over 100,000 pictures, so the cache holds stand-ins."""
    headings = "Pictures", "Features", "Time", "Peak memory", "Their size"
    bench.regroup("cluster", write_pictures(bench.scratch, 20))  # Converts the model.
    for full, cached in ((200, False), (2000, False), (10_000, True), (100_000, True)):
        source = write_pictures(bench.scratch, count := bench.size(full))
        bench.fresh_home()
        if cached:
            apart(_fill_cache, source)
        cost = timed(*REGROUP, "cluster", source, "-k", 10, "--out", bench.scratch / "out.csv")
        how = "random, put into the cache beforehand" if cached else "from the network"
        sizes = (f"{size:.2f} GB" for size in (cost.gigabytes, count * WIDTH * 4 / 1e9))
        yield Line(headings, (f"{count:,}", how, duration(cost.seconds), *sizes))


def _fill_cache(source: Path) -> None:
    images, rng = cc.load(source).items, np.random.default_rng(0)
    assert isinstance(images, Images)
    centres = rng.normal(size=(10, WIDTH))[rng.integers(10, size=len(images))]
    job = Job(network=SMALL_VISION, keys=images.keys, stage="")
    for block in ("objects", "parts"):
        vectors = centres + rng.normal(size=centres.shape)
        cache.write(job.keys, {job.encoding(block, SILENT): vectors})


def _stages(source: Path, new: Path) -> dict[str, Cost]:
    costs, store = {}, Store()

    def stage(name: str, work: Callable[[], Any]) -> Any:
        answer, costs[name] = _watched(work)
        return answer

    collection = stage("Load", lambda: cc.load(source))
    features = Features(collection.items)
    stage("Features", lambda: features.get(features.default).shape)
    result = stage("Group and name", lambda: cc.cluster(collection))
    run = stage("Store", result.save)
    stage("Neighbours and t-SNE map", result.map)
    stage("Near-duplicates", lambda: near_duplicates(features.get(features.default)))
    stage("Stability", lambda: stability(result.clustering.space, result.labels))
    stage("Report", lambda: result.report(source.with_suffix(".html")))
    stage("Export", lambda: result.to_file(source.with_name("out.csv")))
    stage("Apply to a tenth as many", lambda: result.apply(new))
    editor = store.edit(run, "")
    stage("Move items", lambda: editor.move(range(10), 0))
    stage("Learn from them", lambda: tasks.learn(store, SILENT, run, ""))
    stage("Another number of groups", lambda: editor.regroup(12))
    return costs


def _watched(work: Callable[[], Any]) -> tuple[Any, Cost]:
    process, ended = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not ended.wait(0.01):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    answer = work()
    ended.set()
    return answer, Cost(time.perf_counter() - began, max(sizes) / 1e9)
