"""From a collection and a request to clusterings: what the app, the commands and the API call."""

from clustering_core.pipeline.checks import check
from clustering_core.pipeline.expectation import Expectation, expected
from clustering_core.pipeline.reuse import apply, learn, regroup
from clustering_core.pipeline.running import run

__all__ = ["Expectation", "apply", "check", "expected", "learn", "regroup", "run"]
