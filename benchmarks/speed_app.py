"""The speed benchmark's rows for the app: the real server, clicked through in Chromium."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, expect

from benchmarks.speed_bench import Bench, Row
from benchmarks.speed_browser import (
    AT_REST,
    GROUPS,
    STEER,
    TILES,
    appear,
    button,
    click,
    finish_chores,
    served,
    start,
    tick,
    until,
    visit,
)
from clustering_core.workspace.comparison import score_table
from clustering_core.workspace.store import Store

PAGES = {"Runs": ".st-key-run", "Data": ".stApp", "Steer": STEER, "Explore": ".rg-map"}


def app_start(bench: Bench) -> Iterator[Row]:
    interests = {"color": "Colour", "shape": "Shape", "pose": "Pose"}
    bench.regroup("cluster", "demo:shapes", *(f"--by={name}" for name in interests))
    bench.fresh_home()
    with served() as (page, began):
        appear(button(page, "Try shapes"))
        yield Row("App: the first page, from the command", time.perf_counter() - began, 3)
        yield Row("App: open a demo on Steer", click(button(page, "Try shapes"), STEER))
        tick(page, *interests.values())
        began = time.perf_counter()
        yield Row("App: Start to the first groups of `demo:shapes`", start(page))
        store = Store()
        run = store.runs.all()[0]
        until(lambda: not store.runs.get(run.id).active)
        appear(button(page, "Pose"))
        seconds = time.perf_counter() - began
        table = score_table(store.collections.open(run.collection), store.results.all(run.id))
        best = table.groupby("clustering", sort=False)["nmi"].max()
        quality = "NMI " + ", ".join(f"{nmi:.2f}" for nmi in best)
        yield Row("App: Start to all three interests", seconds, 30, quality)


def app_large(bench: Bench) -> Iterator[Row]:
    """The run is cancelled once it has been watched, so --scale has no bearing on it."""
    with _steering(bench.data / "cifar10.zip") as page:
        yield Row("App: Start to a first look at 10,000 pictures", start(page), 10)
        page.wait_for_function(AT_REST, arg=0)
        busy = "App, while that runs: "
        yield Row(busy + "open a group", click(page.locator(GROUPS).first, TILES), 1)
        for name, sight in PAGES.items():
            yield Row(busy + f"the {name} page", visit(page, name, sight), 1)


def app_steering(bench: Bench) -> Iterator[Row]:
    count = bench.size(5000)
    with _two_groupings(bench, count) as page:
        yield Row(
            f"App: the curves for choosing a number, {count:,} texts",
            click(page.get_by_role("tab", name="Number of groups")),
        )
        page.get_by_role("spinbutton", name="Number of groups").fill("12")
        seconds = click(page.get_by_role("button", name="Regroup", exact=True))
        expect(page.locator(GROUPS)).to_have_count(12)
        yield Row(f"App: another number of groups, {count:,} texts", seconds, 1)
        click(button(page, "Writing style"))
        yield Row("App: back to an earlier interest", click(button(page, "Topic")), 1)
        finish_chores(page)
        visit(page, "Steer", STEER)
        tick(page, "Writing style")
        yield Row("App: an earlier interest as a new run", start(page))


def app_clicks(bench: Bench) -> Iterator[Row]:
    count = bench.size(10_000)
    with _two_groupings(bench, count) as page:
        waits = {"switch grouping": click(button(page, "Writing style"))}
        waits["switch back"] = click(button(page, "Topic"))
        waits["open a group"] = click(page.locator(GROUPS).first, TILES)
        click(page.locator(TILES).first)
        waits["set an item aside"] = click(button(page, "Set aside"))
        waits["undo"] = click(button(page, "Undo"))
        button(page, "Worth a look").click()
        waits["list the outliers"] = click(page.get_by_role("menuitem", name="Outliers"), TILES)
        waits["first visit to Compare"] = visit(page, "Compare", ".js-plotly-plot")
        waits["back to Explore"] = visit(page, "Explore", ".rg-map")
        waits["second visit to Compare"] = visit(page, "Compare", ".js-plotly-plot")
        for what, seconds in waits.items():
            yield Row(f"App, {count:,} texts: {what}", seconds, 0.5)


@contextmanager
def _steering(source: object) -> Iterator[Page]:
    collection = Store().collections.add(str(source))
    with served() as (page, _):
        page.goto(f"/steer?collection={collection.id}")
        appear(page.locator(STEER))
        page.wait_for_function(AT_REST, arg=0)
        yield page


@contextmanager
def _two_groupings(bench: Bench, count: int) -> Iterator[Page]:
    with _steering(bench.texts("stackoverflow", count)) as page:
        tick(page, "Topic", "Writing style")
        start(page)
        finish_chores(page)
        yield page


PARTS = (app_start, app_large, app_steering, app_clicks)
