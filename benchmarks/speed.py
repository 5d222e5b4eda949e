"""Whole commands beside their peers, and the app through a browser, as Markdown tables.

    python -m benchmarks.speed DATA_FOLDER [--only NAME]... [--scale 0.05]

Times include start-up. Models are on disk and converted, numba's caches are warm, the feature
cache is empty, and settings are the defaults. The first use builds the peers' environment.
"""

import argparse
import io
import statistics
import sys
import traceback
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import clustering_core as cc
from benchmarks import speed_app
from benchmarks.speed_bench import REGROUP, Bench, Line, Row, duration, read, timed
from benchmarks.speed_features import features
from benchmarks.speed_growth import growth, picture_memory
from benchmarks.speed_inputs import planted, write_vectors
from clustering_core.analysis.metrics import scores
from clustering_core.analysis.neighbours import neighbours
from clustering_core.arrays import Floats
from clustering_core.encoding.features import Features

HEADINGS = ("Work", "Regroup", "Quality", "Beside", "Its time", "Its quality", "Ratio", "Goal")
DRAW_MAP = """import sys, numpy
from clustering_core.analysis.projections import project
numpy.save(sys.argv[3], project(numpy.load(sys.argv[2]), sys.argv[1]))"""


def start_up(bench: Bench) -> Iterator[Row]:
    seconds = statistics.median(bench.regroup("--help").seconds for _ in range(5))
    yield Row("`regroup --help`", seconds, 0.5)


def pictures(bench: Bench) -> Iterator[Row]:
    count, out = bench.size(1800), bench.scratch / "out.csv"
    single, both = ("-k", 7), ("--by", "color:3", "--by", "shape:7")
    for options in (single, both):
        bench.regroup("cluster", _first_pictures(bench, 40), *options)  # Converts the models.
    source = _first_pictures(bench, count)
    peer = bench.peer("notebook.py", source, 7, out).seconds
    theirs = read(out).set_index("id")["cluster"]

    seconds = bench.regroup("cluster", source, *single, "--out", out).seconds
    found = read(out)
    species, colour = found["label_species"], found["label_colour"]
    theirs = theirs[found["id"]]
    ours, other = _quality(species, found["cluster"]), _quality(species, theirs)
    yield Row(f"One clustering of {count:,} pictures", seconds, 3, ours, "notebook", peer, other)

    seconds = bench.regroup("cluster", source, *both, "--out", out).seconds
    found = read(out)
    ours = (
        f"{_quality(colour, found['cluster_color'])}; {_quality(species, found['cluster_shape'])}"
    )
    other = f"{_quality(colour, theirs)}; {other}"
    yield Row("Colour and shape of the same", seconds, 1.5, ours, "notebook", peer, other)


def texts(bench: Bench) -> Iterator[Row]:
    """Neither side is told the number of groups. BERTopic's outliers count as one group."""
    out = bench.scratch / "out.csv"
    bench.regroup("cluster", bench.texts("tweet", 100))

    def quality() -> str:
        found = read(out)
        return _quality(found.filter(like="label_").iloc[:, 0], found["cluster"])

    for name, full in (("tweet", 2472), ("agnews", 8000), ("stackoverflow", 20_000)):
        source = bench.texts(name, count := bench.size(full))
        ours = bench.regroup("cluster", source, "--out", out).seconds, 2, quality()
        theirs = "BERTopic", bench.peer("topics.py", source, out).seconds, quality()
        yield Row(f"{count:,} texts ({name})", *ours, *theirs)


def maps(bench: Bench) -> Iterator[Row]:
    count = bench.size(10_000)
    source, small, out = (bench.scratch / f"{name}.npy" for name in ("space", "small", "map"))
    space = Features(cc.load(bench.texts("stackoverflow", count)).items).block("meaning")
    np.save(source, space)
    np.save(small, space[:4200])
    timed(sys.executable, "-c", DRAW_MAP, "umap", small, out)
    bench.peer("maps.py", "umap", small, out)
    for method, peer, goal in (("umap", "umap-learn", 2), ("tsne", "scikit-learn", 3)):
        seconds = timed(sys.executable, "-c", DRAW_MAP, method, source, out).seconds
        ours = seconds, goal, _kept(space, np.load(out))
        seconds = bench.peer("maps.py", method, source, out).seconds
        theirs = peer, seconds, _kept(space, np.load(out))
        yield Row(f"A {'UMAP' if method == 'umap' else 't-SNE'} map of {count:,}", *ours, *theirs)


def million(bench: Bench) -> Iterator[Row]:
    count = bench.size(1_000_000)
    source, out = write_vectors(bench.scratch, count), bench.scratch / "out.csv"
    grouping = bench.regroup("cluster", source, "-k", 100, "--name", "large", "--out", out)
    mapping = timed(*REGROUP, "report", "large", "--out", bench.scratch / "large.html")
    peak = max(grouping.gigabytes, mapping.gigabytes)
    quality = f"{_quality(pd.Series(planted(count)), read(out)['cluster'])}, peak {peak:.1f} GB"
    work = f"{count:,} vectors to 100 groups ({grouping.seconds:.0f} s) and a report with a map"
    yield Row(work, grouping.seconds + mapping.seconds, 180, quality)


def _first_pictures(bench: Bench, count: int) -> Path:
    file = bench.scratch / f"fruit-{count}.zip"
    with zipfile.ZipFile(bench.data / "fruit360.zip") as whole, zipfile.ZipFile(file, "w") as part:
        labels = pd.read_csv(io.BytesIO(whole.read("labels.csv"))).head(count)
        part.writestr("labels.csv", labels.to_csv(index=False))
        for member in labels.iloc[:, 0]:
            part.writestr(member, whole.read(member))
    return file


def _quality(reference: pd.Series, found: pd.Series) -> str:
    agreement = scores(pd.factorize(reference)[0], pd.factorize(found)[0])
    return f"ACC {agreement.acc:.2f}, NMI {agreement.nmi:.2f}"


def _kept(space: Floats, spots: Floats) -> str:
    before, after = neighbours(space, 10).indices, neighbours(spots, 10).indices
    return f"{(before[:, :, None] == after[:, None]).any(axis=2).mean():.1%} of 10 neighbours"


def _cells(row: Row) -> tuple[str, ...]:
    ours = row.work, duration(row.seconds), row.quality
    if not row.peer:
        return *ours, "", "", "", "", f"{row.goal:g} s" if row.goal else ""
    theirs = row.peer, duration(row.peer_seconds), row.peer_quality
    return *ours, *theirs, f"{row.peer_seconds / row.seconds:.1f}x", f"{row.goal:g}x"


PARTS: dict[str, Callable[[Bench], Iterator[Row | Line]]] = {
    part.__name__: part
    for part in (
        *(start_up, pictures, texts, maps, million),
        *speed_app.PARTS,
        *(features, growth, picture_memory),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of labelled collections")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--scale", type=float, default=1, help="the share of each size to use")
    options, failures = parser.parse_args(), 0
    headings: tuple[str, ...] = ()
    for name in options.only or PARTS:
        with TemporaryDirectory() as scratch:
            bench = Bench(options.data, Path(scratch), options.scale)
            bench.fresh_home()
            try:
                for row in PARTS[name](bench):
                    line = Line(HEADINGS, _cells(row)) if isinstance(row, Row) else row
                    if line.headings != headings:
                        headings = line.headings
                        print("\n|", " | ".join(headings), "|\n|" + " --- |" * len(headings))
                    print("|", " | ".join(line.cells), "|", flush=True)
            except Exception:  # The other parts are still worth their minutes.
                traceback.print_exc()
                failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(main())
