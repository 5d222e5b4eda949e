"""Each group's popularity over time."""

import numpy as np
import pandas as pd

from clustering_core.clustering import ASIDE, Clustering

PEAK = 1000
MOST_PERIODS = 100
_PERIOD_DAYS = {"h": 1 / 24, "D": 1, "W": 7, "M": 30, "Q": 91}


def popularity(dates: pd.Series, clustering: Clustering) -> pd.DataFrame:
    """(periods, groups) counts of items, scaled so that the largest of all is 1000.

    `dates` has one entry per item. The period is the shortest, from an hour to a year, that gives
    at most about 100 of them; the index holds their starts, quiet periods included.
    """
    known = dates.notna().to_numpy() & (clustering.labels != ASIDE)
    if not known.any():
        return pd.DataFrame(columns=list(clustering.groups), index=pd.DatetimeIndex([]), dtype=int)
    moments = pd.DatetimeIndex(dates[known]).tz_localize(None)
    span = (moments.max() - moments.min()) / pd.Timedelta(days=1)
    shortest = 1 if moments.is_normalized else 0
    fitting = (
        unit for unit, days in _PERIOD_DAYS.items() if days >= max(span / MOST_PERIODS, shortest)
    )
    periods = moments.to_period(next(fitting, "Y"))
    every = pd.period_range(periods.min(), periods.max())
    counts = np.zeros((len(every), len(clustering.groups)))
    np.add.at(counts, (every.get_indexer(periods), clustering.labels[known]), 1)
    index = np.round(PEAK * counts / counts.max()).astype(int)
    return pd.DataFrame(index, every.to_timestamp(), list(clustering.groups))
