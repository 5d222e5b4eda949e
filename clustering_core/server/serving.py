"""What the running server knows about itself, from Streamlit's settings."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

from clustering_core.errors import InputError
from clustering_core.paths import APP_ROOT
from clustering_core.server.guard import Access, is_loopback

OPEN_BROWSER = "REGROUP_OPEN_BROWSER"
EVERY_INTERFACE = (None, "", "0.0.0.0", "::")


def _setting(name: str) -> str | None:
    from streamlit import get_option

    return get_option(name)


@cache
def access() -> Access:
    """A server that listens beyond loopback gets a new token each time it starts."""
    return Access(None if is_loopback(_setting("server.address")) else secrets.token_urlsafe(24))


def paths_allowed() -> bool:
    """Whether visitors may load the server's files by path: only where they are on this machine."""
    return access().token is None


def link() -> str:
    """The address to open, with the token where there is one."""
    host = _setting("server.address")
    host = socket.gethostname() if host in EVERY_INTERFACE else str(host)
    scheme = "https" if _setting("server.sslCertFile") else "http"
    authority = f"{f'[{host}]' if ':' in host else host}:{_setting('server.port')}"
    path = (_setting("server.baseUrlPath") or "").strip("/")
    token = access().token
    return f"{scheme}://{authority}/{path}" + (f"?token={token}" if token else "")


def serve(host: str, port: int | None, browser: bool) -> None:
    """Do what `streamlit run app.py` does, after the checks that deserve a plain sentence."""
    from streamlit.web.cli import main as streamlit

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
    arguments = ["run", str(APP_ROOT / "app.py"), *flags]
    with suppress(KeyboardInterrupt), streamlit.make_context("streamlit", arguments) as context:
        streamlit.invoke(context)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Warm the worker and announce the link; at the end, stop all background work."""
    from clustering_core.workspace.workspace import shared_workspace

    workspace = shared_workspace()
    workspace.start()
    sys.stdout.write(f"\nRegroup is at {link()}\nPress Ctrl+C to stop it.\n\n")
    sys.stdout.flush()
    if os.environ.get(OPEN_BROWSER) == "1":
        threading.Thread(target=webbrowser.open, args=(link(),), daemon=True).start()
    try:
        yield
    finally:
        workspace.close()
