import pandas as pd

from clustering_core.analysis.trends import popularity
from tests.groupings import grouping


def dates(*days):
    return pd.Series(pd.to_datetime(list(days)))


def test_the_busiest_day_of_any_group_is_1000_and_quiet_days_count():
    days = dates("2024-03-01", "2024-03-01", "2024-03-03", None, "2024-03-09")
    found = popularity(days, grouping([0, 0, 1, 1, -1]))
    assert found.index.day.tolist() == [1, 2, 3]
    assert found.to_dict("list") == {"Group 1": [1000, 0, 0], "Group 2": [0, 0, 500]}


def test_long_spans_use_longer_periods():
    assert len(popularity(dates("2020-01-15", "2023-12-15"), grouping([0, 0]))) == 48
    assert len(popularity(dates("1800-01-01", "2000-01-01"), grouping([0, 0]))) == 201


def test_no_dates_give_no_periods():
    assert popularity(dates(None), grouping([0])).empty
