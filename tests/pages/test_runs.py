from clustering_core.request import Request
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.tracking import Status
from tests.pages.planted import add, grouping, message_csv, plant, plant_messages


def running(workspace, request):
    messages = add(workspace, "messages.csv", message_csv())
    return workspace.runs.create_claimed(Plan(collection=messages.id, request=request))


def test_a_running_run_shows_how_far_it_is_and_can_be_stopped(visit, workspace):
    run_id, _lock = running(workspace, Request(method="cmclusts"))
    status = Status(
        stage="Training", done=5, total=20, unit="epochs", seconds_left=30, device="GPU"
    )
    workspace.runs.report(
        run_id, status, 10, [("Head", "total", 1, 0.9), ("Head", "total", 2, 0.4)]
    )
    app = visit("runs")
    bar = app.at.get("progress")[0].proto
    assert (bar.value, bar.text) == (25, "**Training** · 5 of 20 epochs · about 30 seconds left")
    assert "Running for 10 seconds on GPU" in app.text
    assert '"y":[0.9,0.4]' in app.at.get("plotly_chart")[0].proto.spec
    app.click("Finish early")
    assert workspace.runs.get(run_id).wish == "finish"
    app.click("Cancel")
    assert workspace.runs.get(run_id).wish == "cancel"


def test_whoever_waits_is_taken_to_the_first_groups(visit, workspace):
    run_id, _lock = running(workspace, Request())
    app = visit("runs")
    workspace.results.put(run_id, grouping([0, 1] * 30, "AB"))
    assert app.run().at.title[0].value == "Explore"
    assert visit("runs").at.title[0].value == "Runs"


def test_proposals_wait_to_be_picked(visit, workspace):
    run_id, _lock = running(workspace, Request(discover=2))
    app = visit("runs")
    workspace.results.put(run_id, grouping([0, 1] * 30, "AB", "1"))
    workspace.results.put(run_id, grouping([0, 1, 2] * 20, "CDE", "2"))
    assert sorted(row % 3 for row in app.run().rows("grouping-1")) == [0, 1, 2]
    app.at.button(key="explore-1").click()
    assert app.run().component("map")["view"]["clustering"] == "2"


def test_a_failed_run_says_why_and_restarts(visit, workspace):
    messages = add(workspace, "messages.csv", message_csv())
    run_id = plant(workspace, messages, state="failed", error="The disk is full.")
    app = visit("explore").click("See why")
    assert "The disk is full." in app.text
    visit("runs").click("Restart")
    assert workspace.runs.get(run_id).state == "queued"


def test_earlier_runs_can_be_opened_renamed_and_deleted(visit, workspace):
    first, second = plant_messages(workspace), plant_messages(workspace)
    app = visit("runs").click("Open")
    app.widget("text_input", "The run's name").set_value("Monday")
    app.click("Save")
    assert workspace.runs.get("Monday").id == first
    app.click("Delete").at.button(key="confirmed").click()
    app.run()
    assert [run.id for run in workspace.runs.all()] == [second]
