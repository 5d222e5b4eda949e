"""Progress and tables on the terminal. Users' text is never read as markup or control codes."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clustering_core.data.wording import counted
from clustering_core.workspace.tracking import Status

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
PIPED_WIDTH = 200


def printable(text: str) -> str:
    """One line that standard output can encode and that cannot steer the terminal."""
    encoding = sys.stdout.encoding or "utf-8"
    return _CONTROL.sub(" ", text).encode(encoding, "replace").decode(encoding)


def console() -> Console:
    """Standard output, as it is now. Standard error is kept for the one sentence of a failure."""
    return Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else PIPED_WIDTH)


def say(line: str = "", style: str = "") -> None:
    """Print one line."""
    console().print(Text(printable(line), style), soft_wrap=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. Whole numbers get separators, and fractions three decimals."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for position, heading in enumerate(headings):
        numeric = all(isinstance(row[position], int | float) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(_cell(value))) for value in row))
    console().print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


class Display:
    """Shows each `Status` as a live bar, or as a line for each stage where output is piped."""

    def __init__(self, bar: progress.Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("Starting", total=None, amount="")
        self._stage = ""
        self._said: set[str] = set()

    def __call__(self, status: Status) -> None:
        lines = [f"Working on {status.device}."] if status.device else []
        lines += status.notes
        if self._bar.disable and status.stage not in (self._stage, Status().stage):
            size = f" ({_amount(status.total, status.unit)})" if status.total else ""
            say(f"{status.stage}{size}")
        for line in lines:
            if line not in self._said:
                self._bar.console.print(Text(printable(line)), soft_wrap=True)
        self._said.update(lines)
        if status.stage != self._stage or not status.done:
            self._bar.remove_task(self._task)
            self._task = self._bar.add_task(printable(status.stage), total=status.total, amount="")
        self._stage = status.stage
        amount = f"of {_amount(status.total, status.unit)}" if status.total else ""
        self._bar.update(self._task, completed=status.done, amount=amount)


@contextmanager
def displaying() -> Iterator[Display]:
    """A progress display that is gone again afterwards."""
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[amount]}"),
        progress.TimeRemainingColumn(compact=True),
        console=console(),
        transient=True,
        disable=not sys.stdout.isatty(),
    )
    with bar:
        yield Display(bar)


def _amount(total: int, unit: str) -> str:
    return f"{total / 1e6:,.0f} MB" if unit == "bytes" else counted(total, unit.removesuffix("s"))
