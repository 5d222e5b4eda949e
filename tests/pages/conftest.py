"""The app without a browser."""

import json
import re

import pytest
from streamlit.testing.v1 import AppTest

from clustering_core.paths import APP_ROOT
from clustering_core.workspace.supervisor import Supervisor
from pages.widgets.text import JOINER

SPEAKING = (
    "title",
    "subheader",
    "markdown",
    "caption",
    "text",
    "info",
    "warning",
    "error",
    "toast",
)


class App:
    """An `AppTest` that fails on any exception, and finds widgets by their labels."""

    def __init__(self, page, **query):
        self.at = AppTest.from_file(APP_ROOT / "pages" / "navigation.py", default_timeout=120)
        self.at.query_params.update(query)
        self.at.switch_page(f"{page}.py")
        self.run()

    def run(self):
        self.at.run()
        assert [error.value for error in self.at.exception] == []
        return self

    def widget(self, kind, label):
        return next(each for each in self.at.get(kind) if each.label == label)

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def remember(self, **state):
        for key, value in state.items():
            self.at.session_state[key.replace("_", "-")] = value
        return self.run()

    def component(self, key):
        """The data of a gallery or a map."""
        found = (each.proto for each in self.at.get("bidi_component"))
        return json.loads(next(proto for proto in found if proto.id.endswith(f"-{key}")).json)

    def rows(self, key):
        return [tile["row"] for shelf in self.component(key)["shelves"] for tile in shelf["tiles"]]

    @property
    def text(self):
        """What the page says, without Markdown's escapes and emphasis."""
        said = "\n".join(each.value for kind in SPEAKING for each in self.at.get(kind))
        return re.sub(r"\\(.)", r"\1", said.replace("**", "").replace(JOINER, ""))


@pytest.fixture
def visit(workspace, monkeypatch):
    """Opens a page as the first of a session. Work is queued, but nothing does it."""

    class Idle(Supervisor):
        def __init__(self):
            pass

        def add(self, job, lane):
            return job

        def wake(self):
            pass

    monkeypatch.setattr(workspace, "start", Idle)
    return App
