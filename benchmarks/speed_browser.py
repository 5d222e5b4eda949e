"""The real server in Chromium, and a stopwatch on each click."""

import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.speed_bench import REGROUP
from clustering_core.workspace.results import PROJECTIONS
from clustering_core.workspace.store import Store

PATIENCE_MS = 180_000
GROUPS = ".st-key-groups .title"
TILES = ".st-key-selected .tile"
STEER = ".st-key-card-other"
COUNT_REDRAWS = """window.redraws = 0;
new MutationObserver(changes => {
    for (const change of changes) window.redraws += change.oldValue !== "notRunning";
}).observe(document, {
    subtree: true, attributeOldValue: true, attributeFilter: ["data-test-script-state"]
})"""
AT_REST = """before => window.redraws > before
    && document.querySelector('[data-test-script-state="notRunning"]')"""


@contextmanager
def served() -> Iterator[tuple[Page, float]]:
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


def finish_chores(page: Page) -> None:
    """Wait for the newest run's maps and names, so that the next click has the machine."""
    store = Store()
    run, results = store.runs.all()[0].id, store.results

    def complete(name: str) -> bool:
        named = not results.outcome(run, name).unnamed(results.shelf(run))
        return named and len(results.maps(run, name)) == len(PROJECTIONS)

    until(lambda: not store.runs.get(run).active and all(map(complete, results.names(run))))
    page.wait_for_timeout(3000)


def click(target: Locator, sight: str = ".stApp") -> float:
    """Seconds until the page has been drawn again, and shows `sight`."""
    page = target.page
    target.hover()
    before, began = page.evaluate("window.redraws"), time.perf_counter()
    target.click()
    appear(page.locator(sight).first)
    page.wait_for_function(AT_REST, arg=before)
    return time.perf_counter() - began


def start(page: Page) -> float:
    began = time.perf_counter()
    button(page, "Start").click()
    appear(page.locator(GROUPS).first)
    return time.perf_counter() - began


def visit(page: Page, name: str, sight: str) -> float:
    return click(page.get_by_role("link", name=name).first, sight)


def tick(page: Page, *cards: str) -> None:
    for card in cards:
        click(page.get_by_text(card, exact=True).first)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first


def appear(target: Locator) -> None:
    """Playwright's own waiting looks only every half second."""
    until(target.is_visible)


def until(condition: Callable[[], bool]) -> None:
    began = time.monotonic()
    while not condition():
        if (waited := time.monotonic() - began) > PATIENCE_MS / 1000:
            raise TimeoutError("The app did not get there.")
        time.sleep(min(0.25, 0.03 + waited / 50))
