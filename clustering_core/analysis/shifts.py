"""Which groups gained or lost ground between the earlier and the later items."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustering_core.clustering import ASIDE, Clustering

FALSE_ALARMS = 0.05
"""The chance that any group is said to have moved where the dates are unrelated to the groups."""
SMALLEST_FACTOR = 1.2
"""In a large collection a share can move beyond chance, and yet too little to matter."""


class Shift(NamedTuple):
    """One group's share of the dated items, before a moment and from it on."""

    before: float
    after: float
    direction: int
    """1 for a clear rise, -1 for a clear fall, otherwise 0."""


def shifts(
    dates: pd.Series, clustering: Clustering, starts: pd.DatetimeIndex
) -> tuple[pd.Timestamp, list[Shift]]:
    """The start of a period that best halves the items, and each group's shift across it.

    Shares, unlike counts, do not all rise when the whole collection grows. `starts` is the index
    of `trends.popularity`, with at least two periods.
    """
    known = dates.notna().to_numpy() & (clustering.labels != ASIDE)
    moments, labels = pd.DatetimeIndex(dates[known]).tz_localize(None), clustering.labels[known]
    earlier = moments.sort_values().searchsorted(starts[1:])
    turn = starts[1:][np.abs(earlier - len(moments) / 2).argmin()]
    halves = (labels[moments < turn], labels[moments >= turn])
    counts = np.array([np.bincount(half, minlength=len(clustering.groups)) for half in halves])
    before, after = counts / counts.sum(axis=1, keepdims=True)
    # A test of two proportions, corrected for continuity and for the number of groups.
    pooled, grain = counts.sum(axis=0) / counts.sum(), (1 / counts.sum(axis=1)).sum()
    z = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / np.count_nonzero(pooled))
    beyond_chance = np.abs(after - before) > z * np.sqrt(pooled * (1 - pooled) * grain) + grain / 2
    matters = np.maximum(before, after) >= SMALLEST_FACTOR * np.minimum(before, after)
    directions = np.sign(after - before).astype(int) * (beyond_chance & matters)
    return turn, list(map(Shift, before.tolist(), after.tolist(), directions.tolist()))
