"""The app's column of the table of features: each from its click to its result on the page."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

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
    tick,
    until,
    visit,
)
from benchmarks.speed_inputs import SUBJECTS
from clustering_core.methods.registry import METHODS
from clustering_core.workspace.store import Store

Waits = Iterator[tuple[str, float]]


def clicks(texts: Path, new: Path, method: str) -> dict[str, float]:
    """Seconds by feature. After the first run, maps are drawn meanwhile, as they are for a user."""
    with served() as (page, _):
        return dict([*_exploring(page, texts), *_sharing(page, new), *_steering(page, method)])


def _exploring(page: Page, texts: Path) -> Waits:
    store = Store()
    appear(button(page, "Try shapes"))
    onward = button(page, "Choose how to group")
    yield "Load", _took(partial(_upload, page, texts), partial(appear, onward))
    click(onward, STEER)
    yield "One clustering", _run(button(page, "Start").click, page)
    run = store.runs.all()[0].id
    for name, key in {"t-SNE map": "tsne", "UMAP map": "umap"}.items():
        yield name, _took(partial(until, partial(_has_map, store, run, key)))
    finish_chores(page)

    page.get_by_placeholder("Search").fill("things to eat")
    found = partial(appear, page.locator(TILES).first)
    yield "Search by meaning", _took(partial(page.keyboard.press, "Enter"), found)
    page.reload()
    click(page.locator(GROUPS).first, TILES)
    button(page, "Split").click()
    yield "Split a group", click(button(page, "Split it"), GROUPS)
    click(page.locator(GROUPS).first, TILES)
    click(page.locator(TILES).first)
    page.locator(".st-key-actions").get_by_role("button", name="Move").first.click()
    page.get_by_role("combobox", name="Move 1").fill("Mine")
    yield "Move an item", click(page.get_by_role("option").first)
    learnt = partial(until, lambda: len(store.results.history(run, "").done) == 3)
    yield "Learn from it", _took(button(page, "Learn from").click, learnt)


def _sharing(page: Page, new: Path) -> Waits:
    visit(page, "Share", "input[type=file] >> xpath=..")
    for name, label in {
        "Report": "Report",
        "Export to CSV": "CSV",
        "Export to Excel": "Excel",
    }.items():
        yield name, _took(partial(_download, page, label))
    yield "Apply to new items", _run(partial(_upload, page, new), page)


def _steering(page: Page, method: str) -> Waits:
    collection = Store().runs.all()[-1].collection
    start = page.get_by_role("button", name="Start", exact=True).click

    def afresh(*cards: str) -> None:
        page.goto(f"/steer?collection={collection}")
        appear(page.locator(STEER))
        page.wait_for_function(AT_REST, arg=0)
        tick(page, *cards)

    afresh("Topic", "Writing style")
    yield "Two interests", _run(start, page)
    afresh("Your own words")
    page.get_by_role("textbox", name="The groups").fill(",".join(SUBJECTS))
    click(page.get_by_role("heading", name="Steer"))
    yield "Words", _run(start, page)
    afresh("Examples")
    examples = page.locator(".st-key-examples .tile")
    click(examples.first)
    click(page.get_by_role("radio", name="B", exact=True))
    click(examples.last)
    yield "Examples", _run(start, page)
    afresh()
    yield "Discover", _run(button(page, "Discover").click, page, ".st-key-explore-0")
    afresh()
    page.get_by_text("Advanced").click()
    page.get_by_role("combobox", name="Method", exact=True).fill(METHODS[method].title)
    click(page.get_by_role("option").first)
    yield "A named method", _run(start, page)
    afresh()
    page.get_by_text("Advanced").click()
    yield "Compare methods", _run(button(page, "Compare methods").click, page, ".stDataFrame")


def _run(begin: Callable[[], None], page: Page, sight: str = GROUPS) -> float:
    """Seconds until the runs that `begin` queues are done, and the page shows their result."""
    runs = Store().runs
    before = len(runs.all())

    def ended() -> bool:
        return len(now := runs.all()) > before and not any(run.active for run in now)

    seconds = _took(begin, partial(until, ended), partial(appear, page.locator(sight).first))
    if errors := [run.error for run in runs.all() if run.error]:
        raise RuntimeError(errors[0])
    return seconds


def _took(*steps: Callable[[], None]) -> float:
    began = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - began


def _has_map(store: Store, run: str, projection: str) -> bool:
    return projection in store.results.maps(run, "")


def _upload(page: Page, file: Path) -> None:
    page.locator("input[type=file]").set_input_files(file)


def _download(page: Page, label: str) -> None:
    with page.expect_download() as download:
        button(page, label).click()
    download.value.path()
