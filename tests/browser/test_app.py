"""The real app in a real browser."""

import csv
import re
from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.pages.planted import HOSTILE, message_csv, picture_zip, plant_messages


def button(page, name):
    return page.get_by_role("button", name=name).first


def choose(page, label, option):
    """A list closes when the page moves under it, so it may have to be opened again."""
    box = page.get_by_role("combobox", name=label, exact=True)
    for _ in range(10):
        box.click()
        box.fill(option)
        with suppress(PlaywrightTimeout):
            return page.get_by_role("option", name=option).first.click(timeout=5000)
    raise AssertionError(f"{label} does not offer {option}.")


def at_rest(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def group_names(page):
    return page.locator(".st-key-groups .title")


def tile_rows(page, key):
    tiles = page.locator(f".st-key-{key} .tile")
    return sorted(tiles.evaluate_all("tiles => tiles.map(tile => Number(tile.dataset.row))"))


def points(page):
    the_map = page.locator('.rg-map[data-settled="true"]')
    return the_map.evaluate("root => root.regroupMap.positions()")


def test_three_clicks_lead_from_the_first_page_to_a_steered_result(app, store):
    app.goto("/")
    upload = {"name": "notes.csv", "mimeType": "text/csv", "buffer": message_csv(count=45)}
    with app.expect_file_chooser() as chooser:
        app.get_by_text("Upload", exact=True).click()
    chooser.value.set_files(upload)
    button(app, "By topic").click()
    button(app, "Start").click()

    expect(app).to_have_url(re.compile("/explore"))
    expect(group_names(app).filter(has_text="apples").first).to_be_visible()
    assert [interest.kind for interest in store.runs.all()[0].request.by] == ["topic"]


def test_examples_survive_a_reload(app, store):
    app.goto(f"/steer?collection={store.collections.add('demo:wine').id}")
    app.get_by_text("Examples", exact=True).click()
    app.locator(".st-key-examples .tile").first.click()
    expect(app.get_by_text("1 in A")).to_be_visible()
    at_rest(app)
    app.reload()
    expect(app.get_by_text("1 in A")).to_be_visible()


def test_plotly_is_loaded_unseen_while_the_user_looks_at_the_map(app, store):
    app.goto(f"/explore?run={plant_messages(store)}")
    chart = app.locator(".js-plotly-plot")
    expect(chart).to_have_count(1)
    expect(chart).to_be_hidden()
    group_names(app).first.click()
    expect(chart).to_have_count(0)


def test_a_lasso_under_a_filter_gives_exactly_the_enclosed_items(app, store):
    app.goto(f"/explore?run={plant_messages(store)}")
    assert len(points(app)) == 60
    button(app, "Colour and filter").click()
    choose(app, "Filter by", "desk")
    expect(app.locator("[class*=st-key-only-][class*=desk]")).to_be_visible()
    choose(app, "Show only", "desk 1")
    app.keyboard.press("Escape")
    app.get_by_role("heading", name="Explore").click()
    app.locator(".rg-map").evaluate(
        """async root => {
            const map = root.regroupMap;
            while (map.positions().length === 60) await new Promise(requestAnimationFrame);
        }"""
    )
    shown = points(app)
    assert sorted(point["row"] for point in shown) == list(range(1, 60, 2))

    # A box from the left edge to a gap between two items; the hidden items lie among them.
    xs = sorted(point["x"] for point in shown)
    cut = max(range(6, 11), key=lambda place: xs[place + 1] - xs[place])
    right, canvas = (xs[cut] + xs[cut + 1]) / 2, app.locator(".rg-map canvas").bounding_box()
    left, top, bottom = canvas["x"] + 2, canvas["y"] + 2, canvas["y"] + canvas["height"] - 2
    button(app, "Lasso").click()
    app.mouse.move(left, top)
    app.mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom), (left, top)):
        app.mouse.move(*corner, steps=3)
    app.mouse.up()

    expect(app.locator(".st-key-selected .tile").first).to_be_visible()
    enclosed = sorted(point["row"] for point in shown if point["x"] < right)
    assert tile_rows(app, "selected") == enclosed


def test_a_click_on_a_matrix_cell_shows_its_items(app, store):
    app.goto(f"/compare?run={plant_messages(store)}")
    heading = app.locator(".st-key-items-cell .heading")
    expect(heading).to_have_text("Row “apples”, column “Boats”2 texts")
    assert tile_rows(app, "items-cell") == [0, 3]

    app.locator(".textpoint").get_by_text("18", exact=True).click(force=True)
    expect(heading).to_have_text("Row “apples”, column “Apples”18 texts")
    assert tile_rows(app, "items-cell") == [6, 9, 12, 15, 18, 21]


