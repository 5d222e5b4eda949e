"""Two real Ray nodes on loopback, each under the watchdog that blocks the outside."""

import os
import secrets
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import pytest

import clustering_core as cc
from clustering_core.cli.main import main
from clustering_core.distributed.connection import WRONG_TOKEN
from clustering_core.encoding import hub, models
from clustering_core.encoding.features import Features
from clustering_core.paths import APP_ROOT
from clustering_core.progress import Progress
from tests.pages.planted import picture_zip

TOKEN = secrets.token_hex(32)  # Ray reads it once in each process.


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def family(node):
    with suppress(psutil.NoSuchProcess):
        return [node, *node.children(recursive=True)]
    return []


def kill(node):
    """As a power cut would, with no chance to say goodbye."""
    for process in family(node):
        with suppress(psutil.NoSuchProcess):
            process.kill()


@contextmanager
def running_node(log, *options):
    path = os.pathsep.join([str(APP_ROOT / "tests" / "server" / "watchdog"), str(APP_ROOT)])
    command = [sys.executable, "-m", "clustering_core", "node", "--cpus", "1", *options]
    with TemporaryDirectory() as short:  # Ray's sockets need a shorter path than pytest's.
        env = {name: value for name, value in os.environ.items() if "PROXY" not in name.upper()}
        env |= {"PYTHONPATH": path, "WATCHDOG_LOG": str(log), "RAY_TMPDIR": short}
        # A lost node is noticed in a few seconds, not in half a minute.
        env |= {"RAY_health_check_period_ms": "500", "RAY_health_check_initial_delay_ms": "0"}
        with psutil.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as node:
            try:
                assert any("This node serves" in line for line in node.stdout)
                yield node
            finally:
                kill(node)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "watchdog.log"


@pytest.fixture
def address(log, monkeypatch):
    hub.model_folder(models.DINO_SMALL)
    monkeypatch.setenv("RAY_AUTH_TOKEN", TOKEN)
    port = free_port()
    with running_node(log, "--port", str(port)):
        yield f"127.0.0.1:{port}"


@pytest.fixture
def second_node(address, log):
    with running_node(log, "--join", address) as node:
        yield node
    lines = log.read_text(encoding="utf-8").splitlines()
    assert any("default_worker.py" in line for line in lines)
    assert [line for line in lines if "attempt" in line or "dashboard.py" in line] == []


@pytest.fixture
def forget(tmp_path, monkeypatch):
    """Drops every feature, so that the next run must encode again."""

    def drop():
        monkeypatch.setenv("REGROUP_HOME", str(tmp_path / secrets.token_hex(4)))
        monkeypatch.setattr(Features, "_last", None)

    drop()
    return drop


class Saboteur(Progress):
    """Kills the node once it is caught working, after some pictures are done."""

    def __init__(self, node):
        self.node, self.done, self.killed_at, self.where = node, 0, None, None

    def device(self, description):
        self.where = description

    def advance(self, steps=1):
        self.done += steps
        if self.done >= 16 and not self.killed_at and any(map(self.working, family(self.node))):
            self.killed_at = self.done
            kill(self.node)

    @staticmethod
    def working(process):
        with suppress(psutil.Error):
            return " ".join(process.cmdline()).startswith("ray::_call")


def test_a_comparison_of_pictures_in_a_zip_scores_as_it_does_locally(
    address, second_node, forget, tmp_path, capsys
):
    (tmp_path / "discs.zip").write_bytes(picture_zip())
    command = ["compare", str(tmp_path / "discs.zip"), "-k", "5", "--method", "kmeans", "--out"]
    assert main([*command, str(tmp_path / "local.csv")]) == 0
    forget()
    assert main([*command, str(tmp_path / "spread.csv"), "--ray", address]) == 0

    assert "Running the methods (3 runs)" in capsys.readouterr().out
    local, spread = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("local", "spread"))
    pd.testing.assert_frame_equal(spread.drop(columns="seconds"), local.drop(columns="seconds"))


def test_a_node_that_dies_in_the_middle_changes_nothing(address, second_node, forget):
    pictures = np.random.default_rng(0).integers(0, 256, (120, 8, 8, 3), np.uint8)
    saboteur = Saboteur(second_node)
    spread = cc.cluster(pictures, k=4, method="kmeans", ray=address, progress=saboteur)
    forget()
    local = cc.cluster(pictures, k=4, method="kmeans")

    assert saboteur.where == "a Ray cluster (2 CPUs)"
    assert 16 <= saboteur.killed_at < len(pictures)
    np.testing.assert_array_equal(spread.clustering.space, local.clustering.space)
    np.testing.assert_array_equal(spread.labels, local.labels)


def test_without_the_token_nobody_joins(address, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "another")
    command = [sys.executable, "-m", "clustering_core", "cluster", "demo:wine", "--ray", address]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 2
    assert refused.stderr.endswith(WRONG_TOKEN + "\n")


@pytest.mark.parametrize("wrong", ["local", "auto", "", "ray://127.0.0.1:10001", "127.0.0.1:99999"])
def test_only_a_host_and_port_is_an_address(wrong):
    with pytest.raises(cc.InputError, match="looks like"):
        cc.cluster("demo:wine", ray=wrong)


def test_a_cluster_that_is_not_there_is_one_sentence(home, capsys):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        absent = f"127.0.0.1:{silent.getsockname()[1]}"
        assert main(["cluster", "demo:wine", "--ray", absent]) == 2
    assert capsys.readouterr().err == f"No Ray cluster answers at {absent}.\n"
