"""Importing Ray with its outward defaults off, and joining a cluster for the length of a job."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from clustering_core.errors import InputError

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this is what stops Ray from finding its own address by opening a socket
    # towards a public DNS server, on every system. It does so even when it is told the address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_enable_metrics_collection": "0",
}
WRONG_TOKEN = "Ray needs the cluster's token in RAY_AUTH_TOKEN, the same on every machine."


def load_ray() -> Any:
    """The `ray` module. Ray reads its switches on import, and its processes inherit them."""
    if find_spec("ray") is None:
        raise InputError('Ray is not installed: run pip install ".[ray]" in Regroup\'s folder.')
    os.environ.update(_QUIET)
    import ray

    return ray


def check_reachable(address: str) -> None:
    """Ray would retry for minutes, and takes some addresses as a wish to start a new cluster."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"A Ray address looks like 127.0.0.1:6379, not {address!r}.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
    except OSError:
        raise InputError(f"No Ray cluster answers at {address}.") from None


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Ray, joined to the cluster. A connection that the caller has made is used and left open."""
    check_reachable(address)
    ray = load_ray()
    if ray.is_initialized():
        yield ray
        return
    try:
        ray.init(address, log_to_driver=False, logging_level="ERROR")
    except ray.exceptions.AuthenticationError as error:
        raise InputError(WRONG_TOKEN) from error
    except (ConnectionError, RuntimeError) as error:
        raise InputError(
            f"Could not join the Ray cluster at {address}: this machine must be one of its nodes, "
            "with the same versions of Python and Ray."
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()
