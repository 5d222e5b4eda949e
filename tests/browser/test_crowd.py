"""Eight browser sessions and two commands on one workspace."""

import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
from playwright.sync_api import expect

from tests.pages.planted import plant_messages


def test_eight_sessions_and_two_commands_lose_nothing(window, store, tmp_path):
    shared, doomed = plant_messages(store), plant_messages(store)
    command = [sys.executable, "-m", "clustering_core", "cluster", "demo:wine", "-k"]
    with ExitStack() as stack:
        tabs = [stack.enter_context(window.new_page()) for _ in range(8)]
        editors, deleter, starter = tabs[:6], tabs[6], tabs[7]
        ticked = []
        for at, tab in enumerate(editors):
            tab.goto(f"/explore?run={shared}")
            tab.locator(".st-key-groups .title").first.click()
            tile = tab.locator(".st-key-selected .tile").nth(at)
            ticked.append(int(tile.get_attribute("data-row")))
            tile.click()
            expect(tab.get_by_text("1 ticked")).to_be_visible()
        deleter.goto(f"/runs?run={doomed}")
        deleter.get_by_role("button", name="Delete").first.click()
        starter.goto(f"/steer?collection={store.collections.add('demo:wine').id}")

        commands = [
            stack.enter_context(subprocess.Popen([*command, k, "--out", tmp_path / f"{k}.csv"]))
            for k in ("2", "5")
        ]
        starter.get_by_role("button", name="Start").first.click()
        for tab in editors:
            tab.get_by_role("button", name="Set aside").first.click()
        deleter.locator(".st-key-confirmed button").click()

        assert [process.wait() for process in commands] == [0, 0]
        expect(starter.locator(".st-key-groups .title")).to_have_count(3)
        for tab in editors:
            expect(tab.get_by_text("1 ticked")).to_have_count(0)
        assert not any(tab.get_by_test_id("stException").count() for tab in tabs)

    assert [pd.read_csv(tmp_path / f"{k}.csv")["cluster"].nunique() for k in (2, 5)] == [2, 5]
    aside = store.results.get(shared, "subject").labels == -1
    assert aside.nonzero()[0].tolist() == sorted(ticked)
    assert doomed not in {run.id for run in store.runs.all()}
