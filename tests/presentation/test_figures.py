import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from clustering_core.analysis.cross_table import Labeling, cross_table
from clustering_core.analysis.group_count import Curves
from clustering_core.analysis.trends import popularity
from clustering_core.presentation import figures, training_figures
from clustering_core.presentation.charts import literal
from clustering_core.presentation.palette import group_colours
from clustering_core.presentation.static import figure_bytes
from tests.groupings import grouping

GROUPS = grouping([0, 0, 2, 2, 2, -1], ["<b>$\\x$</b>", "merged away", "_足球"])
TABLE = cross_table(Labeling.of_clustering(GROUPS), Labeling.of_values("kind", [*"aaabbb"]))
XY = np.arange(12.0).reshape(6, 2)
DAYS = pd.Series(pd.date_range("2024-01-01", periods=6))
STEPS = np.arange(1, 4)
FIGURES = {
    "map": lambda: figures.scatter_map(XY, GROUPS, [*"abcdef"]),
    "matrix": lambda: figures.matrix(TABLE),
    "flow": lambda: figures.flow(TABLE),
    "trends": lambda: figures.trends(popularity(DAYS, GROUPS), GROUPS),
    "losses": lambda: training_figures.loss_curves({"total": (STEPS, 1 / STEPS)}),
    "counts": lambda: training_figures.count_curves(Curves(STEPS, 1 / STEPS, STEPS / 9, 2)),
    "snapshots": lambda: training_figures.snapshots([XY, XY], [1, 9], GROUPS.labels),
    "agreement": lambda: training_figures.agreement(np.eye(3)),
    "members": lambda: training_figures.quality_diversity(1 / STEPS, STEPS / 4, np.array([1])),
}


def test_labels_stay_text():
    assert literal("<a href=x>$1 %{y}") == "&lt;a href=x&gt;&#36;1 &#37;{y}"
    assert not any("<b>" in str(make().to_dict()["data"]) for make in FIGURES.values())


def test_the_map_skips_empty_groups_without_shifting_colours():
    first, third, aside = FIGURES["map"]().data
    assert [first.marker.color, third.marker.color] == group_colours(3)[::2]
    assert (third.customdata.tolist(), third.x.tolist()) == ([2, 3, 4], [4, 6, 8])
    assert aside.name == "Set aside"


def test_a_matrix_cell_leads_to_its_items():
    cells = FIGURES["matrix"]().data[1]
    assert [TABLE.items_in(*cell).tolist() for cell in cells.customdata] == [[0, 1], [2], [3, 4]]
    assert cells.text == ("2", "1", "2")


def test_many_small_pure_groups_are_shaded_fully():
    many = Labeling.of_clustering(grouping(np.arange(40) // 2))
    halves = Labeling.of_values("kind", [*"a" * 20, *"b" * 20])
    for table in (cross_table(halves, many), cross_table(many, halves)):
        assert np.array_equal(figures.matrix(table).data[0].z, table.counts > 0)


def test_ribbons_are_as_wide_as_their_share():
    ribbons = [trace for trace in FIGURES["flow"]().data if trace.opacity]
    assert [trace.y[-1] - trace.y[0] for trace in ribbons] == pytest.approx([0.4, 0.4, 0.2])


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.filterwarnings("error", "ignore:Glyph")
def test_every_figure_is_drawn_in_colour_as_png(name):
    picture = Image.open(io.BytesIO(figure_bytes(FIGURES[name](), "png")))
    assert np.asarray(picture.convert("HSV"))[..., 1].max() > 100


@pytest.mark.filterwarnings("ignore:Glyph")
def test_svg_holds_the_groups_colours_and_no_markup_from_names():
    svg = figure_bytes(FIGURES["map"](), "svg")
    assert all(colour.encode() in svg for colour in group_colours(3)[::2])
    assert not [node for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("}b")]
