import json

import numpy as np
import pytest

from clustering_core.request import Request
from tests.pages.planted import add, grouping, message_csv, plant, plant_messages


@pytest.fixture
def messages(workspace):
    return add(workspace, "messages.csv", message_csv())


def charts(app):
    return [json.loads(chart.proto.spec)["data"] for chart in app.at.get("plotly_chart")]


def test_scores_and_the_items_of_one_class(visit, workspace):
    plant_messages(workspace)
    app = visit("compare")
    assert app.at.metric[0].value == f"{58 / 60:.2f}"
    app.set("selectbox", "Look closer at one class", 0)
    assert (app.rows("items-missed"), app.rows("items-intruding")) == ([0, 3], [])


def test_any_two_of_clusterings_runs_and_columns(visit, workspace):
    plant_messages(workspace, name="Earlier")
    run_id = plant_messages(workspace)
    app = visit("compare", run=run_id, by="desk").remember(compare_view="Two groupings")
    other = app.widget("selectbox", "with")
    assert {"Subject", "Desk in Earlier", "Column desk"} < set(other.options)
    other.set_value(("", "desk"))
    assert [m.value for m in app.remember(compare_view="Two groupings").at.metric] == ["1.00"] * 4
    app.remember(compare_view="Two groupings", way="Maps")
    assert app.component("linked-map-1")["view"]["colouring"]["title"] == "desk"


def test_well_separated_groups_are_called_solid(visit, workspace):
    plant_messages(workspace)
    table = visit("compare").remember(compare_view="How solid?").at.dataframe[0].value
    assert table["Verdict"].tolist() == ["Solid"] * 3


def test_training_is_scored_from_the_record(visit, workspace, messages):
    right = np.arange(60) % 3
    record = {
        "epochs": np.array([1, 2]),
        "loss_total": np.array([0.9, 0.3]),
        "sample_rows": np.arange(60),
        "label_epochs": np.array([1, 2]),
        "label_history": np.array([right * 0, right]),
    }
    plant(workspace, messages, grouping(right, "ABC", record=record))
    losses, scores = charts(visit("compare").remember(compare_view="Training"))
    assert [line["name"] for line in losses] == ["total"]
    assert {line["name"]: line["y"] for line in scores}["NMI"] == pytest.approx([0, 1])


def test_methods_are_summed_up_over_seeds(visit, workspace, messages):
    for seed, wrong in enumerate((0, 6)):
        labels = (np.arange(60) + (np.arange(60) < wrong)) % 3
        request = Request(method="kmeans", seed=seed)
        plant(workspace, messages, grouping(labels, "ABC"), request=request, comparison="c")
    table = visit("compare").remember(compare_view="Methods").at.dataframe[0].value
    assert table[["Method", "Seeds", "ACC"]].to_numpy().tolist() == [
        ["k-means", 2, "0.950 ± 0.071"]
    ]


def test_methods_for_one_grouping_stand_next_to_each_other(visit, workspace, messages):
    two = [grouping([0, 1] * 30, "AB", name) for name in ("desk", "subject")]
    for method in ("auto", "kmeans"):
        plant(workspace, messages, *two, request=Request(method=method), comparison="d")
    table = visit("compare").remember(compare_view="Methods").at.dataframe[0].value
    assert table["Clustering"].tolist() == ["Desk", "Desk", "Subject", "Subject"]
    assert table["Method"].tolist() == ["Automatic", "k-means"] * 2
