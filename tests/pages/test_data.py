import pytest

from tests.pages.planted import add, message_csv, picture_zip, plant_messages

RESULT_PAGES = ["runs", "explore", "compare", "share", "present"]


@pytest.mark.parametrize("page", ["steer", *RESULT_PAGES])
def test_an_empty_workspace_leads_to_data(visit, page):
    assert "Group your data the way you mean it" in visit(page).click("Go to Data").text


@pytest.mark.parametrize("page", RESULT_PAGES)
def test_a_collection_without_runs_leads_to_steer(visit, workspace, page):
    add(workspace, "messages.csv", message_csv())
    assert visit(page).click("Choose how to group").at.title[0].value == "Steer"


def test_a_link_to_a_deleted_run_says_so_and_shows_the_newest(visit, workspace):
    run_id = plant_messages(workspace)
    app = visit("explore", run="gone")
    assert "no run called 'gone'" in app.text
    assert run_id in app.at.query_params["run"]


def test_an_upload_is_previewed_with_what_was_left_out(visit):
    app = visit("data")
    app.at.file_uploader[0].upload("discs.zip", picture_zip())
    app.run()
    assert app.rows("preview") == list(range(24))
    assert app.at.dataframe[0].value["Item"].tolist() == ["red/broken.png"]


def test_a_file_that_fails_can_be_read_again_with_other_options(visit, workspace):
    app = visit("data")
    app.at.file_uploader[0].upload("days.csv", b"day,n\n01/02/2024,5\n03/04/2024,7\n05/06/2024,2\n")
    assert "01/02/2024" in app.run().at.error[0].value.replace("\\", "")
    assert workspace.collections.all() == []
    app.set("selectbox", "01/02/2024 is", True).click("Try again")
    collection = workspace.collections.open(workspace.collections.all()[0].id)
    assert collection.typed("day").dt.month.tolist() == [2, 4, 6]


def test_a_path_loads_and_a_wrong_one_is_explained(visit, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("pages.widgets.adding.Server.is_local", True)
    (tmp_path / "messages.csv").write_bytes(message_csv())
    app = visit("data").remember(add_way="Path")
    assert "There is no file or folder" in app.set("text_input", "Path", str(tmp_path / "x")).text
    assert "60 texts" in app.set("text_input", "Path", f'"{tmp_path / "messages.csv"}"').text


def test_remote_visitors_are_offered_no_path(visit, monkeypatch):
    monkeypatch.setattr("pages.widgets.adding.Server.is_local", False)
    assert visit("data").widget("button_group", "Way to add").options == ["Files", "Folder"]


def test_the_text_column_and_the_labels_can_be_changed(visit, workspace):
    add(workspace, "messages.csv", message_csv())
    app = visit("data")
    app.set("multiselect", "Known answers (reference labels)", ["label_subject", "desk"])
    app.set("selectbox", "Text to group", "none")
    collection = workspace.collections.open(workspace.collections.all()[0].id)
    assert (collection.kind, collection.label_columns) == ("table", ("label_subject", "desk"))


def test_deleting_a_collection_asks_first(visit, workspace):
    plant_messages(workspace)
    app = visit("data")
    assert "MB on disk" in app.text
    assert "messages.csv, its 1 run and your corrections" in app.click("Delete").text
    assert len(workspace.collections.all()) == 1
    app.at.button(key="confirmed").click()
    app.run()
    assert (workspace.collections.all(), workspace.runs.all()) == ([], [])
