"""Every feature through the command line, Python and the app, on few texts and on many.

Each way starts with an empty feature cache and goes down the table, so only the first clustering
encodes the texts. A command includes its start-up. A blank is a feature that the way lacks;
the command line draws a map only within its first report.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import clustering_core as cc
from benchmarks.speed_bench import REGROUP, Bench, Line, apart, duration, read, timed
from benchmarks.speed_clicks import clicks
from benchmarks.speed_inputs import SUBJECTS, write_texts

SIZES = 1000, 10_000
METHOD, COMPARED = "icbpc", ("auto", "kmeans")


class Inputs(NamedTuple):
    """The texts, a tenth as many new ones, examples, and a name for outputs without its ending."""

    texts: Path
    new: Path
    examples: Path
    out: Path


def features(bench: Bench) -> Iterator[Line]:
    bench.regroup("cluster", write_texts(bench.scratch, 100))  # Converts the model.
    ways = {"Command": _commands, "Python": _calls, "App": _clicks}
    columns = {}
    for way, use in ways.items():
        for count in map(bench.size, SIZES):
            bench.fresh_home()
            columns[f"{way}, {count:,}"] = apart(use, _inputs(bench.scratch, count))
    for feature in dict.fromkeys(name for each in [*columns.values()][::-1] for name in each):
        cells = (duration(each[feature]) if feature in each else "" for each in columns.values())
        yield Line(("Feature", *columns), (feature, *cells))


def _inputs(folder: Path, count: int) -> Inputs:
    texts, examples = write_texts(folder, count), folder / "examples.csv"
    known = read(texts).groupby("label_subject").head(3)["label_subject"].rename("mine")
    known.set_axis(known.index + 1).to_csv(examples, index_label="id")
    return Inputs(texts, write_texts(folder, count // 10, seed=1), examples, folder / "out")


def _commands(inputs: Inputs) -> dict[str, float]:
    cluster, out = ("cluster", inputs.texts), inputs.out.with_suffix
    commands: dict[str, tuple[object, ...]] = {
        "One clustering": (*cluster, "--name=first"),
        "t-SNE map": ("report", "first", "--out", out(".html")),
        "Report": ("report", "first", "--out", out(".html")),
        "Export to CSV": ("export", "first", "--out", out(".csv")),
        "Export to Excel": ("export", "first", "--out", out(".xlsx")),
        "Apply to new items": ("apply", "first", inputs.new, "--out", out(".csv")),
        "Two interests": (*cluster, "--by=topic", "--by=style"),
        "Words": (*cluster, "--by", f"subject={','.join(SUBJECTS)}"),
        "Examples": (*cluster, "--examples", inputs.examples),
        "Discover": (*cluster, "--discover=4"),
        "A named method": (*cluster, "--method", METHOD),
        "Compare methods": ("compare", inputs.texts, *(f"--method={name}" for name in COMPARED)),
    }
    return {name: timed(*REGROUP, *command).seconds for name, command in commands.items()}


def _calls(inputs: Inputs) -> dict[str, float]:
    seconds, out = {}, inputs.out.with_suffix

    def call(feature: str, work: Callable[[], Any]) -> Any:
        began = time.perf_counter()
        answer = work()
        seconds[feature] = time.perf_counter() - began
        return answer

    texts = call("Load", lambda: cc.load(inputs.texts))
    first = call("One clustering", lambda: cc.cluster(texts))
    call("t-SNE map", first.map)
    call("UMAP map", lambda: first.map("umap"))
    call("Report", lambda: first.report(out(".html")))
    call("Export to CSV", lambda: first.to_file(out(".csv")))
    call("Export to Excel", lambda: first.to_file(out(".xlsx")))
    call("Apply to new items", lambda: first.apply(inputs.new))
    call("Two interests", lambda: cc.cluster(texts, ["topic", "style"]))
    call("Words", lambda: cc.cluster(texts, f"subject={','.join(SUBJECTS)}"))
    call("Examples", lambda: cc.cluster(texts, examples=inputs.examples))
    call("Discover", lambda: cc.cluster(texts, discover=4))
    call("A named method", lambda: cc.cluster(texts, method=METHOD))
    call("Compare methods", lambda: cc.compare(texts, COMPARED))
    return seconds


def _clicks(inputs: Inputs) -> dict[str, float]:
    return clicks(inputs.texts, inputs.new, METHOD)
