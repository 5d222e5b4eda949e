import numpy as np
import pytest

from clustering_core.clustering import ASIDE
from pages.widgets.selection import Selection
from tests.pages.planted import add, grouping, message_csv, plant, plant_messages


@pytest.fixture
def run_id(workspace):
    return plant_messages(workspace)


def groups(app):
    return {shelf["title"]: shelf["detail"] for shelf in app.component("groups")["shelves"]}


def selecting(visit, run_id, selection):
    return visit("explore").remember(selection=(run_id, "subject", selection))


def test_groups_come_with_samples_clouds_and_notes(visit, run_id):
    app = visit("explore")
    assert groups(app) == {"Apples": "18 texts", "Boats": "22 texts", "Clouds": "20 texts"}
    assert [row % 3 for row in app.rows("groups")][-2:] == [2, 2]
    assert [s["cloud"][:11] for s in app.component("clouds")["shelves"]] == ["data:image/"] * 3
    assert "Holds under lower case." in app.remember(explore_view="Did it follow me?").text
    assert (
        "Popularity" in app.remember(explore_view="Over time").at.get("plotly_chart")[0].proto.spec
    )


def test_the_grouping_on_view_is_in_the_url(visit, run_id):
    app = visit("explore").set("button_group", "Grouping", "desk")
    assert "desk" in app.at.query_params["by"]
    assert list(groups(visit("explore", run=run_id, by="desk"))) == ["Even", "Odd"]


def test_the_map_is_coloured_by_any_column(visit, run_id):
    colouring = (
        visit("explore").set("selectbox", "Colour by", "desk").component("map")["view"]["colouring"]
    )
    assert (colouring["title"], colouring["names"]) == ("desk", ["desk 0", "desk 1"])


def test_search_finds_letters_at_once_and_else_asks_for_meaning(visit, run_id):
    app = visit("explore").set("text_input", "Search", "NOTE 5")
    assert app.rows("selected") == [5, *range(50, 60)]
    app.set("text_input", "Search", "weather")
    job = app.at.session_state["selection"][2].job
    assert job.order[2] == "weather"
    assert "· 0 texts" not in app.text
    job.end([8, 2])
    assert app.run().rows("selected") == [8, 2]


def test_a_search_leaves_the_box_once_other_items_are_shown(visit, run_id):
    app = visit("explore").set("text_input", "Search", "note 5")
    assert app.widget("text_input", "Search").value == "note 5"
    assert app.click("More like this").widget("text_input", "Search").value == ""


def test_lists_of_items_worth_a_look(visit, run_id):
    app = visit("explore")
    app.widget("menu_button", "Worth a look").click("Doubtful items")
    assert app.run().rows("selected") == list(range(12))
    app.widget("menu_button", "Worth a look").click("Near-duplicates")
    app.run().at.session_state["selection"][2].job.end([[7, 9, 11], [1, 2]])
    assert app.run().rows("selected") == [7, 9, 11, 1, 2]


def test_more_like_this_stays_near_the_items(visit, run_id):
    app = selecting(visit, run_id, Selection("One", [2])).click("More like this")
    assert {row % 3 for row in app.rows("selected")} == {2}


def test_only_ticked_items_move_and_can_be_learnt_from(visit, workspace, run_id):
    app = selecting(visit, run_id, Selection("", group=1, ticked={0, 3}))
    app.set("selectbox", "Move 2 items to", "Apples")
    assert workspace.results.get(run_id, "subject").labels.tolist() == [0, 1, 2] * 20
    assert "Moved 2 items to Apples" in app.text
    app.click("Learn from my corrections")
    assert app.at.session_state["learning"][0].order == ("learn", run_id, "subject")


@pytest.mark.parametrize(("rows", "said"), [([], "No other item"), ([2, 5], "2 more items moved")])
def test_learning_says_how_many_items_followed(visit, workspace, run_id, rows, said):
    editor = workspace.edit(run_id, "subject")
    editor.move([0], "Apples")
    app = visit("explore").click("Learn from my corrections")
    if rows:
        editor.move(rows, "Apples")
    app.at.session_state["learning"][0].end(None)
    assert said in app.run().text


def test_split_undo_and_redo(visit, run_id):
    app = selecting(visit, run_id, Selection("", group=1)).click("Split it")
    assert len(groups(app)) == 4
    assert len(groups(app.click("Undo"))) == 3
    assert len(groups(app.click("Redo"))) == 4


def test_a_refused_edit_is_explained(visit, run_id):
    app = selecting(visit, run_id, Selection("", group=1))
    app.widget("text_input", "New name").set_value("Apples")
    assert "already called Apples" in app.click("Save").text


def test_the_recommended_number_of_groups_can_be_overruled(visit, run_id):
    app = visit("explore").remember(explore_view="Number of groups")
    assert app.widget("number_input", "Number of groups").value == 3
    app.widget("number_input", "Number of groups").set_value(5)
    app.at.session_state["explore-view"] = "Number of groups"
    assert len(groups(app.click("Regroup"))) == 5


def test_a_first_look_says_so_and_offers_no_edits(visit, workspace):
    labels = np.where(np.arange(60) < 20, np.arange(60) % 2, ASIDE)
    look = grouping(labels, "AB", "subject", provisional=True)
    run_id = plant(workspace, add(workspace, "messages.csv", message_csv()), state="done")
    workspace.results.put(run_id, look)
    app = selecting(visit, run_id, Selection("", group=0))
    assert "A first look at 20 texts of 60" in app.text
    assert "Set aside" not in [button.label for button in app.at.button]


def test_newly_placed_items_show_those_that_fit_no_group(visit, workspace, run_id):
    new = add(workspace, "new.csv", message_csv(count=9))
    placed = grouping([0, 1, 2] * 3, "ABC", record={"fits_none": np.arange(9) == 4})
    applied = plant(workspace, new, placed, applies=run_id)
    app = visit("explore", run=applied)
    assert "No group fits 1 text" in app.text
    app.widget("menu_button", "Worth a look").click("Items that fit no group")
    assert app.run().rows("selected") == [4]


def test_a_word_without_items_is_explained_beside_the_groups(visit, workspace):
    result = grouping([0, 1] * 30, "ABC", notes=("Nothing matches C.",))
    plant(workspace, add(workspace, "messages.csv", message_csv()), result)
    assert "Nothing matches C." in visit("explore").text