def test_rename_merge_and_undo_survive_a_reload(app, store):
    app.goto(f"/explore?run={plant_messages(store)}")
    group_names(app).first.click()
    button(app, "Rename").click()
    app.get_by_role("textbox", name="New name").fill("Orchard")
    button(app, "Save").click()
    expect(app.locator(".st-key-selection-title")).to_contain_text("Orchard · 18 texts")

    button(app, "Merge").click()
    choose(app, "Merge with", "Clouds")
    expect(app.locator(".st-key-selection-title")).to_contain_text(" · 38 texts")
    app.reload()
    expect(group_names(app)).to_have_count(2)

    button(app, "Undo").click()
    expect(group_names(app)).to_have_text(["Orchard", "Boats", "Clouds"])
    app.reload()
    expect(group_names(app)).to_have_text(["Orchard", "Boats", "Clouds"])
    expect(button(app, "Redo")).to_be_enabled()
    with app.expect_download() as download:
        button(app, "CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["cluster_subject"] for row in rows[6:9]] == ["Orchard", "Boats", "Clouds"]


def test_quick_clicks_on_items_all_count(app, store):
    run_id = plant_messages(store)
    app.goto(f"/explore?run={run_id}")
    group_names(app).first.click()
    tiles = app.locator(".st-key-selected .tile")
    expect(tiles).to_have_count(12)
    clicked = tiles.evaluate_all(
        "tiles => tiles.slice(0, 4).map(tile => (tile.click(), Number(tile.dataset.row)))"
    )
    expect(app.get_by_text("4 ticked")).to_be_visible()
    button(app, "Set aside").click()
    expect(app.locator(".st-key-selection-title")).to_contain_text("14 texts")
    assert store.results.get(run_id, "subject").labels[clicked].tolist() == [-1] * 4


def test_hostile_names_stay_text_on_every_page(app, store):
    run_id = plant_messages(store, HOSTILE, HOSTILE, name=HOSTILE[1])

    app.goto(f"/explore?run={run_id}")
    expect(group_names(app)).to_have_text(list(HOSTILE))
    group_names(app).nth(1).click()
    title = app.locator(".st-key-selection-title")
    expect(title).to_contain_text("22 texts")
    assert title.inner_text().replace("\u2060", "").startswith(HOSTILE[1])
    expect(title.locator("a, img")).to_have_count(0)

    sights = {
        "Runs": app.get_by_role("heading", name="![x]"),
        "Compare": app.locator(".ytick").get_by_text(HOSTILE[2]),
        "Share": app.get_by_text("regroup cluster"),
        "Data": app.get_by_text("Known answers"),
    }
    for page, sight in sights.items():
        app.get_by_role("link", name=page).click()
        expect(sight).to_be_visible()
        at_rest(app)
        expect(app.locator('img[alt="x"], [data-testid="stException"]')).to_have_count(0)
    assert app.evaluate("window.hacked") is None


def test_the_presentation_fills_the_screen_without_tools(app, store):
    app.set_viewport_size({"width": 1920, "height": 1080})
    app.goto(f"/present?run={plant_messages(store)}")
    before = points(app)
    box = app.locator(".rg-map").bounding_box()
    assert 980 < box["y"] + box["height"] <= 1080
    expect(button(app, "Lasso")).to_be_hidden()
    expect(app.locator(".rg-names > *").first).to_have_css("font-size", "23.04px")
    expect(app.get_by_role("heading", name="Over time")).to_be_visible()
    expect(app.get_by_role("link", name="Steer")).to_be_hidden()

    app.get_by_text("Desk", exact=True).click()
    expect(app.get_by_role("heading", name="60 texts in 2 groups")).to_be_visible()
    expect(app.locator(".rg-names")).to_contain_text("Even")
    assert points(app) != before


def test_from_a_zip_through_a_reload_to_the_confusion_matrix(app, store):
    """Last, since the names of its pictures keep the server busy afterwards."""
    app.goto("/")
    upload = {"name": "discs.zip", "mimeType": "application/zip", "buffer": picture_zip()}
    app.locator("input[type=file]").set_input_files(upload)
    expect(app.get_by_text("1 left out")).to_be_visible()
    button(app, "Choose how to group").click()

    expect(app.locator(".st-key-preview-background .tile")).to_have_count(18)
    app.get_by_text("Colour", exact=True).click()
    expect(app.get_by_text("Group by Colour")).to_be_visible()
    app.get_by_role("spinbutton", name="Number of groups").first.fill("3")
    app.get_by_text("Advanced").click()
    choose(app, "Method", "CMClusts")
    # So many epochs that the reload is sure to fall into the middle of the training.
    app.get_by_role("spinbutton", name="Epochs", exact=True).fill("100000")
    app.keyboard.press("Enter")
    button(app, "Start").click()

    expect(app.get_by_text("what it tries to lower")).to_be_visible()
    app.reload()
    expect(app.get_by_text("what it tries to lower")).to_be_visible()
    run = store.runs.all()[0]
    assert run.state == "running"
    assert f"run={run.id}" in app.url
    button(app, "Finish early").click()

    expect(app).to_have_url(re.compile("/explore"))
    expect(group_names(app)).to_have_count(3)
    app.get_by_role("link", name="Compare").click()
    expect(app.get_by_test_id("stMetricValue")).to_have_text(["1.00"] * 4)
    expect(app.locator(".textpoint")).to_have_text(["8"] * 3)
