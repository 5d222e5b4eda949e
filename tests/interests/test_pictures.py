from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw

import clustering_core as cc
from clustering_core.analysis.metrics import nmi
from clustering_core.interests.examples import worth_asking


@pytest.fixture(scope="module")
def three_ways(shapes):
    return cc.cluster(shapes, by=["color", "shape", "pose"])


@pytest.mark.parametrize("name", ["colour", "shape", "pose"])
def test_each_interest_finds_its_own_label(three_ways, shapes, score, name):
    result = three_ways[name.replace("colour", "color")]
    assert score(result, shapes, f"label_{name}") >= 0.9
    holds, *relations = result.clustering.notes
    assert holds.startswith("Holds")
    assert all(note.startswith("Differs") for note in relations)


def test_a_grouping_that_ignores_the_request_says_so(shapes):
    result = cc.cluster(shapes, by="color:4 keep:recolor")
    assert result.clustering.notes[0].startswith("Does not hold")


def test_something_different_from_shape_is_colour(shapes, score):
    assert (
        score(cc.cluster(shapes, by=["shape:5", "other:4"])["other"], shapes, "label_colour") > 0.9
    )


def test_discover_finds_the_three_groupings_and_no_fourth(shapes):
    found = cc.cluster(shapes, discover=4).to_frame()
    assert "cluster_4" not in found
    for label in ("label_colour", "label_shape", "label_pose"):
        assert max(nmi(found[label], found[f"cluster_{n}"]) for n in (1, 2, 3)) > 0.9


def test_words_name_their_groups_and_an_absent_one_stays_empty(shapes):
    result = cc.cluster(shapes, by="thing=arrow,bottle,heart,mushroom,tree,elephant")
    frame = result.to_frame()
    assert (frame["cluster_thing"] == frame["label_shape"]).mean() > 0.95
    assert result.clustering.notes == ('Nothing matches "elephant", so its group is empty.',)


def test_a_denial_takes_everything_else(shapes):
    frame = cc.cluster(shapes, by="love=heart,no heart").to_frame()
    assert ((frame["cluster_love"] == "heart") == (frame["label_shape"] == "heart")).mean() > 0.95


def test_examples_may_join_several_classes(shapes):
    grown = np.isin(shapes.reference("label_shape"), ["tree", "mushroom"])
    rows = shapes.rows.groupby("label_shape").head(2).index
    given = {row: str(grown[shapes.ids.index(row)]) for row in rows}
    result = cc.cluster(shapes, examples={"grown": given})
    assert (result.to_frame()["cluster_grown"] == grown.astype(str)).mean() > 0.95
    asked = worth_asking(result.clustering, exclude=[0, 1])
    assert not {0, 1} & set(asked)
    assert result.clustering.confidence[asked].mean() <= result.clustering.confidence.mean()


@pytest.fixture(scope="module")
def swatches(tmp_path_factory):
    """Discs that vary independently in texture, background and lighting."""
    folder, rng = tmp_path_factory.mktemp("swatches"), np.random.default_rng(0)
    lines = ["file,label_texture,label_background,label_lighting"]
    for at, (texture, background, lighting, _) in enumerate(
        product([0, 1], [0, 1], [0, 1], range(5))
    ):
        stripes = np.broadcast_to(np.arange(96) // 4 % 2, (96, 96))
        disc = (70 + 110 * (stripes if texture else rng.random((96, 96))))[..., None] * [1, 1, 1]
        mask = Image.new("1", (96, 96))
        ImageDraw.Draw(mask).circle(48 + rng.integers(-3, 4, 2), 34, fill=1)
        ground = [(60, 170, 70), (170, 110, 180)][background]
        pixels = np.where(np.array(mask)[..., None], disc, ground) * (0.7 + 0.5 * lighting)
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{at}.png")
        lines.append(f"{at}.png,{texture},{background},{lighting}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return cc.load(folder)


@pytest.mark.parametrize(
    ("by", "label"),
    [
        ("texture:2", "texture"),
        ("background:2", "background"),
        ("lighting:2", "lighting"),
        ("custom:2 keep:brightness,blur,noise break:background", "background"),
    ],
)
def test_further_interests(swatches, score, by, label):
    assert score(cc.cluster(swatches, by=by), swatches, f"label_{label}") > 0.9


def test_grey_pictures_have_no_colour():
    result = cc.cluster("demo:digits", by="color:3")
    assert result.clustering.notes == ("These pictures are grey: there is no colour to group by.",)
    assert result.groups == ("Grey",)
