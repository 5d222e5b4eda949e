import numpy as np
import pandas as pd
import pytest

import clustering_core as cc
from clustering_core.cli.main import main
from clustering_core.workspace.store import Store

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def frame():
    """Two independent groupings of 40 rows: by size (halves) and by price (alternating)."""
    rng, large, dear = np.random.default_rng(0), np.arange(40) >= 20, np.arange(40) % 2
    return pd.DataFrame(
        {
            "size": 10 * large + rng.normal(0, 0.3, 40),
            "price": 10 * dear + rng.normal(0, 0.3, 40),
            "label_size": np.where(large, "large", "small"),
        }
    )


@pytest.fixture
def result(frame):
    return cc.cluster(frame, by=["size=columns:size:2", "price=columns:price:2"])


def test_each_interest_is_scored_against_the_reference(result):
    scores = result.scores()
    assert scores["reference"].tolist() == ["label_size"] * 2
    assert scores["nmi"].tolist() == pytest.approx([1, 0])
    assert repr(result) == "<Result for table: Size in 2 groups; Price in 2 groups>"


def test_a_clustering_is_chosen_by_name_or_position(result):
    assert (result["price"].labels[::2] != result["price"].labels[1::2]).all()
    assert result[1].clustering is result["price"].clustering
    assert list(result["size"].to_frame())[-2:] == ["cluster_size", "confidence_size"]
    with pytest.raises(KeyError, match="size"):
        result["weight"]
    with pytest.raises(cc.InputError, match=r"result\['size'\]"):
        result.plot()


def test_the_plot_has_a_trace_of_its_items_for_each_group(result):
    traces = result["size"].plot().data
    assert [trace.name for trace in traces] == list(result["size"].groups)
    assert sorted(sorted(trace.customdata) for trace in traces) == [
        list(range(20)),
        list(range(20, 40)),
    ]


def test_new_items_join_the_groups_of_their_like(result):
    placed = result.apply(pd.DataFrame({"size": [10.0, 0.0], "price": [0.0, 10.0]}))
    columns = ["cluster_size", "cluster_price"]
    known = result.to_frame().loc[[20, 1], columns]
    assert placed.to_frame()[columns].to_numpy().tolist() == known.to_numpy().tolist()


def test_a_saved_result_opens_again_the_same(result):
    run_id = result.save("shop")
    assert Store().runs.get("shop").state == "done"
    pd.testing.assert_frame_equal(cc.open_run(run_id).to_frame(), result.to_frame())


def test_saved_vectors_keep_the_row_that_was_left_out():
    vectors = np.array([[0, 0], [0, 1], [np.nan, 0], [9, 9], [9, 8]])
    result = cc.cluster(vectors, k=2, method="kmeans")
    stored = cc.open_run(result.save()).to_frame()
    assert stored["cluster"].isna().tolist() == [False, False, True, False, False]
    pd.testing.assert_frame_equal(stored, result.to_frame())


def test_the_api_and_the_command_line_write_the_same_file(tmp_path):
    cc.cluster(cc.load("demo:wine"), k=3, seed=4).to_file(tmp_path / "api.csv")
    main(["cluster", "demo:wine", "-k", "3", "--seed", "4", "--out", str(tmp_path / "cli.csv")])
    assert (tmp_path / "api.csv").read_bytes() == (tmp_path / "cli.csv").read_bytes()


def test_an_output_never_replaces_the_input(frame, tmp_path):
    frame.to_csv(tmp_path / "shop.csv", index=False)
    result = cc.cluster(tmp_path / "shop.csv", k=2)
    with pytest.raises(cc.InputError, match="would overwrite the input"):
        result.to_file(tmp_path / "shop.csv")


def test_a_comparison_without_labels_still_has_groups_and_time(frame):
    with pytest.warns(UserWarning, match="label_columns"):
        table = cc.compare(frame.drop(columns="label_size"), ["kmeans"], seeds=2, k=4)
    assert list(table) == ["method", "clustering", "seeds", "groups", "seconds"]
    assert table.loc[0, ["seeds", "groups"]].tolist() == [2, 4]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("make", "unit"), [(np.asarray, 1e25), (pd.DataFrame, 1e300)])
def test_the_unit_of_measurement_does_not_matter(make, unit):
    x = np.array([[-9.1, 1], [-9.3, 1.1], [-8.9, 1.2], [9.1, 5], [9.2, 5.1]])
    assert cc.cluster(make(x * unit), k=2).labels.tolist() == [0, 0, 0, 1, 1]


def test_one_column_needs_no_list():
    assert "hue" in cc.load("demo:wine", label_columns="hue").label_columns


def test_pictures_from_an_array_can_be_saved():
    pixels = np.zeros((6, 8, 8, 3), np.uint8)
    pixels[3:] = 200
    result = cc.cluster(pixels, by="lighting:2")
    opened = cc.open_run(result.save())
    assert opened.collection.items.keys == result.collection.items.keys
    assert opened.labels.tolist() == result.labels.tolist()


def test_placed_items_are_not_saved_as_a_run_that_the_app_cannot_map(frame):
    with pytest.raises(cc.InputError, match="cannot be saved"):
        cc.cluster(frame, k=2).apply(frame).save()


def test_what_a_notebook_shows(frame):
    result = cc.cluster(frame.rename(columns={"size": "<i>"}), by="s=columns:<i>:2")
    shown = result._repr_html_()
    assert "high &lt;i&gt;" in shown and "<i>" not in shown and "<td>1.000</td>" in shown
    assert repr(result.clustering) == "<Clustering: S in 2 groups>"
    assert repr(cc.cluster(frame, k=4)) == "<Result for table: 4 groups>"
    assert repr(cc.load(["one", " "])) == "<Collection texts: 1 text; 1 left out (see .notes)>"
    assert result.confusion("label_size").data[1].text == ("20", "20")
