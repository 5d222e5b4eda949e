"""`auto` on a collection."""

from dataclasses import replace

from clustering_core.data.items import Images, Texts
from clustering_core.methods.auto.grouping import group
from clustering_core.methods.auto.pictures import LARGER, choose_features, without_haze
from clustering_core.methods.task import Fit, Task


def fit_auto(task: Task) -> Fit:
    """Group the task's items. Only the general-purpose basis is added to or exchanged."""
    items = task.features.items
    free = task.basis == task.features.default
    notes: tuple[str, ...] = ()
    if free and isinstance(items, Images):
        basis, notes = choose_features(task.features, items, task.k, task.seed)
        task = replace(task, basis=basis)
    x = task.space()
    task.progress.stage("Grouping")
    if free and task.basis == LARGER.basis:
        x = without_haze(x, task.k, task.seed)
    texts = items.texts if free and isinstance(items, Texts) else None
    labels, space = group(x, task.k, task.seed, texts, task.progress)
    return Fit(labels=labels, space=space, basis=task.basis, notes=notes)
