"""Scores on the labelled collections, with default settings, and the time of each stage.

python -m benchmarks.quality DATA_FOLDER [--only TABLE]... [--seeds N]
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

import clustering_core as cc
from clustering_core.analysis.kmeans import kmeans
from clustering_core.analysis.metrics import accuracy, nmi
from clustering_core.analysis.placement import place
from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.encoding.features import Features
from clustering_core.interests.syntax import make_request
from clustering_core.pipeline import run
from clustering_core.progress import Progress

Row = list[str]

RANKS = "rank=ace,two,three,four,five,six,seven,eight,nine,ten,jack,queen,king"
SPECIES = "species=apple,banana,cherry,grape,pear,pepper,tomato"

# A collection, then for each interest the label that it is scored against and the target.
INTERESTS = [
    ("fruit360.zip", {"color:3": ("colour", 0.85), "shape:7": ("species", 0.80)}),
    ("flowers.zip", {"color:5": ("colour", 0.65), "shape:4": ("species", 0.95)}),
    ("cmuface.zip", {"shape:20": ("identity", 0.85), "pose:4": ("pose", 0.85)}),
    ("demo:shapes", {"color": ("colour", 0.9), "shape": ("shape", 0.9), "pose": ("pose", 0.9)}),
]
STEERING = [
    ("cards.zip", {RANKS: ("rank", 0.92), "suit=clubs,diamonds,hearts,spades": ("suit", 0.85)}),
    ("fruit360.zip", {"colour=red,green,yellow": ("colour", 0.97), SPECIES: ("species", 0.88)}),
    (
        "cmuface.zip",
        {"shape:20": ("identity", 0.95), "pose:4": ("pose", 0.95), "other:2": ("glasses", 0.85)},
    ),
    ("cmuface.zip", {"glasses=sunglasses,no sunglasses": ("glasses", 0.85)}),
    (
        "webkb.csv",
        {
            "university=cornell,texas,washington,wisconsin": ("university", 0.65),
            "kind=course,faculty,project,student": ("category", 0.50),
        },
    ),
    ("demo:tickets", {"topic": ("topic", 0.80), "sentiment": ("mood", 0.70)}),
]
EXAMPLES = {"fruit360.zip": ["colour", "species"], "cmuface.zip": ["pose", "glasses"]}
DISCOVERY = [
    ("stickfigures.zip", 2, {"upper_body": 0.95, "lower_body": 0.95}),
    ("nr_fruit.csv", 2, {"species": 0.70, "colour": 0.70}),
    ("cmuface.zip", 3, {"identity": 0.85, "pose": 0.85}),
]
# A collection, its label, and the target for auto where there is one.
SINGLE = [
    ("tweet.csv", "query", 0.92),
    ("googlenews_t.csv", "story", 0.86),
    ("stackoverflow.csv", "tag", 0.88),
    ("biomedical.csv", "topic", 0.53),
    ("agnews.csv", "topic", 0.88),
    ("searchsnippets.csv", "topic", 0.86),
    ("thucnews_zh.csv", "topic", None),
    ("reddit_dated.csv", "subreddit", None),
    ("pbmc700.csv", "cell_type", None),
    ("mice_protein.csv", "behaviour", None),
    ("coil20.zip", "object", 0.97),
    ("mnist.zip", "digit", 0.95),
    ("cifar10.zip", "object", 0.90),
]
# Collections with several labellings, of which one grouping can follow at most one.
MANIFOLD = (
    *("cards.zip", "cmuface.zip", "flowers.zip", "fruit360.zip", "stickfigures.zip"),
    *("webkb.csv", "nr_fruit.csv", "mice_protein.csv", "pbmc700.csv"),
)
# A collection, its label, the size of the sample, the request, and a short schedule.
FULL: list[tuple[str, str, int, dict[str, Any], str]] = [
    (
        "fruit360.zip",
        "colour",
        200,
        {"method": "cmclusts", "by": "color"},
        "epochs=8 side=32 batch_size=50",
    ),
    ("coil20.zip", "object", 200, {"method": "tcss"}, "warm_up=12 epochs=3 side=16 batch_size=50"),
    (
        "stackoverflow.csv",
        "tag",
        600,
        {"method": "mikan"},
        "warm_up=1 rounds=2 tokens=16 batch_size=32",
    ),
    ("demo:digits", "digit", 500, {"method": "icbpc"}, "epochs=40 flip=false batch_size=50"),
    ("mnist.zip", "digit", 1000, {"method": "dcfsce"}, "pool=3 members=3 pretrain=20 steps=100"),
]
NAMED = [
    ("cifar10.zip", "object", "tcss", "ACC 0.87"),
    ("mnist.zip", "digit", "icbpc", "ACC 0.95"),
    ("coil20.zip", "object", "icbpc", "ACC 0.90"),
    ("tweet.csv", "query", "mikan", "NMI 0.89"),
    ("stackoverflow.csv", "tag", "mikan", "NMI 0.76"),
    ("biomedical.csv", "topic", "mikan", "ACC 0.47"),
]
ENSEMBLE = {"demo:digits": "digit", "pbmc700.csv": "cell_type", "mnist.zip": "digit"}


class Stopwatch(Progress):
    """Sums the seconds spent in each stage."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.current, self.since = "", time.perf_counter()

    def stage(self, name: str, total: int | None = None, unit: str = "items") -> None:
        now = time.perf_counter()
        self.seconds[self.current] += now - self.since
        self.current, self.since = name, now

    def summary(self) -> str:
        self.stage("")
        return ", ".join(f"{name} {s:.1f}" for name, s in self.seconds.items() if s >= 0.05)


