"""A worker process: reads one task a line from its supervisor and answers in JSON lines.

Its arguments are modules to import at once, so that the first task finds them warm.
"""

import importlib
import json
import logging
import os
import queue
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, TextIO

import psutil

from clustering_core.workspace.execution import explain
from clustering_core.workspace.files import explaining_full_disk
from clustering_core.workspace.store import Store
from clustering_core.workspace.tasks import TASKS
from clustering_core.workspace.tracking import Tracker


def main() -> None:
    """Serve tasks until the supervisor goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle.
    logging.basicConfig()
    logging.getLogger(explain.__module__).setLevel(logging.DEBUG)
    # Libraries may print, so answers get the real output and everything else goes to errors.
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    # On Windows, loading a library hangs while another thread waits on standard input.
    incoming = os.fdopen(os.dup(0), encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(**message: Any) -> None:
        answers.write(json.dumps(message) + "\n")
        answers.flush()

    orders: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, orders), daemon=True).start()
    store = Store()
    for module in sys.argv[1:]:
        if orders.empty():
            with suppress(Exception):  # The task that needs the module will report on it.
                importlib.import_module(module)
    while True:
        task, *arguments = json.loads(orders.get())
        try:
            with explaining_full_disk():
                progress = Tracker(lambda status: send(status=status.model_dump()))
                send(value=TASKS[task](store, progress, *arguments))
        except Exception as error:
            send(error=explain(error))


def _listen(incoming: TextIO, orders: "queue.SimpleQueue[str]") -> None:
    """The pipe closes however the supervisor's process ends, and this process goes with it."""
    for line in incoming:
        orders.put(line)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(0)


if __name__ == "__main__":
    main()
