"""The default method, which chooses features and algorithm without labels."""

from clustering_core.methods.auto.estimator import Auto
from clustering_core.methods.auto.fit import fit_auto

__all__ = ["Auto", "fit_auto"]
