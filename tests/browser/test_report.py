"""The report, opened from disk with the network switched off."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from clustering_core.data.load import load
from clustering_core.presentation.report import report_html
from tests.groupings import grouping

AWKWARD = ["</script><script>window.ran=1</script>", "![x](y)", "=1+1", "<!--<script {{ 7*7 }}"]


@pytest.fixture
def opened(chromium, tmp_path):
    """Opens a report, which must raise no error and ask for nothing but itself."""
    file, problems, requests = tmp_path / "report.html", [], []
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda request: requests.append(request.url))

        def open_report(*arguments):
            file.write_text(report_html(*arguments), encoding="utf-8")
            page.goto(file.as_uri())
            expect(page.locator(".rg-map")).to_have_attribute("data-settled", "true")
            return page

        yield open_report
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]


def by_label(collection, name):
    groups, labels = np.unique(collection.reference(f"label_{name}"), return_inverse=True)
    return grouping(labels, list(groups), name=name, title=name.title())


def test_the_switch_changes_map_and_cards_and_printing_shows_every_grouping(opened):
    shapes = load("demo:shapes")
    colour, shape = by_label(shapes, "colour"), by_label(shapes, "shape")
    page = opened(shapes, [colour, shape], {}, "Shapes")
    cards = page.locator("article h3:visible")
    expect(page.get_by_text("This file contains your data")).to_be_visible()
    expect(cards).to_have_text(list(colour.groups))
    page.get_by_role("button", name="Shape", exact=True).click()
    expect(cards).to_have_text(list(shape.groups))
    expect(page.locator(".rg-names span")).to_have_text(list(shape.groups))
    page.get_by_role("button", name="heart").click()
    expect(page.locator("#selection h3")).to_contain_text("72 selected")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.emulate_media(media="print")
    expect(cards).to_have_text([*colour.groups, *shape.groups])
    expect(page.get_by_role("button", name="Lasso")).to_be_hidden()


def test_the_users_words_stay_text(opened):
    frame = pd.DataFrame({"text": AWKWARD * 3, f"label_{AWKWARD[0]}": AWKWARD * 3})
    clustering = grouping([0, 1, 2, 3] * 3, AWKWARD, name='"><i>', title=AWKWARD[0])
    page = opened(load(frame, text_column="text"), [clustering], {}, AWKWARD[0])
    expect(page.locator("h1")).to_have_text(AWKWARD[0])
    for place in ("article h3", ".rg-names span", "article blockquote:first-of-type"):
        expect(page.locator(place)).to_have_text(AWKWARD)
    assert sorted(page.locator("th[scope=row]").all_inner_texts()) == sorted(AWKWARD)
    assert page.locator("img.cloud").first.get_attribute("alt") == "ran, window, script"
    assert page.evaluate("[window.ran, document.scripts.length]") == [None, 2]
