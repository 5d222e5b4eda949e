"""What the speed benchmark's parts share: inputs, the peers' environment and a stopwatch."""

import os
import subprocess
import sys
import sysconfig
import time
import venv
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple, TypeVar

import pandas as pd
import psutil

from clustering_core.paths import cache_folder

PEER_SCRIPTS = Path(__file__).with_name("peers")
PEERS = cache_folder() / "benchmark-peers"
REGROUP = (sys.executable, "-m", "clustering_core")
T = TypeVar("T")


class Row(NamedTuple):
    """One line of the table. `goal` is a ratio where there is a peer, and otherwise seconds."""

    work: str
    seconds: float
    goal: float | None = None
    quality: str = ""
    peer: str = ""
    peer_seconds: float = 0
    peer_quality: str = ""


class Line(NamedTuple):
    """One line of any table. A new table begins where the headings change."""

    headings: tuple[str, ...]
    cells: tuple[str, ...]


class Cost(NamedTuple):
    """Of a whole command. Memory is the peak resident size, mapped files included."""

    seconds: float
    gigabytes: float


@dataclass(frozen=True)
class Bench:
    """The labelled collections, a folder for this run, and the share of each size to use."""

    data: Path
    scratch: Path
    scale: float

    def size(self, full: int) -> int:
        return max(round(full * self.scale), 100)

    def texts(self, name: str, count: int) -> Path:
        """A file with exactly the collection's first `count` rows, or all where it has fewer."""
        file = self.scratch / f"{name}-{count}.csv"
        read(self.data / f"{name}.csv").head(count).to_csv(file, index=False)
        return file

    def fresh_home(self) -> None:
        """From here on the feature cache is empty, in this process and those that it starts."""
        os.environ["REGROUP_HOME"] = mkdtemp(dir=self.scratch)

    def regroup(self, *arguments: object) -> Cost:
        self.fresh_home()
        return timed(*REGROUP, *arguments)

    def peer(self, script: str, *arguments: object) -> Cost:
        """Offline, so that no look for a newer model counts against the peer."""
        if not (PEERS / "ready").exists():
            self._build_peers()
        return _peer(script, *arguments, HF_HUB_OFFLINE="1")

    def _build_peers(self) -> None:
        """An environment that sees the project's packages, so both sides use the same torch."""
        print(f"Building the peers' environment in {PEERS}", file=sys.stderr)
        venv.create(PEERS, clear=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(PEERS)}))
        (packages / "project.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
        timed(_peer_python(), "-m", "pip", "install", "-r", PEER_SCRIPTS / "requirements.txt")
        # These fetch the models and fill numba's cache. UMAP changes course at 4,096 items.
        _peer("topics.py", self.texts("googlenews_t", 4200), self.scratch / "warm.csv")
        fetch = "from transformers import pipeline; pipeline('image-feature-extraction', '{}')"
        timed(_peer_python(), "-c", fetch.format("facebook/dinov2-small"))
        (PEERS / "ready").touch()


def read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def duration(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 2 else 1}f} s"


def apart(work: Callable[..., T], *arguments: object) -> T:
    """Call a function in a new process, which has nothing imported, cached or allocated."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def timed(*command: object, **environment: str) -> Cost:
    """Run a command to its end, start-up included."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment
    ) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, str(command))
    return Cost(time.perf_counter() - began, peak / 1e9)


def _peer(script: str, *arguments: object, **environment: str) -> Cost:
    command = _peer_python(), PEER_SCRIPTS / script, *arguments
    return timed(*command, NUMBA_CACHE_DIR=str(PEERS / "numba"), **environment)


def _peer_python() -> Path:
    return Path(sysconfig.get_path("scripts", "venv", {"base": str(PEERS)})) / "python"
