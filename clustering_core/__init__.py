"""Regroup: group images, texts or a table the way that you mean.

import clustering_core as cc

result = cc.cluster(cc.load("fruit.zip"), by=["color:3", "shape:6"])
result.to_frame()
"""

import os
from typing import TYPE_CHECKING, Any

from clustering_core.errors import InputError

# Libraries read these as they are imported, and worker processes inherit them.
os.environ.update(
    OPENVINO_TELEMETRY_OPTOUT="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
    RAY_USAGE_STATS_ENABLED="0",
)

if TYPE_CHECKING:
    from clustering_core.api import Result, cluster, compare, load, open_run

__all__ = ["InputError", "Result", "cluster", "compare", "load", "open_run"]


def __getattr__(name: str) -> Any:
    """Import the API at its first use, so that the command line and workers start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from clustering_core import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
