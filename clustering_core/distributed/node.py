"""One node of a Ray cluster that reaches nothing but the other nodes.

`ray start` cannot be made to keep quiet: its head asks cloud metadata addresses where it runs,
even without usage statistics and dashboard, and other nodes refuse to start unless they may
probe for their own address. So the node is started through the class that `ray start` uses.
"""

import time
from collections.abc import Callable
from typing import Any

from clustering_core.distributed.connection import WRONG_TOKEN, check_reachable, load_ray
from clustering_core.errors import InputError


def serve_node(
    ip: str, port: int, join: str | None, cpus: int | None, say: Callable[[str], None]
) -> None:
    """Be the head of a new cluster on `port`, or join the one at `join`, until stopped."""
    if join:
        check_reachable(join)
    ray = load_ray()
    try:
        node = _start(
            node_ip_address=ip,
            gcs_address=join,
            gcs_server_port=None if join else port,
            num_cpus=cpus,
        )
    except ray.exceptions.AuthenticationError as error:
        raise InputError(WRONG_TOKEN) from error
    say(f"This node serves the Ray cluster at {node.gcs_address}. Ctrl+C stops it.")
    while node.remaining_processes_alive():
        time.sleep(1)
    raise InputError(f"The Ray node has stopped; its logs are in {node.get_logs_dir_path()}.")


def _start(**settings: Any) -> Any:
    from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    class QuietNode(Node):
        def start_api_server(self, *args: Any, **kwargs: Any) -> None:
            """This process holds the dashboard, usage statistics and cloud detection."""

    ensure_token_if_auth_enabled(create_token_if_missing=False)
    settings |= {
        "resources": {"TPU": 0},  # Of the accelerators, only TPUs are looked up over the network.
        "no_monitor": True,
        "include_log_monitor": False,
        "dashboard_agent_listen_port": 0,
    }
    return QuietNode(RayParams(**settings), head=settings["gcs_address"] is None)
