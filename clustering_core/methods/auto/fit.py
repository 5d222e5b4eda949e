"""`auto` on a collection."""

from clustering_core.methods.auto.estimator import Auto
from clustering_core.methods.task import Fit, Task


def fit_auto(task: Task) -> Fit:
    """Group the task's items."""
    task.progress.stage("Grouping")
    model = Auto(task.k, task.seed).fit(task.space())
    return Fit(labels=model.labels_, space=model.space_, basis=task.basis, record={}, notes=())
