import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustering_core.clustering import ASIDE
from clustering_core.presentation.timeline import percent, timeline
from tests.groupings import grouping


def two_years(earlier, later):
    """The timeline of groups A, B and C, which have these counts on two days far apart."""
    labels = np.concatenate([np.repeat([0, 1, 2], counts) for counts in (earlier, later)])
    days = np.repeat(["2020-03-05", "2022-03-05"], [sum(earlier), sum(later)])
    return timeline(pd.Series(pd.to_datetime(days)), grouping(labels, "ABC"))


def moves(found):
    return {course.name: course.move for course in found.courses}


def test_rises_and_falls_are_told_as_shares():
    found = two_years([50, 10, 40], [10, 50, 40])
    assert list(moves(found).items()) == [
        ("B", "Gaining share"),
        ("C", "No clear change"),
        ("A", "Losing share"),
    ]
    assert (found.periods[0], found.periods[-1]) == ("Mar 2020", "Mar 2022")
    assert found.findings("text") == [
        "“B” rose from 10% of the texts before Apr 2020 to 50% since then.",
        "“A” fell from 50% of the texts before Apr 2020 to 10% since then.",
    ]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        pytest.param([50, 30, 20], [500, 300, 200], id="all grow alike"),
        pytest.param([3, 1, 2], [1, 3, 2], id="too few to tell"),
        pytest.param([10000, 11000, 0], [11000, 10000, 0], id="too little to matter"),
    ],
)
def test_no_change_is_claimed(earlier, later):
    (finding,) = two_years(earlier, later).findings("text")
    assert finding.startswith("No group's share")


def test_dates_unrelated_to_the_groups_seldom_give_a_finding():
    rng, alarms = np.random.default_rng(0), 0
    dates = pd.Series(pd.date_range("2024-01-01", periods=300))
    for _ in range(100):
        found = timeline(dates, grouping(rng.integers(12, size=300)))
        alarms += any(course.shift.direction for course in found.courses)
    assert alarms <= 5


def test_items_without_a_date_or_a_group_do_not_count():
    dates = pd.Series(pd.to_datetime(["2024-01-01", None, "2024-01-01", "2024-02-01"]))
    assert timeline(dates, grouping([0, 1, 1, ASIDE])) is None
    assert list(moves(timeline(dates, grouping([0, 1, 0, 0], "AB")))) == ["A"]


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 3)), min_size=1, max_size=40),
    st.sampled_from(["min", "h", "D", "W"]),
    st.sampled_from([None, "Europe/Paris"]),
)
def test_each_halfs_shares_add_up_and_rises_come_first(items, unit, zone):
    steps, labels = np.array(items).T
    dates = pd.Series(pd.date_range("2023-12-31 23:00", periods=100, freq=unit, tz=zone)[steps])
    if (found := timeline(dates, grouping(labels))) is None:
        assert dates.max() - dates.min() < pd.Timedelta(hours=1)
        return
    before, after, _ = np.array([course.shift for course in found.courses]).T
    assert (before.sum(), after.sum()) == pytest.approx((1, 1))
    assert (np.diff(after - before) <= 1e-12).all()
    assert found.turn in found.periods[1:]


def test_a_few_items_are_not_called_none():
    assert [percent(share) for share in (0, 0.004, 0.126)] == ["0%", "under 1%", "13%"]
