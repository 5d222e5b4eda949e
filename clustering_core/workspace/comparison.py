"""Several methods and seeds on one collection, summed up in one table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustering_core.analysis.metrics import Scores, scores
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.wording import numbered_repeats
from clustering_core.errors import InputError
from clustering_core.methods.registry import METHODS
from clustering_core.request import Request
from clustering_core.workspace.store import Store


class Trial(NamedTuple):
    """One method's result with one seed."""

    method: str
    seconds: float
    clusterings: Sequence[Clustering]


def variations(request: Request, methods: Sequence[str], seeds: int) -> list[Request]:
    """The request once for each method and each of `seeds` seeds from its own upwards.

    Each method gets those of the request's settings that it has.
    """
    if not methods or seeds < 1:
        raise InputError("A comparison needs at least one method and one seed.")
    known = {
        name: {setting.name for setting in METHODS[name].options()} if name in METHODS else set()
        for name in map(str.lower, methods)
    }
    if unknown := request.options.keys() - set().union(*known.values()):
        raise InputError(f"None of these methods has the setting {min(unknown)!r}.")
    return [
        request.model_copy(
            update={
                "method": method,
                "seed": request.seed + offset,
                "options": {key: value for key, value in request.options.items() if key in own},
            }
        )
        for offset in range(seeds)
        for method, own in known.items()
    ]


def score_table(collection: Collection, clusterings: Iterable[Clustering]) -> pd.DataFrame:
    """A row for each clustering and reference label, over the items that have both."""
    rows = []
    for clustering in _told_apart(clusterings):
        for column in collection.label_columns:
            reference = np.asarray(collection.reference(column), object)
            known = pd.notna(reference) & (clustering.labels != ASIDE)
            if known.any():
                agreement = scores(reference[known].astype(str), clustering.labels[known])
                rows.append((clustering.title, column, *agreement))
    return pd.DataFrame(rows, columns=["clustering", "reference", *Scores._fields])


def comparison_table(collection: Collection, trials: Iterable[Trial]) -> pd.DataFrame:
    """A row for each method, clustering and reference label, if there are any.

    Scores have their mean and standard deviation (`_sd`) over the seeds. `seconds` is the median,
    because the first trial also pays for encoding the items.
    """
    rows = []
    for trial in trials:
        for clustering in _told_apart(trial.clusterings):
            common = {
                "method": trial.method,
                "clustering": clustering.title,
                "groups": np.count_nonzero(clustering.sizes),
                "seconds": trial.seconds,
            }
            scored = score_table(collection, [clustering]).to_dict("records")
            rows += [common | row for row in scored or [{}]]
    frame = pd.DataFrame(rows)
    if frame.empty:
        return frame
    measures = {"seeds": ("groups", "size"), "groups": ("groups", "mean")}
    for score in frame.columns.intersection(Scores._fields):
        measures |= {score: (score, "mean"), f"{score}_sd": (score, "std")}
    keys = [key for key in ("method", "clustering", "reference") if key in frame]
    grouped = frame.groupby(keys, sort=False, as_index=False)
    table = grouped.agg(**measures, seconds=("seconds", "median"))
    # Methods that answer the same question stand next to each other.
    question = table.groupby(keys[1:], sort=False, dropna=False).ngroup()
    return table.iloc[question.argsort(kind="stable")].reset_index(drop=True)


def stored_table(store: Store, comparison: str) -> pd.DataFrame:
    """`comparison_table` of those runs of a comparison that are done, without the user's edits."""
    runs = [r for r in store.runs.all()[::-1] if r.comparison == comparison and r.state == "done"]
    if not runs:
        return pd.DataFrame()
    trials = [Trial(r.request.method, r.seconds, store.results.fitted(r.id)) for r in runs]
    return comparison_table(store.collections.open(runs[0].collection), trials)


def _told_apart(clusterings: Iterable[Clustering]) -> list[Clustering]:
    """Discovered groupings may share a title."""
    every = list(clusterings)
    titles = numbered_repeats(each.title for each in every)
    return [replace(each, title=title) for each, title in zip(every, titles, strict=True)]
