"""From a task to a checked result: what the named methods do around their training."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch

from clustering_core.arrays import Floats, Ints
from clustering_core.encoding.device import best_device, describe
from clustering_core.errors import InputError, is_out_of_memory
from clustering_core.methods.costs import QUICK_EPOCH_STEPS
from clustering_core.methods.inputs.base import Inputs
from clustering_core.methods.inputs.features import Encoded, FeatureInputs
from clustering_core.methods.settings import Settings
from clustering_core.methods.stages import (
    Labeller,
    NearestCentre,
    find_groups,
    label_batch,
)
from clustering_core.methods.task import Fit, Task
from clustering_core.methods.training import Trainer

Learn = Callable[[Inputs, Trainer], Labeller]

ENCODED_VIEWS = 256
FEWEST_ITEMS = 16


class Learnt(NamedTuple):
    """The trained model, and what it makes of every item."""

    labeller: Labeller
    groups: Ints
    """The labeller's groups that have items; `labels` are positions in this."""
    labels: Ints
    space: Floats


def learn_groups(learn: Learn, inputs: Inputs, trainer: Trainer) -> Learnt:
    """Train, label every item and refuse a collapse. The global random state is left as it was."""
    with torch.random.fork_rng(range(torch.accelerator.device_count())):
        torch.manual_seed(trainer.seed)
        labeller = (learn if _can_train(inputs, trainer.k) else _untrained)(inputs, trainer)
    trainer.progress.stage("Sorting the items into groups", inputs.total)
    parts = []
    for start in range(0, inputs.total, inputs.chunk):
        items = np.arange(start, min(start + inputs.chunk, inputs.total))
        parts.append(label_batch(labeller, inputs.prepared(inputs.load(items))))
        trainer.progress.advance(len(items))
    groups, labels = np.unique(np.concatenate([p[0] for p in parts]), return_inverse=True)
    if len(groups) == 1 < min(trainer.k, len(inputs)):
        raise InputError(
            f"{trainer.title} collapsed, putting every item in one group; "
            "try its default settings, another seed or another method."
        )
    if len(groups) < trainer.k:
        trainer.note(f"Only {len(groups)} of the {trainer.k} groups asked for received items.")
    return Learnt(labeller, groups, labels, np.concatenate([p[1] for p in parts]))


def fit_task(
    task: Task,
    title: str,
    settings: Settings,
    make_inputs: Callable[[torch.device], Inputs],
    learn: Learn,
) -> Fit:
    """Fit on the best device, and on the CPU if that runs out of memory even with tiny batches."""

    def fit_on(device: torch.device) -> Fit:
        trainer = _trainer(task, title, settings)
        inputs = make_inputs(device)
        if not _can_train(inputs, trainer.k):
            inputs = FeatureInputs(task.space(), None, trainer.k, device)
        task.progress.device(describe(device))
        learnt = learn_groups(learn, inputs, trainer)
        return Fit(
            labels=learnt.labels,
            space=learnt.space,
            basis=task.basis,
            record=trainer.record,
            notes=tuple(trainer.notes),
        )

    try:
        return fit_on(best_device())
    except RuntimeError as error:
        if best_device().type == "cpu" or not is_out_of_memory(error):
            raise
        task.progress.note("The GPU ran out of memory, so training continues on the CPU.")
    torch.cuda.empty_cache()
    return fit_on(torch.device("cpu"))


def feature_inputs(task: Task, width: int | None, device: torch.device) -> FeatureInputs:
    """The task's features. Where its interest names views that keep it, they are lent too."""
    assert task.k is not None
    inputs = FeatureInputs(task.space(), width, task.k, device)
    if task.keep:
        inputs.lend("keep", encoded_views(task, "keep"))
    return inputs


def encoded_views(task: Task, name: str, most: int = ENCODED_VIEWS) -> Encoded:
    """Really augment and encode a sample, by the task's recipe "keep" or "change".

    Items come sorted by their content hash, so the first ones are a random sample.
    """
    items = np.arange(min(len(task.features.items), most))
    return Encoded(items, task.features.view(task.basis, getattr(task, name), items))


def _can_train(inputs: Inputs, k: int) -> bool:
    return k > 1 and len(inputs) >= max(FEWEST_ITEMS, 2 * k)


def _untrained(inputs: Inputs, trainer: Trainer) -> Labeller:
    if trainer.k > 1:
        trainer.note("There are too few different items to train on, so k-means grouped them.")
    centres = find_groups(inputs.data, trainer.k, trainer.seed).centres
    return Labeller(torch.nn.Identity(), NearestCentre(centres))


def _trainer(task: Task, title: str, settings: Settings) -> Trainer:
    assert task.k is not None
    trainer = Trainer(
        title=f"{task.name}: {title}" if task.name else title,
        k=task.k,
        seed=task.seed,
        progress=task.progress,
    )
    if task.depth == "quick":
        trainer.epoch_steps = QUICK_EPOCH_STEPS
    elif task.checkpoint:
        # A checkpoint of any other training must not be taken for this one's.
        same = (task.name, task.k, task.seed, task.basis, task.keep, task.change, settings)
        digest = hashlib.sha256(repr((same, list(task.features.items.keys))).encode()).hexdigest()
        trainer.checkpoint = task.checkpoint / f"{digest[:24]}.safetensors"
    return trainer
