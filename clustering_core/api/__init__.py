"""The Python API, which `import clustering_core as cc` offers."""

from clustering_core.api.fitting import cluster, compare
from clustering_core.api.result import Result, open_run
from clustering_core.data.load import load

__all__ = ["Result", "cluster", "compare", "load", "open_run"]