class Bench:
    """Each method is one table, yielded row by row after its header."""

    def __init__(self, folder: Path, seeds: int) -> None:
        self.load = cache(lambda name: cc.load(name if name.startswith("demo:") else folder / name))
        self.seeds = range(seeds)
        self.stages: dict[str, str] = {}

    def fit(self, name: str, **asked: Any) -> list[Clustering]:
        """Run a request. The first run of each collection and method has its stages timed."""
        collection, watch = self.load(name), Stopwatch()
        watch.stage("Preparing")
        found = list(run(collection, make_request(**asked), watch))
        self.stages.setdefault(f"{name}, {asked.get('method', 'auto')}", watch.summary())
        return found

    def truth(self, name: str, label: str) -> np.ndarray:
        return self.load(name).reference(f"label_{label}").astype(str)

    def interests(self) -> Iterator[Row]:
        yield from self._by(INTERESTS, ["auto", "cmclusts", "kmeans"])

    def steering(self) -> Iterator[Row]:
        yield from self._by(STEERING, ["auto"])

    def examples(self) -> Iterator[Row]:
        yield ["collection", "5 random examples of each", "target", "accuracy"]
        for name, labels in EXAMPLES.items():
            for label in labels:
                shares = [self._from_examples(name, label, seed) for seed in self.seeds]
                yield [name, label, "0.95", mean(shares)]

    def discovery(self) -> Iterator[Row]:
        yield ["collection", "--discover", "label", "target", "best NMI among them"]
        for name, count, targets in DISCOVERY:
            runs = [self.fit(name, discover=count, seed=seed) for seed in self.seeds]
            for label, target in targets.items():
                truth = self.truth(name, label)
                best = [max((nmi(truth, one.labels) for one in run), default=0) for run in runs]
                yield [name, str(count), label, f"{target:.2f}", mean(best)]

    def single(self) -> Iterator[Row]:
        yield [
            *("collection", "target", "auto ACC", "k-means ACC", "auto NMI"),
            *("NMI, number estimated", "mistakes in the least sure tenth"),
        ]
        for name, label, target in SINGLE:
            truth = self.truth(name, label)
            auto, plain = self._beside_kmeans(name, k := len(set(truth)))
            (estimated,) = self.fit(name)
            yield [
                name,
                f"{target:.2f}" if target else "",
                mean([accuracy(truth, one.labels) for one in auto]),
                mean([accuracy(truth, labels) for labels in plain]),
                mean([nmi(truth, one.labels) for one in auto]),
                f"{nmi(truth, estimated.labels):.3f} ({len(estimated.groups)} for {k})",
                share_of_mistakes(truth, auto[0]),
            ]

    def baseline(self) -> Iterator[Row]:
        yield ["collection", "for each label: auto ACC, k-means ACC"]
        for name in MANIFOLD:
            cells = []
            for column in self.load(name).label_columns:
                truth = self.truth(name, label := column.removeprefix("label_"))
                auto, plain = self._beside_kmeans(name, len(set(truth)))
                both = [one.labels for one in auto], plain
                scores = (mean([accuracy(truth, labels) for labels in runs]) for runs in both)
                cells.append(f"{label} {', '.join(scores)}")
            yield [name, "; ".join(cells)]

    def full(self) -> Iterator[Row]:
        """Seed 0. Before training, k-means groups the network's embeddings."""
        yield ["method", "sample", "settings", "ACC before", "ACC after", "seconds"]
        for name, label, size, asked, schedule in FULL:
            sample, truth = (
                part_of(self.load(name), np.arange(size)),
                self.truth(name, label)[:size],
            )
            options = dict(setting.split("=") for setting in schedule.split())
            request = make_request(k=len(set(truth)), depth="full", options=options, **asked)
            began = time.perf_counter()
            (one,) = run(sample, request)
            seconds, rows = time.perf_counter() - began, one.record["sample_rows"]
            moments = one.record["label_history"][0], one.labels[rows]
            scores = (f"{accuracy(truth[rows], labels):.3f}" for labels in moments)
            yield [
                request.method,
                f"{size:,} of {name}",
                f"`{schedule}`",
                *scores,
                f"{seconds:.0f}",
            ]

    def methods(self) -> Iterator[Row]:
        yield ["collection", "method", "target", "ACC", "NMI"]
        for name, label, method, target in NAMED:
            truth = self.truth(name, label)
            k = len(set(truth))
            runs = [self.fit(name, method=method, k=k, seed=seed)[0] for seed in self.seeds]
            scores = (mean([score(truth, one.labels) for one in runs]) for score in (accuracy, nmi))
            yield [name, method, target, *scores]

    def ensemble(self) -> Iterator[Row]:
        """Scored on the items that the record follows, at most 1,000."""
        yield ["collection", "dcfsce ACC", "its members' ACC"]
        for name, label in ENSEMBLE.items():
            truth = self.truth(name, label)
            fused, members = [], []
            for seed in self.seeds:
                (one,) = self.fit(name, method="dcfsce", k=len(set(truth)), seed=seed)
                rows = one.record["sample_rows"]
                fused.append(accuracy(truth[rows], one.labels[rows]))
                members += [accuracy(truth[rows], own) for own in one.record["member_labels"]]
            yield [name, *(f"{mean(x)} ± {np.std(x):.3f}" for x in (fused, members))]

    def applying(self) -> Iterator[Row]:
        yield ["fruit360.zip", "NMI on the fitted half", "NMI on the other half"]
        fruit: Collection = self.load("fruit360.zip")
        halves = np.array_split(np.arange(len(fruit)), 2)
        for by, (label, _) in INTERESTS[0][1].items():
            (fitted,) = run(part_of(fruit, halves[0]), make_request(by))
            x, truth = Features(fruit.items).get(fitted.basis), self.truth("fruit360.zip", label)
            placed = place(x[halves[0]], fitted, x[halves[1]])
            results = zip(halves, (fitted.labels, placed.labels), strict=True)
            yield [by, *(f"{nmi(truth[rows], labels):.3f}" for rows, labels in results)]

    def _by(self, cases: list[Any], methods: list[str]) -> Iterator[Row]:
        yield ["collection", "--by", "label", "target", *methods]
        for name, asked in cases:
            runs = {
                method: [self.fit(name, by=list(asked), method=method, seed=s) for s in self.seeds]
                for method in methods
            }
            for at, (by, (label, target)) in enumerate(asked.items()):
                truth = self.truth(name, label)
                scores = (mean([nmi(truth, r[at].labels) for r in runs[m]]) for m in methods)
                yield [name, f"`{by}`", label, f"{target:.2f}", *scores]

    def _from_examples(self, name: str, label: str, seed: int) -> float:
        """The groups are numbered, so that their names give nothing away."""
        truth = np.unique(self.truth(name, label), return_inverse=True)[1]
        rng, ids = np.random.default_rng(seed), self.load(name).ids
        given = {
            ids[row]: str(group)
            for group in np.unique(truth)
            for row in rng.choice(np.flatnonzero(truth == group), 5, replace=False)
        }
        (found,) = self.fit(name, examples={"mine": given}, seed=seed)
        return float((np.array(found.groups, int)[found.labels] == truth).mean())

    def _beside_kmeans(self, name: str, k: int) -> tuple[list[Clustering], list[np.ndarray]]:
        """For each seed auto's groups, and those of plain k-means on the features that it chose."""
        auto = [self.fit(name, k=k, seed=seed)[0] for seed in self.seeds]
        features = Features(self.load(name).items)
        return auto, [kmeans(features.get(a.basis), k, seed).labels for seed, a in enumerate(auto)]


