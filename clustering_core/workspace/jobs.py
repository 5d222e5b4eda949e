"""A task that a worker does for this process, and the worker that does it."""

import json
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from clustering_core.errors import InputError
from clustering_core.workspace.tracking import Status

CRASHED = "The worker process stopped unexpectedly, perhaps for lack of memory."


class Job:
    """A task's name in `tasks.TASKS`, its arguments, and what has become of it."""

    def __init__(self, task: str, *arguments: Any) -> None:
        self.order = (task, *arguments)
        self.status = Status()
        self.error: str | None = None
        self.ended_at = math.inf
        self._value: Any = None
        self._ended = threading.Event()

    def wait(self, seconds: float | None = 0) -> bool:
        """Whether the job has ended, after waiting at most this long (None: without limit)."""
        return self._ended.wait(seconds)

    def result(self) -> Any:
        """Wait for the task's answer. A failure is raised as `InputError`."""
        self._ended.wait()
        if self.error:
            raise InputError(self.error)
        return self._value

    def end(self, value: Any = None, error: str | None = None) -> None:
        """Record the answer and release whoever waits."""
        self._value, self.error, self.ended_at = value, error, time.monotonic()
        self._ended.set()


class Worker:
    """One process that does one job at a time, and is started again whenever it has gone."""

    def __init__(
        self, root: Path, warm: tuple[str, ...], niceness: int, on_end: Callable[[], None]
    ) -> None:
        self._root, self._warm, self._niceness, self._on_end = root, warm, niceness, on_end
        self._process: subprocess.Popen[str] | None = None
        self._reader: threading.Thread | None = None
        self._job: Job | None = None
        self._gone = True
        self._lock = threading.Lock()
        self.last_used = time.monotonic()

    @property
    def busy(self) -> bool:
        """Whether a job is under way."""
        return self._job is not None

    @property
    def subject(self) -> str | None:
        """The id of the run or collection that the job under way is about."""
        job = self._job
        return job.order[1] if job else None

    def start(self, job: Job | None = None) -> None:
        """Make sure that the process exists, and hand it `job`."""
        with self._lock:
            if self._gone:
                self._spawn()
            self.last_used = time.monotonic()
            if job and self._process and self._process.stdin:
                self._job = job
                with suppress(OSError):  # It has just died, and its reader will end the job.
                    self._process.stdin.write(json.dumps(job.order) + "\n")
                    self._process.stdin.flush()

    def stop(self) -> None:
        """End the process at once. A job under way ends as `CRASHED`."""
        if self._process and self._reader:
            self._process.kill()
            self._reader.join()

    def _spawn(self) -> None:
        # -P keeps the working folder, which may be the user's data, off the import path.
        search_path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "clustering_core.workspace.worker", *self._warm],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            # In a Windows environment, python.exe at once starts the real one, which inherits this.
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            env=os.environ
            | {
                "REGROUP_HOME": str(self._root),
                "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            },
        )
        if sys.platform != "win32":
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                process.nice(max(process.nice(), self._niceness))
        self._gone = False
        self._reader = threading.Thread(target=self._read, args=(self._process,), daemon=True)
        self._reader.start()

    def _read(self, process: "subprocess.Popen[str]") -> None:
        with suppress(OSError, json.JSONDecodeError), process:
            for line in process.stdout or ():
                message = json.loads(line)
                if "status" not in message:
                    self._end(message)
                elif job := self._job:
                    job.status = Status(**message["status"])
        self._end({"error": CRASHED}, gone=True)

    def _end(self, answer: dict[str, Any], gone: bool = False) -> None:
        with self._lock:
            job, self._job, self._gone = self._job, None, gone
            self.last_used = time.monotonic()
        if job:
            job.end(**answer)
            self._on_end()
