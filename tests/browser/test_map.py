"""The canvas map on a bare page, mounted as Streamlit mounts it."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from PIL import Image, ImageColor
from playwright.sync_api import expect

from clustering_core.data.load import load
from clustering_core.presentation.map_data import (
    MapView,
    map_items,
    map_payload,
    map_script,
    map_style,
)
from clustering_core.presentation.palette import group_colours
from tests.groupings import grouping

ROWS = np.arange(300)
TEXTS = load([f"<img src=x> text {row}" for row in ROWS])
THIRDS = grouping(ROWS % 3, ["<b>one</b>", "two", "three", "merged away"], name="thirds")
HALVES = grouping(ROWS // 150, name="halves")
SPOTS = np.random.default_rng(0).random((2, 300, 2))
MAPS = {"thirds": {"tsne": SPOTS[0], "umap": SPOTS[1]}}
HOST = """
window.events = [];
window.show = (json) => mount({
  data: JSON.parse(json),
  parentElement: document.body,
  setTriggerValue: (name, value) => events.push(value),
});
"""


class Map:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".rg-map")

    def show(self, collection=TEXTS, clusterings=(THIRDS, HALVES), maps=MAPS, **view):
        payload = map_payload(map_items(collection), clusterings, maps, MapView(**view))
        self.page.evaluate("json => show(json)", json.dumps(payload))
        return self.positions()

    def positions(self):
        expect(self.root).to_have_attribute("data-settled", "true")
        found = self.root.evaluate("root => root.regroupMap.positions()")
        return pd.DataFrame(found).set_index("row").sort_index()

    def drag(self, path):
        self.page.mouse.move(*path[0])
        self.page.mouse.down()
        for spot in path[1:]:
            self.page.mouse.move(*spot)
        self.page.mouse.up()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def last_event(self):
        return self.page.evaluate("events.at(-1)")

    def colours_at(self, spots):
        picture = np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), int)
        return picture[spots.y.astype(int), spots.x.astype(int)]


@pytest.fixture
def view(chromium):
    errors = []
    with chromium.new_page(viewport={"width": 1000, "height": 700}) as page:
        page.on("pageerror", lambda error: errors.append(error.message))
        page.add_style_tag(content=map_style())
        page.add_script_tag(content=map_script() + HOST, type="module")
        page.wait_for_function("'show' in window")
        yield Map(page)
    assert errors == []


def test_a_lasso_after_zoom_and_pan_gets_exactly_the_enclosed_items_of_the_filter(view):
    view.show()
    view.press("Zoom in")
    view.drag([(500, 560), (560, 590)])
    everything = view.positions()
    filtered = view.show(visible=ROWS[::2])
    concave = [(200, 120), (820, 140), (500, 300), (800, 560), (230, 540)]
    view.press("Lasso")
    view.drag(concave)
    enclosed = everything.index[Path(concave).contains_points(everything)]
    assert filtered.equals(everything.iloc[::2])
    assert 5 < len(enclosed[enclosed % 2 == 0]) < len(enclosed)
    assert view.last_event()["rows"] == enclosed[enclosed % 2 == 0].tolist()


def test_the_wheel_zooms_about_the_pointer_and_fit_returns(view):
    before = view.show()
    view.page.mouse.move(400, 300)
    view.page.mouse.wheel(0, -500)
    view.page.wait_for_function("document.querySelector('.rg-map').regroupMap.camera.zoom > 1")
    np.testing.assert_allclose(view.positions() - [400, 300], np.e * (before - [400, 300]), atol=1)
    view.press("Fit all items")
    assert view.positions().equals(before)


def test_hover_and_clicks_reach_their_item_and_text_stays_text(view):
    spot = view.show(layout="mosaic").loc[42]
    view.page.mouse.move(*spot)
    expect(view.page.locator(".rg-tip")).to_have_text("<b>one</b><img src=x> text 42")
    view.page.mouse.click(*spot)
    assert view.last_event() == {"how": "click", "rows": [42], "group": None}
    view.press("two")
    assert view.last_event() == {"how": "group", "rows": [], "group": 1}
    view.page.locator(".rg-stage > canvas").press("Escape")
    assert view.last_event()["how"] == "clear"
    assert view.page.locator(".rg-names span").all_inner_texts() == list(THIRDS.groups[:3])
    assert view.page.locator("img").count() == 0


def test_dots_wear_their_groups_colour_or_the_columns(view):
    palette = np.array([ImageColor.getrgb(colour) for colour in group_colours(3)])

    def nearest_colours(spots):
        return np.linalg.norm(view.colours_at(spots)[:, None] - palette, axis=2).argmin(axis=1)

    assert nearest_colours(view.show(layout="mosaic")).tolist() == THIRDS.labels.tolist()
    column = pd.Series(np.where(ROWS < 100, "a", "b"), name="kind")
    spots = view.show(layout="mosaic", colour_by=column)
    assert nearest_colours(spots).tolist() == (ROWS >= 100).tolist()
    expect(view.page.locator(".rg-legend")).to_have_text("kindab")


def test_items_glide_to_another_layout(view):
    before = view.show()
    view.root.evaluate("""({regroupMap: map}) => {
      const draw = map.draw.bind(map);
      let clock = 0;  // Ten frames a glide, however slow the machine.
      window.trail = [];
      map.draw = () => { draw(clock += 110); trail.push(map.positions().find(p => !p.row).x) };
    }""")
    after = view.show(layout="umap")
    trail = np.array(view.page.evaluate("trail"))
    progress = (trail - before.x[0]) / (after.x[0] - before.x[0])
    assert progress[[0, -1]] == pytest.approx([0, 1], abs=1e-4)
    assert (np.diff(progress) > -1e-4).all() and ((progress > 0.05) & (progress < 0.95)).sum() > 2
    assert after.x.corr(pd.Series(SPOTS[1, :, 0]), "spearman") > 0.9999


def test_the_mosaic_stands_in_for_a_missing_map(view):
    spots = view.show(clustering="halves")
    first, second = spots[:150], spots[150:]
    assert not spots.duplicated().any()
    assert first.x.max() < second.x.min() or first.y.max() < second.y.min()


def test_each_thumbnail_is_its_items_picture(view, tmp_path):
    colours = np.random.default_rng(0).integers(256, size=(30, 3))
    for row, colour in enumerate(colours):
        Image.new("RGB", (16, 16), tuple(colour)).save(tmp_path / f"{row:02}.png")
    spots = view.show(load(tmp_path), [grouping([*ROWS[:29] % 2, -1])], {})
    np.testing.assert_allclose(view.colours_at(spots), colours, atol=6)


@pytest.mark.parametrize("count", [1, 5])
def test_equal_items_share_the_middle_of_the_map(view, count):
    maps = {"": {"tsne": np.zeros((count, 2))}}
    spots = view.show(load(["same"] * count), [grouping([0] * count)], maps)
    assert spots.drop_duplicates().x.tolist() == [500]


def test_a_few_selected_items_stand_out_in_a_crowd(view):
    rows = np.arange(6000)
    crowd, spots = load([f"text {row}" for row in rows]), np.random.default_rng(0).random((6000, 2))
    spots[0] = [1.2, 0.5]
    one, maps = [grouping(rows * 0, name="one")], {"one": {"tsne": spots}}
    beside = view.show(crowd, one, maps).loc[[0]] + [3.5, 0]
    assert view.colours_at(beside).min() > 200
    view.show(crowd, one, maps, selected=rows[:1])
    assert view.colours_at(beside).min() < 150