def part_of(collection: Collection, rows: np.ndarray) -> Collection:
    return replace(collection, items=collection.items.take(rows), used=collection.used[rows])


def share_of_mistakes(truth: np.ndarray, clustering: Clustering) -> str:
    """How many times its share the least confident tenth holds."""
    table = contingency_matrix(truth, clustering.labels)
    matched = np.full(table.shape[0], -1)
    classes, groups = linear_sum_assignment(table, maximize=True)
    matched[classes] = groups
    wrong = matched[np.unique(truth, return_inverse=True)[1]] != clustering.labels
    doubtful = np.argsort(clustering.confidence, kind="stable")[: len(wrong) // 10]
    return f"{wrong[doubtful].mean() / wrong.mean():.1f}x" if wrong.any() else "no mistakes"


def mean(scores: list[float]) -> str:
    return f"{np.mean(scores):.3f}"


TABLES = (
    "interests",
    "steering",
    "examples",
    "discovery",
    "single",
    "baseline",
    "full",
    "methods",
    "ensemble",
    "applying",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled collections")
    parser.add_argument("--only", action="append", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    bench = Bench(arguments.data, arguments.seeds)
    for name in arguments.only or TABLES:
        table: Callable[[], Iterator[Row]] = getattr(bench, name)
        print(f"\n## {name}\n")
        for at, row in enumerate(table()):
            print(f"| {' | '.join(row)} |", flush=True)
            if at == 0:
                print("| --- " * len(row) + "|")
    print("\n## seconds by stage (cached features cost nothing)\n")
    for case, stages in bench.stages.items():
        print(f"- {case}: {stages}")


if __name__ == "__main__":
    main()
