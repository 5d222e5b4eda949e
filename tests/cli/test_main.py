import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from clustering_core import pipeline
from clustering_core.cli.main import main
from clustering_core.workspace.store import Store


@pytest.fixture(autouse=True)
def people(home, tmp_path, monkeypatch):
    """people.csv in the working folder: 12 short and light people, then 8 tall and heavy ones."""
    monkeypatch.chdir(tmp_path)
    rng, tall = np.random.default_rng(0), np.arange(20) >= 12
    table = pd.DataFrame(
        {
            "height": (150 + 40 * tall + rng.normal(0, 2, 20)).round(1),
            "weight": (50 + 40 * tall + rng.normal(0, 2, 20)).round(1),
            "build": np.where(tall, "tall", "short"),
        }
    )
    table.to_csv("people.csv", index=False)
    return table


@pytest.fixture
def regroup(capsys):
    """Runs a command that must succeed, and returns what it printed."""

    def run(line, *more):
        status = main([*line.split(), *more])
        printed = capsys.readouterr()
        assert (status, printed.err) == (0, "")
        return printed.out

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail with status 2, and returns its one line."""

    def run(line):
        assert main(line.split()) == 2
        (sentence,) = capsys.readouterr().err.splitlines()
        return sentence

    return run


def test_cluster_writes_the_table_scores_it_and_keeps_the_run(regroup):
    said = regroup("cluster people.csv -k 2 --label build --name first --out out.csv")
    out = pd.read_csv("out.csv")
    assert list(out) == ["id", "height", "weight", "build", "cluster", "confidence"]
    assert out["id"].tolist() == list(range(1, 21))
    assert out.groupby("cluster", sort=False)["build"].agg(list).tolist() == [
        ["short"] * 12,
        ["tall"] * 8,
    ]
    assert ["Groups", "build", *["1.000"] * 4] in [line.split() for line in said.splitlines()]
    run = Store().runs.get("first")
    assert run.state == "done"
    assert Store().results.maps(run.id, "") == {}
    assert regroup("runs").splitlines()[2].split()[:3] == [run.id, "first", "people.csv"]


def test_options_reach_the_reader_and_the_request(regroup, people):
    people.to_csv("odd.csv", sep=";", decimal=",", index=False)
    pd.DataFrame({"id": [1, 20], "size": ["small", "big"]}).to_csv("known.csv", index=False)
    regroup(
        "cluster odd.csv --delimiter ; --decimal , --ignore build --by h=columns:height:2 "
        "--examples known.csv --seed 7 --out out.parquet"
    )
    out = pd.read_parquet("out.parquet")
    assert list(out)[4:] == ["cluster_h", "confidence_h", "cluster_size", "confidence_size"]
    assert out["cluster_size"].tolist() == ["small"] * 12 + ["big"] * 8
    (run,) = Store().runs.all()
    source = Store().collections.get(run.collection).source
    assert (run.request.seed, source.decimal, source.ignore) == (7, ",", ("build",))


def test_apply_export_and_report_use_the_corrections_after_the_input_has_gone(
    regroup, people, tmp_path
):
    regroup("cluster people.csv -k 2 --ignore build --name r")
    (tmp_path / "people.csv").unlink()
    store = Store()
    editor = store.edit(store.runs.get("r").id, "")
    editor.rename(0, "Small folk")
    editor.rename(1, "Giants")
    editor.move([0], 1)
    expected = ["Giants"] + ["Small folk"] * 11 + ["Giants"] * 8
    stranger = pd.DataFrame({"height": [900], "weight": [-400], "build": ["odd"]})
    pd.concat([people, stranger]).to_csv("new.csv", index=False)

    regroup("apply r new.csv --out applied.csv")
    regroup("export r --out again.csv")
    regroup("report r --out report.html")

    applied = pd.read_csv("applied.csv")
    assert applied["cluster"].tolist()[:20] == expected
    assert applied["note"].notna().tolist() == [False] * 20 + [True]
    assert pd.read_csv("again.csv")["cluster"].tolist() == expected
    assert list(store.results.maps(store.runs.get("r").id, "")) == ["tsne"]
    assert "Small folk" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_compare_gives_a_row_for_each_method(regroup):
    said = regroup(
        "compare people.csv --label build -k 2 --method auto --method kmeans --seeds 2 --out t.csv"
    )
    table = pd.read_csv("t.csv")[["method", "seeds", "acc", "acc_sd"]]
    assert table.to_numpy().tolist() == [["auto", 2, 1, 0], ["kmeans", 2, 1, 0]]
    assert said.count("1.000 ± 0.000") == 8


def test_an_interrupted_command_is_resumed(regroup, refusal, monkeypatch, capsys):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "run", interrupt)
        assert main(["cluster", "people.csv", "-k", "2", "--name", "r"]) == 130
    assert "regroup resume " in capsys.readouterr().out
    assert "ended as cancelled" in refusal("export r --out out.csv")
    regroup("resume r --out out.csv")
    assert pd.read_csv("out.csv")["cluster"].value_counts().tolist() == [12, 8]
    assert "is done" in refusal("resume r")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cluster", "INPUT"),
        ("cluster people.csv --colour", "--colour"),
        ("cluster people.csv -k many", "valid int"),
        ("cluster missing.csv", "no file or folder"),
        ("cluster people.csv -k 21", "more than the 20 items"),
        ("cluster people.csv --by color", "needs pictures"),
        ("cluster people.csv --method magic", "no method 'magic'"),
        ("cluster people.csv --depth deep", "depth"),
        ("cluster people.csv --set epochs", "NAME=VALUE"),
        ("cluster people.csv --method cmclusts --set speed=9", "speed"),
        ("cluster people.csv --text-column story", 'no column "story"'),
        ("cluster people.csv --out ./people.csv", "would overwrite the input"),
        ("cluster people.csv --out nowhere/out.csv", "does not exist"),
        ("cluster people.csv --out out.doc", "must end in .csv"),
        ("compare people.csv --method auto --seeds 0", "one seed"),
        ("apply unknown people.csv --out out.csv", "no run called 'unknown'"),
        ("report unknown --out out.html", "no run called 'unknown'"),
    ],
)
def test_a_users_mistake_is_one_sentence_before_any_work(refusal, tmp_path, line, cause):
    before = (tmp_path / "people.csv").read_bytes()
    assert cause in refusal(line)
    assert Store().runs.all() == []
    assert (tmp_path / "people.csv").read_bytes() == before


def test_a_folder_can_take_the_output_again_but_never_over_its_labels(regroup, refusal, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    for colour in ("red", "blue", "navy"):
        Image.new("RGB", (16, 16), colour).save(folder / f"{colour}.png")
    (folder / "labels.csv").write_text("file,label_hue\nred.png,warm\n")
    (folder / "groups.csv").write_text("id,cluster\n")
    assert "would overwrite" in refusal("cluster photos --out photos/labels.csv")
    assert "more than the 3 items" in refusal("cluster photos -k 4 --out photos/groups.csv")


def test_a_full_disk_leaves_the_earlier_output(regroup, refusal, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    regroup("cluster people.csv -k 2 --name r --out out.csv")
    before = (tmp_path / "out.csv").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert refusal("cluster people.csv -k 3 --out out.csv").startswith("The disk is full")
    assert (tmp_path / "out.csv").read_bytes() == before
    assert [run.state for run in Store().runs.all()] == ["failed", "done"]


def test_a_newer_workspace_is_refused_untouched(regroup, refusal, home):
    regroup("runs")
    with closing(sqlite3.connect(home / "workspace.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = {path: path.read_bytes() for path in home.iterdir()}
    for line in ("runs", "cluster people.csv", "app --no-browser"):
        assert "newer Regroup" in refusal(line)
    assert {path: path.read_bytes() for path in home.iterdir()} == before


def test_names_are_printed_as_text(regroup):
    regroup("cluster people.csv -k 2", "--name", "[red]x[/]\x1b[2J:smile:")
    assert "[red]x[/] [2J:smile:" in regroup("runs")


def test_methods_and_their_settings_are_listed(regroup):
    assert "Plain k-means" in regroup("methods")
    assert "epochs" in regroup("methods cmclusts")


def test_scores_say_when_few_items_have_a_label(regroup, people):
    people.assign(label_known=["yes", "no", *[None] * 18]).to_csv("some.csv", index=False)
    assert "Only 2 of 20 items have a value in label_known" in regroup("cluster some.csv -k 2")


def test_help_and_the_list_of_runs_load_no_heavy_library():
    script = (
        "import sys; from clustering_core.cli.main import main; main(['-h']); main(['runs']);"
        "sys.exit(' '.join({'torch', 'pandas', 'sklearn', 'streamlit'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_unfinished_run_says_what_it_lacks(regroup, refusal):
    pd.DataFrame({"text": ["Late!", "It is late, I think."]}).to_csv("notes.csv", index=False)
    refusal("cluster notes.csv --by style:2 --by terms:giraffe --name half")
    assert '(failed), so it holds only "Writing style"' in regroup("export half --out half.csv")


def test_an_export_is_not_grouped_by_its_earlier_groups(regroup):
    regroup("cluster people.csv -k 5 --out first.csv")
    printed = regroup("cluster first.csv --name second")
    assert 'earlier grouping: "cluster" and "confidence"' in printed
    store = Store()
    used = store.collections.open(store.runs.get("second").collection).items.frame
    assert list(used.columns) == ["height", "weight", "build"]
    assert "earlier grouping" not in regroup("cluster first.csv --keep cluster --keep confidence")


def test_a_method_that_examples_do_not_use_is_mentioned(regroup):
    pd.DataFrame({"id": [1, 20], "size": ["small", "big"]}).to_csv("few.csv", index=False)
    assert "without tcss" in regroup("cluster people.csv --examples few.csv --method TCSS")
    assert "without" not in regroup("cluster people.csv --examples few.csv")


def test_a_misspelt_setting_shows_an_example(refusal):
    sentence = refusal("cluster people.csv --method icbpc --set proportions=1:x")
    assert "cannot be 1:x: it takes known sizes of the groups, such as 3:1:1" in sentence


def test_torch_running_out_of_memory_is_one_sentence(refusal, monkeypatch):
    import torch

    def on_a_gpu(*arguments, **keywords):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    for run in (on_a_gpu, lambda *arguments, **keywords: torch.empty(2**60, dtype=torch.uint8)):
        monkeypatch.setattr(pipeline, "run", run)
        assert "not enough memory" in refusal("cluster people.csv")


def test_groups_of_pictures_are_named_on_request(regroup, monkeypatch):
    from clustering_core.analysis import picture_words

    monkeypatch.setattr(picture_words, "picture_words", lambda *_: [["dusk"], ["noon"]])
    np.save("pixels.npy", np.repeat(np.uint8([0, 0, 0, 200]), 64).reshape(4, 8, 8))
    assert "--picture-names" in regroup("cluster pixels.npy --by lighting:2 --out a.csv")
    regroup("cluster pixels.npy --by lighting:2 --picture-names --out b.csv")
    assert pd.read_csv("a.csv")["cluster_lighting"].tolist() == ["Group 1"] * 3 + ["Group 2"]
    assert pd.read_csv("b.csv")["cluster_lighting"].tolist() == ["dusk"] * 3 + ["noon"]


def test_typer_is_handed_the_arguments_so_that_it_expands_none_on_windows(monkeypatch):
    handed = []
    monkeypatch.setattr("clustering_core.cli.main.commands", lambda args, **_: handed.extend(args))
    monkeypatch.setattr(sys, "argv", ["regroup", "cluster", "*.csv", "--by", "price=$,$$"])
    assert (main(), handed) == (0, ["cluster", "*.csv", "--by", "price=$,$$"])
