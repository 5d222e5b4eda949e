"""`auto` on a collection."""

from clustering_core.data.items import Texts
from clustering_core.methods.auto.grouping import group
from clustering_core.methods.task import Fit, Task


def fit_auto(task: Task) -> Fit:
    """Group the task's items. On the general-purpose basis, texts' own words count too."""
    items, x = task.features.items, task.space()
    free = task.basis == task.features.default and task.columns is None
    task.progress.stage("Grouping")
    texts = items.texts if free and isinstance(items, Texts) else None
    labels, space = group(x, task.k, task.seed, texts, task.progress)
    return Fit(labels=labels, space=space, basis=task.basis)
