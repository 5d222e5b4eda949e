"""Plain k-means on the features, against which every other method is measured."""

import numpy as np

from clustering_core.analysis.kmeans import kmeans
from clustering_core.methods.task import Fit, Task


def fit_kmeans(task: Task) -> Fit:
    """Cluster the basis as it is."""
    assert task.k is not None
    space = task.space()
    labels = np.unique(kmeans(space, task.k, task.seed).labels, return_inverse=True)[1]
    return Fit(labels=labels, space=space, basis=task.basis)
