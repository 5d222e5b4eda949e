"""Make the manual's pictures by driving the real app on the demo collections.

    python docs/pictures.py [SCENE]...

Writes to assets/pictures/, for all `SCENES` or for those given. It needs Chromium, and uses a
temporary workspace unless REGROUP_HOME names one.
"""

import io
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from clustering_core.data.load import load
from clustering_core.paths import ASSETS

FOLDER = ASSETS / "pictures"
PATIENCE_MS = 600_000
FRAME_MS, GLIDE_FRAMES, PAUSE_MS = 60, 20, 1800
GAP = 24

# The map draws the moment that the script names, so that a slow machine drops no frame.
HOLD_TIME = """root => {
    const map = root.regroupMap, draw = map.draw.bind(map);
    window.moment = 0;
    map.draw = () => draw(window.moment);
}"""


def regrouping(page: Page) -> None:
    """The README's animation, the Steer page and the Explore page."""
    steer(page, "shapes", "Colour", "Shape")
    save("steer", photo(page))
    start(page, "Shape")
    save("explore", photo(page))
    button(page, "Colour").click()
    settle(page)
    page.locator(".rg-map").evaluate(HOLD_TIME)
    frames, durations = [], []
    for title in ("Shape", "Colour"):
        frames.append(photo(page))
        button(page, title).click()
        page.locator('.rg-map[data-settled="false"]').wait_for()
        for _ in range(GLIDE_FRAMES):
            page.evaluate(f"window.moment += {FRAME_MS}")
            frames.append(photo(page))
        settle(page)
        durations += [PAUSE_MS] + [FRAME_MS] * GLIDE_FRAMES
    first, *rest = (frame.resize((1024, 576), Image.Resampling.LANCZOS) for frame in frames)
    save("regrouping", first, append_images=rest, save_all=True, duration=durations, quality=60)


def words(page: Page) -> None:
    steer(page, "tickets", "Your own words")
    page.get_by_label("The groups, with commas").fill(
        "billing, shipping, software, passwords, returns"
    )
    page.get_by_label("What they are kinds of").first.fill("team")
    page.keyboard.press("Enter")
    card_and_result(page, "words", "Team")


def examples(page: Page) -> None:
    steer(page, "shapes", "Examples")
    colours = load("demo:shapes").reference("label_colour")
    groups = sorted(set(colours))
    page.get_by_label("Names of the groups").fill(", ".join(groups))
    page.keyboard.press("Enter")
    tiles = page.locator(".st-key-examples .tile")
    shown = colours[tiles.evaluate_all("tiles => tiles.map(tile => Number(tile.dataset.row))")]
    for group in groups:
        button(page, group).click()
        settle(page)
        for place in np.flatnonzero(shown == group)[:5]:
            tiles.nth(int(place)).click()
        settle(page)
    chooser = photo(page.locator(".st-key-example-chooser"))
    start(page, "Examples")
    save("examples", beside(chooser, photo(page.locator(".rg-map"))))


def different(page: Page) -> None:
    steer(page, "shapes", "Shape", "Something different")
    start(page, "Shape")
    first = photo(page.locator(".rg-map"))
    button(page, "Something different").click()
    settle(page)
    save("different", beside(first, photo(page.locator(".rg-map"))))


def discover(page: Page) -> None:
    steer(page, "shapes")
    button(page, "Discover").click()
    page.locator(".st-key-run").get_by_text("Done", exact=True).wait_for()
    settle(page)
    save("discover", photo(page.locator(".st-key-run")))


def columns(page: Page) -> None:
    steer(page, "wine", "Chosen columns")
    for column in ("alcohol", "flavanoids", "proline"):
        page.get_by_role("combobox", name="Columns").first.fill(column)
        page.get_by_role("option", name=column, exact=True).click()
        page.keyboard.press("Escape")
        settle(page)
    card_and_result(page, "columns", "Columns")


def texts(page: Page) -> None:
    """Word clouds, and a confusion matrix."""
    steer(page, "tickets", "Topic", "Sentiment")
    start(page, "Topic")
    save("clouds", photo(page.locator(".st-key-clouds")))
    button(page, "Sentiment").click()
    settle(page)
    page.get_by_role("link", name="Compare").click()
    page.locator(".textpoint").first.wait_for()
    settle(page)
    save("compare", photo(page))


def steer(page: Page, demo: str, *cards: str) -> None:
    page.goto("/")
    button(page, f"Try {demo}").click()
    button(page, "Start").wait_for()
    for card in cards:
        settle(page)
        page.get_by_text(card, exact=True).click()
    settle(page)


def start(page: Page, grouping: str) -> None:
    """Run to the end, and show that grouping with its names and its map."""
    button(page, "Start").click()
    page.wait_for_url("**/explore?*")
    button(page, grouping).wait_for()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    button(page, grouping).click()
    settle(page)


def card_and_result(page: Page, name: str, grouping: str) -> None:
    settle(page)
    card = photo(page.locator(f".st-key-card-{name}"))
    start(page, grouping)
    save(
        name,
        beside(card, photo(page.locator(".rg-map")), photo(page.locator(".st-key-panel-groups"))),
    )


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first


def settle(page: Page) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(600)
    page.locator('[data-test-script-state="notRunning"]').wait_for()
    expect(page.get_by_text("will appear in a moment")).to_have_count(0)
    expect(page.locator('.rg-map[data-settled="false"]')).to_have_count(0)
    page.wait_for_timeout(400)


def photo(subject: Page | Locator) -> Image.Image:
    hidden = "stStatusWidget" if isinstance(subject, Page) else "stBottom"
    style = f'[data-testid="{hidden}"] {{ opacity: 0; }}'
    return Image.open(io.BytesIO(subject.screenshot(style=style))).convert("RGB")


def beside(*parts: Image.Image) -> Image.Image:
    width = sum(part.width + GAP for part in parts) - GAP
    sheet = Image.new("RGB", (width, max(part.height for part in parts)), "#fdfdff")
    left = 0
    for part in parts:
        sheet.paste(part, (left, 0))
        left += part.width + GAP
    return sheet


def save(name: str, picture: Image.Image, **options: object) -> None:
    FOLDER.mkdir(exist_ok=True)
    picture.save(FOLDER / f"{name}.webp", "webp", **{"quality": 85, "method": 6} | options)


@contextmanager
def served() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "clustering_core", "app", "--port", str(port), "--no-browser"]
    with TemporaryDirectory() as home:
        environment = {"REGROUP_HOME": home} | dict(os.environ)
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
            try:
                next(line for line in server.stdout or () if b"Regroup is at" in line)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()


SCENES: dict[str, Callable[[Page], None]] = {
    scene.__name__: scene
    for scene in (regrouping, words, examples, different, discover, columns, texts)
}


def main(names: list[str]) -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with served() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in names or SCENES:
            with browser.new_page(
                base_url=address, viewport={"width": 1280, "height": 720}
            ) as page:
                page.set_default_timeout(PATIENCE_MS)
                SCENES[name](page)


if __name__ == "__main__":
    main(sys.argv[1:])
