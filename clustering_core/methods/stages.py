"""How a method describes its training to the shared loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor, nn
from torch.optim import Optimizer

from clustering_core.analysis.kmeans import kmeans
from clustering_core.arrays import Floats, Ints
from clustering_core.errors import InputError
from clustering_core.methods.inputs.base import RAW, Inputs
from clustering_core.methods.losses.assignment import squared_distances

Terms = dict[str, Tensor]
"""The weighted, scalar terms of a loss, by name."""
Function = Callable[[Tensor], Tensor]

LARGEST_VALUE = 1e15
DIVERGED = (
    "The training diverged, with values that are huge or not finite; try a lower learning rate."
)


@dataclass(frozen=True, kw_only=True)
class Stage:
    """Epochs with one loss and one optimiser.

    Everything that a stage learns or sets up must be a parameter or a buffer of the model, so that
    a checkpoint holds it.
    """

    name: str
    epochs: int
    batch_size: int
    terms: Callable[[Tensor, Generator], Terms]
    """The loss of a batch of rows. It must not read values back from the device."""
    optimiser: Callable[[], Optimizer]
    steps: int | None = None
    """Steps in an epoch, where that is not one pass over the data."""
    rate_factor: Callable[[int], float] = lambda epoch: 1.0
    prepare: Callable[[int, Generator], bool | None] = lambda epoch, generator: None
    """Runs before each epoch, in evaluation mode. True means converged, and ends the stage."""
    assign: Function | None = None
    """Embeddings to labels, if this stage learns that."""


class Labeller(NamedTuple):
    """What a training leaves: inputs to (items, width) embeddings, and those to (items,) labels."""

    embed: Function
    assign: Function


class NearestCentre:
    """Labels embeddings by the nearest of (groups, width) centres."""

    def __init__(self, centres: Tensor) -> None:
        self.centres = centres

    def __call__(self, embedding: Tensor) -> Tensor:
        return squared_distances(embedding, self.centres).argmin(dim=-1)


class Groups(NamedTuple):
    """(items,) labels and (groups, width) centres."""

    labels: Tensor
    centres: Tensor


def find_groups(points: Tensor, k: int, seed: int, init: Tensor | None = None) -> Groups:
    """k-means on the points' device. There are always `k` centres, if need be repeated ones."""
    fit = kmeans(as_array(points), k, seed, None if init is None else as_array(init))
    centres = np.resize(fit.centres, (k, points.shape[1]))
    return Groups(*(torch.as_tensor(x, device=points.device) for x in (fit.labels, centres)))


def as_array(values: Tensor) -> Floats:
    """The values on the CPU, checked: k-means and faiss fail obscurely on NaN or overflow."""
    array = values.detach().cpu().numpy()
    if not (np.abs(array) < LARGEST_VALUE).all():
        raise InputError(DIVERGED)
    return array


@torch.no_grad()
def embed_members(
    embed: Function, inputs: Inputs, view: str = RAW, generator: Generator | None = None
) -> Tensor:
    """One view of every training row, through a network that is in evaluation mode."""
    generator = generator or Generator(inputs.device)
    parts = torch.arange(len(inputs), device=inputs.device).split(inputs.chunk)
    return torch.cat([embed(inputs.view(view, rows, generator)) for rows in parts])


@torch.no_grad()
def label_batch(labeller: Labeller, batch: Tensor) -> tuple[Ints, Floats]:
    """The labels and embeddings of one batch of inputs."""
    embedding = labeller.embed(batch)
    return labeller.assign(embedding).cpu().numpy(), as_array(embedding)


def adam(rate: float, *modules: nn.Module, decay: float = 0.0) -> Callable[[], Optimizer]:
    """Makes a fused Adam over the modules' parameters."""
    together = nn.ModuleList(modules)
    return lambda: torch.optim.Adam(together.parameters(), rate, weight_decay=decay, fused=True)


def two_rate_adam(
    slow: nn.Module, slow_rate: float, fast: nn.Module, fast_rate: float
) -> Callable[[], Optimizer]:
    """Makes a fused Adam in which a pretrained network learns more gently than its heads."""

    def make() -> Optimizer:
        gentle: dict[str, Any] = {"params": slow.parameters(), "lr": slow_rate}
        return torch.optim.Adam([gentle, {"params": fast.parameters()}], fast_rate, fused=True)

    return make
