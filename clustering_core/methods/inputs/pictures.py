"""Pictures as training data: bytes on the device, augmented there a batch at a time."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Generator, Tensor

from clustering_core.arrays import Ints, sample_rows
from clustering_core.augmentations.policies import Policy
from clustering_core.data.items import Images
from clustering_core.encoding.pictures import picture_batch
from clustering_core.methods.inputs.base import Inputs
from clustering_core.methods.task import Task

RESIDENT_BYTES = 2 * 10**9


class PictureInputs(Inputs):
    """`data` is uint8 (pictures, 3, side, side); networks get floats from 0 to 1."""

    def __init__(
        self,
        task: Task,
        side: int,
        policies: Mapping[str, Policy],
        device: torch.device,
    ) -> None:
        images = task.features.items
        assert isinstance(images, Images)
        self.images, self.side = images, side
        self.policies, self.progress = policies, task.progress
        self.chunk = int(np.clip(256 * 64**2 // side**2, 32, 512))
        unique = np.unique(images.keys, return_index=True)[1]
        members = unique[sample_rows(len(unique), RESIDENT_BYTES // (3 * side**2))]
        task.progress.stage("Loading the pictures")
        super().__init__(len(images), members, device)

    def load(self, items: Ints) -> Tensor:
        pixels = torch.from_numpy(picture_batch(self.images, items, self.side))
        self.progress.advance(0)
        return pixels.permute(0, 3, 1, 2).contiguous().to(self.device)

    def prepared(self, stored: Tensor) -> Tensor:
        return stored / 255

    def altered(self, name: str, rows: Tensor, generator: Generator) -> Tensor:
        return self.policies[name](self.raw(rows), generator)
