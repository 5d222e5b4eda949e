import io
import zipfile
from functools import partial

import pandas as pd
import pytest
import streamlit as st

from tests.pages.planted import add, grouping, message_csv, picture_zip, plant, plant_messages


@pytest.fixture
def files(monkeypatch):
    """What each download button would deliver, by its label: `AppTest` never asks for the file."""
    offered = {}
    monkeypatch.setattr(
        st, "download_button", lambda label, make, name, **_: offered.update({label: (name, make)})
    )
    return offered


def test_downloads_carry_the_corrections(visit, workspace, files):
    run_id = plant_messages(workspace, name="../March")
    workspace.edit(run_id, "subject").rename(0, "Orchard")
    app = visit("share")
    assert files["CSV"][0] == "March.csv"
    for label, read in {
        "CSV": pd.read_csv,
        "Excel": partial(pd.read_excel, engine="openpyxl"),
        "Parquet": pd.read_parquet,
    }.items():
        assert read(io.BytesIO(files[label][1]()))["cluster_subject"][6] == "Orchard"
    assert "Orchard" in files["Report"][1]()
    assert files["PNG"][1]().startswith(b"\x89PNG")
    assert b"<svg" in files["SVG"][1]()
    assert app.at.code[0].value.startswith("regroup cluster messages.csv")


def test_pictures_come_sorted_into_folders(visit, workspace, files):
    discs = add(workspace, "discs.zip", picture_zip())
    plant(workspace, discs, grouping([0] * 20 + [1] * 4, ("Many", "Few")))
    visit("share")
    names = zipfile.ZipFile(files["ZIP"][1]()).namelist()
    assert sum(name.startswith("Few/") for name in names) == 4


def test_new_items_are_queued_for_these_groups(visit, workspace):
    run_id = plant_messages(workspace)
    app = visit("share", by="desk")
    app.at.file_uploader[0].upload("new.csv", message_csv(count=9))
    app.run()
    assert "desk" in app.at.query_params["by"]
    applied = workspace.runs.all()[0]
    assert (applied.applies, workspace.collections.get(applied.collection).items) == (run_id, 9)


def test_two_groupings_come_in_one_zip_or_alone(visit, workspace, files):
    discs = add(workspace, "discs.zip", picture_zip())
    plant(workspace, discs, grouping([0, 1] * 12, "AB"), grouping([0, 1, 2] * 8, "XYZ", "second"))
    visit("share")

    def tops(label):
        return {name.split("/")[0] for name in zipfile.ZipFile(files[label][1]()).namelist()}

    assert (tops("ZIP"), tops("Only First")) == ({"By First", "By Second"}, {"A", "B"})


def test_one_form_names_the_run_and_the_groups_of_every_grouping(visit, workspace):
    run_id = plant_messages(workspace)
    app = visit("share").click("Name the groups")
    typed = {"Apples": "Things", "Boats": "Things", "Odd": "Upstairs"}
    for field in app.at.text_input:
        field.set_value(typed.get(field.value, field.value))
    app.widget("text_input", "Title of the report and the files").set_value("March")
    assert (
        'see these names: "Things", "Clouds", "Even" and "Upstairs".'
        in app.click("Save the names").text
    )
    assert workspace.runs.get(run_id).name == "March"
    assert workspace.results.get(run_id, "subject").sizes.tolist() == [0, 40, 20]
    assert workspace.results.get(run_id, "desk").groups == ("Even", "Upstairs")
