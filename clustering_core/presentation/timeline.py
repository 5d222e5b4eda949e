"""How the groups moved over time, in the words and figures that the app and the report show."""

from dataclasses import dataclass

import pandas as pd

from clustering_core.analysis.shifts import Shift, shifts
from clustering_core.analysis.trends import popularity
from clustering_core.clustering import Clustering

MOST_TOLD = 2
MOVES = {1: "Gaining share", -1: "Losing share", 0: "No clear change"}
_FORMATS = {365: "%Y", 28: "%b %Y", 1: "%d %b %Y", 0: "%d %b %Y, %H:%M"}
"""How to write a period's start, by the least number of days that it lasts."""


@dataclass(frozen=True, kw_only=True)
class Course:
    """One group over time."""

    group: int
    name: str
    popularity: list[int]
    shift: Shift

    @property
    def move(self) -> str:
        """Such as "Gaining share"."""
        return MOVES[self.shift.direction]


@dataclass(frozen=True, kw_only=True)
class Timeline:
    """`courses` go from the group that gained most to the one that lost most."""

    periods: list[str]
    turn: str
    """The period that begins the later half of the items."""
    courses: list[Course]

    def findings(self, noun: str) -> list[str]:
        """A sentence for each of the largest clear rises and falls. `noun` names one item."""
        rising = [course for course in self.courses if course.shift.direction > 0]
        falling = [course for course in self.courses[::-1] if course.shift.direction < 0]
        return [
            f"“{course.name}” {verb} from {percent(course.shift.before)} of the {noun}s before "
            f"{self.turn} to {percent(course.shift.after)} since then."
            for verb, courses in (("rose", rising), ("fell", falling))
            for course in courses[:MOST_TOLD]
        ] or [f"No group's share of the {noun}s before {self.turn} has clearly changed since."]


def timeline(dates: pd.Series, clustering: Clustering) -> Timeline | None:
    """None where the items' dates do not span two periods."""
    index = popularity(dates, clustering)
    if len(index) < 2:
        return None
    starts = pd.DatetimeIndex(index.index)
    form = next(form for days, form in _FORMATS.items() if (starts[1] - starts[0]).days >= days)
    turn, moved = shifts(dates, clustering, starts)
    courses = [
        Course(group=group, name=name, popularity=index.iloc[:, group].tolist(), shift=moved[group])
        for group, name in enumerate(clustering.groups)
        if moved[group].before or moved[group].after
    ]
    return Timeline(
        periods=list(starts.strftime(form)),
        turn=turn.strftime(form),
        courses=sorted(courses, key=lambda course: course.shift.before - course.shift.after),
    )


def percent(share: float) -> str:
    """A share as a whole percentage, without calling a few items none."""
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"
