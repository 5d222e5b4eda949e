"""The state of a training in one safetensors file."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from clustering_core.methods.task import Record


class Checkpoint(NamedTuple):
    """The state between two epochs."""

    stage: int
    """The position of the stage in progress; past the last one once training is over."""
    done: list[int]
    """Epochs completed, by stage."""
    model: dict[str, Tensor]
    optimiser: dict[int, dict[str, Any]]
    """The "state" entry of the optimiser's state dictionary."""
    record: Record


def save_checkpoint(path: Path, state: Checkpoint) -> None:
    """Replace the file in one step, so that a stop in the middle leaves the previous state."""
    tensors = {
        "place": torch.tensor([state.stage, *state.done]),
        **{f"model/{name}": values for name, values in state.model.items()},
        **{f"record/{name}": torch.tensor(values) for name, values in state.record.items()},
        **{
            f"optimiser/{index}/{name}": values
            for index, entries in state.optimiser.items()
            for name, values in entries.items()
        },
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file({name: values.cpu().contiguous() for name, values in tensors.items()}, partial)
    partial.replace(path)


def load_checkpoint(path: Path) -> Checkpoint:
    """With every tensor on the CPU."""
    # Copied out of the mapped file, which Windows could not replace while it is in use.
    tensors = {name: values.clone() for name, values in load_file(path).items()}
    stage, *done = tensors.pop("place").tolist()
    state = Checkpoint(stage, done, {}, {}, {})
    for key, values in tensors.items():
        part, name = key.split("/", 1)
        if part == "model":
            state.model[name] = values
        elif part == "record":
            state.record[name] = values.numpy()
        else:
            index, name = name.split("/")
            state.optimiser.setdefault(int(index), {})[name] = values
    return state
