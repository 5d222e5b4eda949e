"""Python imports this at start-up where it is on PYTHONPATH, so it reaches workers too.

It notes each process, and notes and blocks each attempt to reach or look up another machine.
"""

import os
import sys
from pathlib import Path

THIS_MACHINE = (None, "", "localhost", "127.0.0.1", "::1")
LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")


def note(line):
    with Path(os.environ["WATCHDOG_LOG"]).open("a", encoding="utf-8") as log:
        log.write(line + "\n")


def watch(event, arguments):
    if event in LOOKUPS:
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    else:
        return
    if host not in THIS_MACHINE:
        note(f"attempt {host}")
        raise OSError(f"The test blocks the network: {host}")


note("process " + " ".join(sys.orig_argv[1:]).replace("\n", " "))
sys.addaudithook(watch)
