"""What the running server knows about itself, and how it is started."""

import os
import runpy
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

from clustering_core.errors import InputError
from clustering_core.paths import APP_ROOT
from clustering_core.server.guard import Access, is_loopback

OPEN_BROWSER = "REGROUP_OPEN_BROWSER"
EVERY_INTERFACE = (None, "", "0.0.0.0", "::")


@dataclass
class Server:
    """`setting` is Streamlit's `get_option`, which has the final values only once it serves."""

    setting: Callable[[str], str | None]

    @property
    def is_local(self) -> bool:
        """Whether every visitor is on this machine, and so may load its files by path."""
        return is_loopback(self.setting("server.address"))

    @cached_property
    def access(self) -> Access:
        """A server that listens beyond loopback gets a new token each time it starts."""
        return Access(None if self.is_local else secrets.token_urlsafe(24))

    def link(self) -> str:
        """The address to open, with the token where there is one."""
        host = self.setting("server.address")
        host = socket.gethostname() if host in EVERY_INTERFACE else str(host)
        scheme = "https" if self.setting("server.sslCertFile") else "http"
        authority = f"{f'[{host}]' if ':' in host else host}:{self.setting('server.port')}"
        path = (self.setting("server.baseUrlPath") or "").strip("/")
        token = self.access.token
        return f"{scheme}://{authority}/{path}" + (f"?token={token}" if token else "")

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        """Warm the worker and announce the link; at the end, stop all background work."""
        from clustering_core.workspace.workspace import shared_workspace

        workspace = shared_workspace()
        workspace.start()
        sys.stdout.write(f"\nRegroup is at {self.link()}\nPress Ctrl+C to stop it.\n\n")
        sys.stdout.flush()
        if os.environ.get(OPEN_BROWSER) == "1":
            threading.Thread(target=webbrowser.open, args=(self.link(),), daemon=True).start()
        try:
            yield
        finally:
            workspace.close()


def serve(host: str, port: int | None, browser: bool) -> None:
    """Become `streamlit run app.py`, after the checks that deserve a plain sentence."""
    from clustering_core.workspace.workspace import shared_workspace

    shared_workspace()
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        place = host if port is None else f"port {port} of {host}"
        reason = (error.strerror or "").partition(" (while")[0]
        raise InputError(f"Regroup cannot listen on {place} ({reason}).") from error
    os.environ[OPEN_BROWSER] = str(int(browser))
    flags = [f"--server.address={host}"] + ([] if port is None else [f"--server.port={port}"])
    sys.argv[1:] = ["run", str(APP_ROOT / "app.py"), *flags]
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))  # Ctrl+C is the ordinary way to stop.
    runpy.run_module("streamlit", run_name="__main__")
