import numpy as np
import pandas as pd
import pytest
from PIL import Image

from clustering_core.data.load import load
from clustering_core.presentation import report
from clustering_core.presentation.report import report_html
from tests.groupings import grouping


def test_a_report_that_would_be_too_large_is_sampled_and_says_so(tmp_path, monkeypatch):
    for row, noise in enumerate(np.random.default_rng(0).integers(256, size=(120, 128, 128, 3))):
        Image.fromarray(noise.astype(np.uint8)).save(tmp_path / f"{row}.bmp")
    monkeypatch.setattr(report, "MOST_PICTURES", 120)
    arguments = load(tmp_path), [grouping(np.arange(120) % 2)], {}, "Noise"
    whole = report_html(*arguments)
    monkeypatch.setattr(report, "MOST_BYTES", len(whole) - 1000)
    sampled = report_html(*arguments)
    assert "random sample" not in whole
    assert "random sample of 60;" in sampled
    assert len(sampled) <= report.MOST_BYTES


def test_a_table_shows_traits_trends_and_agreement_but_no_empty_group():
    frame = pd.DataFrame(
        {
            "address": "secret street",
            "price": np.tile([1.5, 9.5], 20),
            "day": pd.date_range("2024-01-01", periods=40).astype(str),
            "label_kind": ["a", "b"] * 19 + ["b", "a"],
        }
    )
    clustering = grouping([0, 2] * 20, ["cheap", "merged away", "dear"])
    page = report_html(load(frame, ignore=["address"]), [clustering], {}, "Prices")
    for part in ("40 rows in 2 groups", "high price", "Over time, by day", "<b>95%</b>"):
        assert part in page
    assert "price: 9.5" in page and "secret street" not in page
    assert "<h3>merged away" not in page


@pytest.mark.parametrize("data", [["the"], np.ones((1, 3)), pd.DataFrame({"x": [1.5]})])
def test_one_item_of_any_kind_makes_a_report(data):
    page = report_html(load(data), [grouping([0])], {"": {"tsne": np.zeros((1, 2))}}, "One")
    assert " in 1 group." in page


def test_the_report_opens_with_its_findings():
    days = pd.date_range("2024-01-01", periods=60).astype(str)
    collection = load(pd.DataFrame({"price": np.arange(60.0), "day": days}))
    page = report_html(collection, [grouping([0] * 30 + [1] * 30, ["<old>", "new"])], {}, "Prices")
    findings = page[page.index('<ul class="findings">') : page.index('<div id="map">')]
    assert "The largest groups are “&lt;old&gt;” (50%) and “new” (50%)." in findings
    assert "“new” rose from 0% of the rows before 31 Jan 2024 to 100% since then." in findings
    assert "“&lt;old&gt;” fell from 100%" in findings
