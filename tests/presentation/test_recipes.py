import io
import shlex

import pandas as pd

import clustering_core as cc
from clustering_core.cli.main import main
from clustering_core.data.source import Source
from clustering_core.interests.syntax import make_request
from clustering_core.presentation.recipes import command_line, examples_csv, python_lines

EXAMPLES = {"own": {"1": "first", "2": "first", "170": "last", "171": "last"}}


def test_the_command_and_the_script_repeat_the_request(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = Source(location="demo:wine", ignore=("ash",))
    request = make_request(["it's $(x)=columns:alcohol,hue:2"], EXAMPLES, seed=4)
    (tmp_path / "examples.csv").write_bytes(examples_csv(request))
    assert main([*shlex.split(command_line(source, request, "bash"))[1:], "--name", "again"]) == 0
    script = {}
    exec(python_lines(source, request), script)
    for result in (cc.open_run("again"), script["result"]):
        assert (result.request, result.collection.source) == (request, source)


def test_options_are_spelt_as_the_command_takes_them():
    source = Source(location="-a b.csv", text_column="-t", day_first=False, header_row=0)
    request = make_request(k=3, method="icbpc", options={"epochs": 2})
    assert command_line(source, request, "bash") == (
        "regroup cluster './-a b.csv' --text-column=-t --header-row 0 --set epochs=2 "
        "--method icbpc -k 3 --seed 0 --out groups.csv --month-first"
    )
    assert examples_csv(request) is None


def test_powershell_gets_its_own_quotes():
    request = make_request(["t=it's,$x\u2019s"])
    assert command_line(Source(location="C:\\a b.csv"), request, "powershell") == (
        "regroup cluster 'C:\\a b.csv' --by 't=it''s,$x\u2019\u2019s' --seed 0 --out 'groups.csv'"
    )


def test_the_examples_file_gives_the_same_request():
    request = make_request(["color:2"], {"color": {"007": "a"}, "cluster": {"x,y": "b"}})
    table = pd.read_csv(io.BytesIO(examples_csv(request)), dtype=str)
    assert make_request(["color:2"], table) == request
