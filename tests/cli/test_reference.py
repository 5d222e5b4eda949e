"""The examples in README.md and docs/reference.md, run as they are printed."""

import re
import shlex

import pandas as pd
import pytest

from clustering_core.cli.main import commands, main
from clustering_core.paths import APP_ROOT

PAGE = (APP_ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
README = (APP_ROOT / "README.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def empty_folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def example(language, page=PAGE):
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_readme_runs(session_home, monkeypatch):
    monkeypatch.setenv("REGROUP_HOME", str(session_home))  # Other tests encode the same demos.
    for line in re.findall(r"^\.venv/bin/regroup (.*)", README, re.MULTILINE):
        assert main(shlex.split(line)) == 0, line
    assert pd.read_csv("groups.csv")["cluster_shape"].nunique() == 5
    exec(example("python", README), names := {})
    assert names["result"]["mood"].groups == ("angry", "neutral", "happy")


def test_the_commands_run():
    for line in example("sh").splitlines():
        assert main(shlex.split(line)[1:]) == 0, line
    placed, fitted = pd.read_excel("placed.xlsx", engine="calamine"), pd.read_csv("wines.csv")
    assert placed["cluster"].tolist() == fitted["cluster"].tolist()


def test_the_python_runs():
    names = {}
    exec(example("python"), names)
    columns = ["cluster_strength", "cluster_look"]
    assert pd.read_csv("placed.csv")[columns].equals(names["result"].to_frame()[columns])


def test_every_command_is_listed():
    listed = set(re.findall(r"^\| `regroup (\w+)", PAGE, re.MULTILINE))
    assert listed == {command.callback.__name__ for command in commands.registered_commands}
