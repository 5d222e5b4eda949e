"""What a method is given and what it hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from clustering_core.arrays import Floats, Ints
from clustering_core.augmentations.registry import Recipe
from clustering_core.progress import SILENT, Progress
from clustering_core.request import SINGLE, Depth, Option

if TYPE_CHECKING:
    from clustering_core.encoding.features import Features

Record = dict[str, NDArray[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """One clustering to be made. It holds no reference labels."""

    features: "Features"
    basis: tuple[str, ...]
    """The feature blocks that can see what is asked for."""
    k: int | None = None
    seed: int = 0
    depth: Depth = "quick"
    options: Mapping[str, Option] = field(default_factory=dict)
    progress: Progress = SILENT
    checkpoint: Path | None = None
    """A folder in which long training saves its state, and from which it resumes."""
    keep: Recipe = field(default_factory=dict)
    """Augmentations that leave the attribute of interest alone."""
    change: Recipe = field(default_factory=dict)
    """Augmentations that break it."""
    name: str = SINGLE
    """The clustering's name, which tells its loss curves and checkpoints from the others'."""

    def space(self) -> Floats:
        """The (items, width) features of the basis."""
        return self.features.get(self.basis)


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit:
    """Row i of `labels` and `space` is item i."""

    labels: Ints
    """(items,) from 0, with no empty group."""
    space: Floats
    """(items, width) float32, in which the groups are compact."""
    basis: tuple[str, ...]
    """The feature blocks from which new items are placed."""
    record: Record = field(default_factory=dict)
    notes: tuple[str, ...] = ()
