import base64
import io
import json

import numpy as np
import pandas as pd
from PIL import Image

from clustering_core.data.items import Images
from clustering_core.data.load import load
from clustering_core.presentation.map_data import MapView, map_items, map_payload
from clustering_core.presentation.thumbnails import thumbnail
from tests.groupings import grouping

TEXTS = load([f"text  number\n{row}" for row in range(40)])
GROUPS = grouping(np.arange(40) % 3)


def unpacked(text, dtype):
    return np.frombuffer(base64.b64decode(text), dtype)


def colouring(values):
    items, view = map_items(TEXTS), MapView(colour_by=pd.Series(values, name="column"))
    found = map_payload(items, [GROUPS], {}, view)["view"]["colouring"]
    return found, unpacked(found["codes"], "<i2")[np.argsort(items.rows)]


def test_a_sample_keeps_each_items_label_text_spot_and_filter_together():
    maps = {"": {"tsne": np.arange(80.0).reshape(40, 2)}}
    made = map_payload(map_items(TEXTS, 10), [GROUPS], maps, MapView(visible=np.arange(20)))
    payload = json.loads(json.dumps(made, allow_nan=False))
    rows, (layer,) = unpacked(payload["items"]["rows"], "<u4"), payload["clusterings"]
    assert (len(set(rows)), payload["items"]["total"]) == (10, 40)
    assert payload["items"]["captions"] == [f"text number {row}" for row in rows]
    assert unpacked(layer["labels"], "<i4").tolist() == (rows % 3).tolist()
    assert unpacked(payload["view"]["visible"], "u1").tolist() == (rows < 20).tolist()
    assert unpacked(layer["maps"]["tsne"], "<u2")[::2].argsort().tolist() == rows.argsort().tolist()


def test_numbers_and_dates_get_a_ramp_that_an_extreme_value_does_not_flatten():
    found, codes = colouring([np.nan, np.inf, *range(37), 1e9])
    assert (found["ramp"], found["names"][0], found["names"][-1]) == (True, "0", "1e+09")
    assert codes[[0, 1, 2, 20, 39]].tolist() == [-1, -1, 0, 31, 63]
    assert colouring(pd.date_range("2024-01-01", periods=40))[0]["names"][-1] == "2024-02-09"


def test_a_few_values_get_a_colour_each():
    found, codes = colouring([10.0, 2.0, np.nan, 2.0] * 10)
    assert (found["ramp"], found["names"], codes[:3].tolist()) == (False, ["2", "10"], [1, 0, -1])
    assert colouring(pd.Categorical(["b", None] * 20))[1][:2].tolist() == [0, -1]


def test_each_slot_of_the_atlas_holds_its_own_picture(tmp_path):
    for row in range(7):
        Image.new("L", (20, 20), 30 * row).save(tmp_path / f"{row}.png")
    items = map_items(load(tmp_path))
    atlas = items.payload["atlas"]
    sheet = np.asarray(Image.open(io.BytesIO(base64.b64decode(atlas["uri"].split(",")[1]))))
    middles = sheet[atlas["side"] // 2 :: atlas["side"], atlas["side"] // 2 :: atlas["side"], 0]
    np.testing.assert_allclose(middles.ravel()[:7], 30 * items.rows, atol=2)


def test_a_panorama_stays_whole_in_its_thumbnail():
    pixels = np.zeros((10, 400), np.uint8)
    pixels[:, :40] = 255
    square = np.asarray(thumbnail(Images.from_pixels([pixels]), 0, 80))
    assert square.shape == (80, 80, 3)
    assert (square[40, 2, 0], square[40, 70, 0]) == (255, 0)
