"""Clusterings made from given labels, for tests of what comes after the grouping."""

import numpy as np

from clustering_core.clustering import Clustering


def grouping(labels, groups=None, **fields):
    """Each group is a tight cloud of its own in `space`, unless that is given."""
    labels = np.asarray(labels)
    groups = tuple(groups or (f"Group {group + 1}" for group in range(labels.max() + 1)))
    noise = np.random.default_rng(0).normal(0, 0.05, (len(labels), len(groups) + 1))
    defaults = {
        "name": "",
        "title": "Groups",
        "confidence": np.full(len(labels), 0.5),
        "space": (np.eye(len(groups) + 1)[labels] + noise).astype(np.float32),
        "basis": (),
    }
    return Clustering(labels=labels, groups=groups, **defaults | fields)
