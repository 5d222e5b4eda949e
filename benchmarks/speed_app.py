"""The speed benchmark's rows for the app: the real server, clicked through in Chromium."""

import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Locator, Page, expect, sync_playwright

from benchmarks.speed_bench import REGROUP, Bench, Row
from clustering_core.workspace.comparison import score_table
from clustering_core.workspace.results import PROJECTIONS
from clustering_core.workspace.store import Store

PATIENCE_MS = 180_000
GROUPS = ".st-key-groups .title"
TILES = ".st-key-selected .tile"
STEER = ".st-key-card-other"
PAGES = {"Runs": ".st-key-run", "Data": ".stApp", "Steer": STEER, "Explore": ".rg-map"}
COUNT_REDRAWS = """window.redraws = 0;
new MutationObserver(changes => {
    for (const change of changes) window.redraws += change.oldValue === "running";
}).observe(document, {
    subtree: true, attributeOldValue: true, attributeFilter: ["data-test-script-state"]
})"""
AT_REST = """before => window.redraws > before
    && document.querySelector('[data-test-script-state="notRunning"]')"""


def app_start(bench: Bench) -> Iterator[Row]:
    interests = {"color": "Colour", "shape": "Shape", "pose": "Pose"}
    bench.regroup("cluster", "demo:shapes", *(f"--by={name}" for name in interests))
    bench.fresh_home()
    with _served() as (page, began):
        _appear(_button(page, "Try shapes"))
        yield Row("App: the first page, from the command", time.perf_counter() - began, 3)
        yield Row("App: open a demo on Steer", _click(_button(page, "Try shapes"), STEER))
        _tick(page, *interests.values())
        began = time.perf_counter()
        yield Row("App: Start to the first groups of `demo:shapes`", _start(page))
        store = Store()
        run = store.runs.all()[0]
        _until(lambda: not store.runs.get(run.id).active)
        _appear(_button(page, "Pose"))
        seconds = time.perf_counter() - began
        table = score_table(store.collections.open(run.collection), store.results.all(run.id))
        best = table.groupby("clustering", sort=False)["nmi"].max()
        quality = "NMI " + ", ".join(f"{nmi:.2f}" for nmi in best)
        yield Row("App: Start to all three interests", seconds, 30, quality)


def app_large(bench: Bench) -> Iterator[Row]:
    """The run is cancelled once it has been watched, so --scale has no bearing on it."""
    with _steering(bench.data / "cifar10.zip") as page:
        yield Row("App: Start to a first look at 10,000 pictures", _start(page), 10)
        page.wait_for_function(AT_REST, arg=0)
        busy = "App, while that runs: "
        yield Row(busy + "open a group", _click(page.locator(GROUPS).first, TILES), 1)
        for name, sight in PAGES.items():
            yield Row(busy + f"the {name} page", _visit(page, name, sight), 1)


def app_steering(bench: Bench) -> Iterator[Row]:
    count = bench.size(5000)
    with _two_groupings(bench, count) as page:
        yield Row(
            f"App: the curves for choosing a number, {count:,} texts",
            _click(page.get_by_role("tab", name="Number of groups")),
        )
        page.get_by_role("spinbutton", name="Number of groups").fill("12")
        seconds = _click(page.get_by_role("button", name="Regroup", exact=True))
        expect(page.locator(GROUPS)).to_have_count(12)
        yield Row(f"App: another number of groups, {count:,} texts", seconds, 1)
        _click(_button(page, "Writing style"))
        yield Row("App: back to an earlier interest", _click(_button(page, "Topic")), 1)
        _finish_chores(page)
        _visit(page, "Steer", STEER)
        _tick(page, "Writing style")
        yield Row("App: an earlier interest as a new run", _start(page))


def app_clicks(bench: Bench) -> Iterator[Row]:
    count = bench.size(10_000)
    with _two_groupings(bench, count) as page:
        waits = {"switch grouping": _click(_button(page, "Writing style"))}
        waits["switch back"] = _click(_button(page, "Topic"))
        waits["open a group"] = _click(page.locator(GROUPS).first, TILES)
        _click(page.locator(TILES).first)
        waits["set an item aside"] = _click(_button(page, "Set aside"))
        waits["undo"] = _click(_button(page, "Undo"))
        _button(page, "Worth a look").click()
        waits["list the outliers"] = _click(page.get_by_role("menuitem", name="Outliers"), TILES)
        waits["first visit to Compare"] = _visit(page, "Compare", ".js-plotly-plot")
        waits["back to Explore"] = _visit(page, "Explore", ".rg-map")
        waits["second visit to Compare"] = _visit(page, "Compare", ".js-plotly-plot")
        for what, seconds in waits.items():
            yield Row(f"App, {count:,} texts: {what}", seconds, 0.5)


@contextmanager
def _served() -> Iterator[tuple[Page, float]]:
    """A tab on a new server, and the moment of the server's command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            base_url=f"http://127.0.0.1:{port}", viewport={"width": 1366, "height": 768}
        )
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(COUNT_REDRAWS)
        command, began = [*REGROUP, "app", f"--port={port}", "--no-browser"], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                next(line for line in server.stdout or () if b"Regroup is at" in line)
                page.goto("/")
                yield page, began
            finally:
                server.terminate()


@contextmanager
def _steering(source: object) -> Iterator[Page]:
    collection = Store().collections.add(str(source))
    with _served() as (page, _):
        page.goto(f"/steer?collection={collection.id}")
        _appear(page.locator(STEER))
        page.wait_for_function(AT_REST, arg=0)
        yield page


@contextmanager
def _two_groupings(bench: Bench, count: int) -> Iterator[Page]:
    with _steering(bench.texts("stackoverflow", count)) as page:
        _tick(page, "Topic", "Writing style")
        _start(page)
        _finish_chores(page)
        yield page


def _finish_chores(page: Page) -> None:
    """Wait for the newest run's maps and names, so that the next click has the machine."""
    store = Store()
    run, results = store.runs.all()[0].id, store.results

    def complete(name: str) -> bool:
        named = not results.outcome(run, name).unnamed(results.shelf(run))
        return named and len(results.maps(run, name)) == len(PROJECTIONS)

    _until(lambda: not store.runs.get(run).active and all(map(complete, results.names(run))))
    page.wait_for_timeout(3000)


def _click(target: Locator, sight: str = ".stApp") -> float:
    """Seconds until the page has been drawn again, and shows `sight`."""
    page = target.page
    target.hover()
    before, began = page.evaluate("window.redraws"), time.perf_counter()
    target.click()
    _appear(page.locator(sight).first)
    page.wait_for_function(AT_REST, arg=before)
    return time.perf_counter() - began


def _start(page: Page) -> float:
    began = time.perf_counter()
    _button(page, "Start").click()
    _appear(page.locator(GROUPS).first)
    return time.perf_counter() - began


def _visit(page: Page, name: str, sight: str) -> float:
    return _click(page.get_by_role("link", name=name).first, sight)


def _tick(page: Page, *cards: str) -> None:
    for card in cards:
        _click(page.get_by_text(card, exact=True).first)


def _button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first


def _appear(target: Locator) -> None:
    """Playwright's own waiting looks only every half second."""
    _until(target.is_visible)


def _until(condition: Callable[[], bool]) -> None:
    began = time.monotonic()
    while not condition():
        if (waited := time.monotonic() - began) > PATIENCE_MS / 1000:
            raise TimeoutError("The app did not get there.")
        time.sleep(min(0.25, 0.03 + waited / 50))


PARTS = (app_start, app_large, app_steering, app_clicks)
