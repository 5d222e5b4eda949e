import pytest

from clustering_core.interests.examples import worth_asking
from clustering_core.request import Interest, Request
from tests.pages.planted import add, grouping, message_csv, picture_zip, plant


def started(app, workspace, button="Start"):
    app.click(button)
    return workspace.runs.all()[0].request


@pytest.fixture
def messages(workspace):
    return add(workspace, "messages.csv", message_csv())


def test_three_clicks_start_a_steered_run(visit, workspace):
    app = visit("data").click("Try tickets")
    app.at.switch_page("steer.py")
    assert "Takes about" in app.set("checkbox", "Topic", True).text
    assert started(app, workspace) == Request(by=(Interest(name="topic", kind="topic"),))
    assert app.at.title[0].value == "Runs"


def test_a_shortcut_on_data_ticks_its_card(visit, workspace, messages):
    app = visit("data").click("By topic")
    app.at.switch_page("steer.py")
    assert started(app.run(), workspace).by == (Interest(name="topic", kind="topic"),)


def test_a_strength_redraws_the_preview_and_reaches_the_request(visit, workspace):
    key = add(workspace, "discs.zip", picture_zip()).id
    app = visit("steer")
    yours, kept, broken = (shelf["tiles"] for shelf in app.component("preview-color")["shelves"])
    assert [tile["image"] for tile in yours] != [tile["image"] for tile in broken]

    app.at.slider(key=f"keep-color-crop-{key}").set_value(1.0)
    app.at.number_input(key=f"k-color-{key}").set_value(3)  # This ticks the card.
    now = [shelf["tiles"] for shelf in app.run().component("preview-color")["shelves"]]
    assert (now[0], now[2]) == (yours, broken)
    assert now[1] != kept
    (interest,) = started(app, workspace).by
    assert (interest.k, interest.keep["crop"], interest.change) == (3, 1.0, None)


def test_words_are_checked_before_start(visit, workspace, messages):
    app = visit("steer").set("checkbox", "Something different", True)
    app.set("checkbox", "Your own words", True)
    app.set("text_input", "The groups, with commas between", "fruit")
    assert "Name at least two groups" in app.text
    assert app.widget("button", "Start").disabled
    app.set("text_input", "The groups, with commas between", "fruit, sea")
    app.set("text_input", "What they are kinds of (optional)", "theme")
    words = Interest(name="theme", kind="words", words=("fruit", "sea"))
    assert started(app, workspace).by == (words, Interest(name="other", kind="other"))


def test_examples_alone_ask_for_clicks_and_offer_no_empty_choice(visit, messages):
    app = visit("steer").set("checkbox", "Examples", True)
    assert "click items into at least two groups" in app.text
    assert "The examples" not in [box.label for box in app.at.selectbox]


def test_examples_can_correct_another_interest(visit, workspace, messages):
    app = visit("steer").set("checkbox", "Topic", True).set("checkbox", "Examples", True)
    app.at.session_state[f"given-topic-{messages.id}"] = {0: "A", 4: "B", 5: "no longer a group"}
    app.set("selectbox", "The examples", "topic")
    corrected = Interest(name="topic", kind="topic", examples={"1": "A", "5": "B"})
    assert started(app, workspace).by == (corrected,)


def test_examples_outlast_the_session_until_they_are_started(visit, workspace, messages):
    app = visit("steer").set("checkbox", "Examples", True)
    app.set("text_input", "Names of the groups, with commas between", "fruit, sea")
    app.at.session_state[f"given-examples-{messages.id}"] = {0: "fruit", 4: "sea"}
    app.run()
    (interest,) = started(visit("steer"), workspace).by
    assert interest.examples == {"1": "fruit", "5": "sea"}
    assert not visit("steer").widget("checkbox", "Examples").value


def test_after_a_run_the_most_helpful_items_are_offered_first(visit, workspace, messages):
    asked = Interest(name="examples", kind="examples", examples={"1": "A", "2": "B"})
    result = grouping([0, 1] * 30, "AB", "examples")
    plant(workspace, messages, result, request=Request(by=(asked,)))
    app = visit("steer").set("checkbox", "Examples", True)
    assert app.rows("examples") == worth_asking(result, [0, 1], 12).tolist()
    assert started(app, workspace).by == (asked,)  # A new session takes the examples over.


def test_a_table_is_steered_by_its_columns(visit, workspace):
    workspace.collections.add("demo:wine")
    app = visit("steer").set("checkbox", "Chosen columns", True)
    app.set("multiselect", "Columns", ["alcohol", "hue"]).set(
        "checkbox", "Without a column's effect", True
    )
    app.set("multiselect", "Columns whose effect to remove", ["ash"])
    chosen = [(each.kind, each.words) for each in started(app, workspace).by]
    assert chosen == [("columns", ("alcohol", "hue")), ("ignore", ("ash",))]


def test_only_changed_settings_reach_the_request(visit, workspace, messages):
    app = visit("steer").set("selectbox", "Method", "cmclusts").set("number_input", "Seed", 7)
    app.set("toggle", "Train on the triplet loss", False)
    expected = Request(method="cmclusts", seed=7, options={"contrast": False})
    assert started(app, workspace) == expected


def test_every_method_offers_valid_defaults(visit, workspace):
    workspace.collections.add("demo:wine")
    app = visit("steer")
    for title in app.widget("selectbox", "Method").options:
        app.widget("selectbox", "Method").select_index(
            app.widget("selectbox", "Method").options.index(title)
        )
        assert not app.run().widget("button", "Start").disabled


def test_discover_needs_no_other_choice(visit, workspace, messages):
    assert started(visit("steer"), workspace, "Discover") == Request(discover=4)


def test_comparing_queues_every_method_with_every_seed(visit, workspace, messages):
    visit("steer").set("number_input", "Seeds for each", 2).click("Compare methods")
    queued = {(run.request.method, run.request.seed) for run in workspace.runs.all()}
    assert queued == {("auto", 0), ("auto", 1), ("kmeans", 0), ("kmeans", 1)}
