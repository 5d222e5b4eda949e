"""Torch modules that turn a batch into a tuple of (batch, width) outputs.

Pictures arrive as uint8 (batch, side, side, 3) and texts as token ids with their mask, so that
preprocessing runs inside whichever back end is used.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    Dinov2Model,
    SiglipTextModel,
    SiglipVisionModel,
)
from transformers.utils import logging

from clustering_core.encoding.models import Network

# Loading one tower of a two-tower model would list the other's weights as unexpected.
logging.set_verbosity_error()
logging.disable_progress_bar()

DINO_PATCH = 14
IMAGENET = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


class Encoder(nn.Module):
    """What the back ends need from every module."""

    def example(self) -> tuple[Tensor, ...]:
        """Inputs to trace with. The mask has padding, so that tracing keeps the masked path."""
        return torch.full((2, 12), 5), (torch.arange(12) < torch.tensor([[12], [7]])).long()


class Pictures(Encoder):
    """Scales pixels as the model was trained."""

    mean: Tensor
    std: Tensor

    def __init__(self, side: int, mean: list[float], std: list[float]) -> None:
        super().__init__()
        self.side = side
        self.register_buffer("mean", 255 * torch.tensor(mean))
        self.register_buffer("std", 255 * torch.tensor(std))

    def example(self) -> tuple[Tensor, ...]:
        """Blotches of colour, which stir a network's layers much as photographs do."""
        spots = torch.rand(2, 3, 6, 6, generator=torch.Generator().manual_seed(0))
        blotches = nn.functional.interpolate(spots, self.side, mode="bilinear")
        return ((255 * blotches).byte().permute(0, 2, 3, 1).contiguous(),)

    def scaled(self, pictures: Tensor) -> Tensor:
        return ((pictures.float() - self.mean) / self.std).permute(0, 3, 1, 2)


class Pooled(Pictures):
    """The pooled output of any model that transformers knows and that takes ImageNet's scaling."""

    def __init__(self, folder: Path, size: int) -> None:
        super().__init__(size, *IMAGENET)
        self.model = AutoModel.from_pretrained(folder)

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        return (self.model(self.scaled(pictures)).pooler_output.flatten(1),)


class DinoClass(Pictures):
    """DINOv2's class token: what the picture shows."""

    def __init__(self, folder: Path, size: int) -> None:
        super().__init__(size, *IMAGENET)
        self.dino = Dinov2Model.from_pretrained(folder)
        # Nothing reads the last block's patches, so its largest part sees the class token alone.
        *_, last = self.dino.encoder.layer.children()
        last.get_submodule("mlp").register_forward_pre_hook(lambda _, x: x[0][:, :1])

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        return (self.dino(self.scaled(pictures)).pooler_output,)


class DinoLayers(DinoClass):
    """The class token, and from the same pass what earlier blocks still know.

    `parts` is the mean patch of block 7, and `layout` how its left differs from its right and its
    top from its bottom. `surface` and `surround` are the central and the outer patches of block 3.
    """

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        out = self.dino(self.scaled(pictures), output_hidden_states=True)
        grid = self.side // DINO_PATCH
        early, middle = (
            self.dino.layernorm(out.hidden_states[block][:, 1:]).unflatten(1, (grid, grid))
            for block in (3, 7)
        )
        half, rim = grid // 2, grid // 8
        across = middle[:, :, :half].mean((1, 2)) - middle[:, :, half:].mean((1, 2))
        down = middle[:, :half].mean((1, 2)) - middle[:, half:].mean((1, 2))
        centre = early[:, 2 * rim : -2 * rim, 2 * rim : -2 * rim].mean((1, 2))
        outer = early.sum((1, 2)) - early[:, rim:-rim, rim:-rim].sum((1, 2))
        return (
            out.pooler_output,
            middle.mean((1, 2)),
            torch.cat([across, down], dim=1),
            centre,
            outer / (grid**2 - (grid - 2 * rim) ** 2),
        )


class SiglipPictures(Pictures):
    """The image tower of SigLIP 2."""

    def __init__(self, folder: Path, size: int) -> None:
        super().__init__(size, [0.5] * 3, [0.5] * 3)
        self.tower = SiglipVisionModel.from_pretrained(folder)

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        resized = self.side != self.tower.config.image_size
        return (self.tower(self.scaled(pictures), interpolate_pos_encoding=resized).pooler_output,)


class SiglipPhrases(Encoder):
    """The text tower of SigLIP 2, which was trained on padded rows without a mask."""

    def __init__(self, folder: Path, size: int) -> None:
        super().__init__()
        self.size = size
        self.tower = SiglipTextModel.from_pretrained(folder)

    def example(self) -> tuple[Tensor, ...]:
        return (torch.full((2, self.size), 5),)

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        return (self.tower(ids).pooler_output,)


class Sentences(Encoder):
    """A sentence-transformers model with its own pooling."""

    def __init__(self, folder: Path, size: int) -> None:
        from sentence_transformers import SentenceTransformer

        super().__init__()
        self.model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        return (self.model({"input_ids": ids, "attention_mask": mask})["sentence_embedding"],)


class Entailment(Encoder):
    """Logits for contradiction, entailment and neither, of a text followed by a claim."""

    def __init__(self, folder: Path, size: int) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(folder)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        return (self.model(input_ids=ids, attention_mask=mask).logits,)


def build(network: Network, folder: Path) -> Encoder:
    """The network's module in fp32 on the CPU, ready for inference."""
    module: Encoder = globals()[network.module](folder, network.size)
    return module.float().eval().requires_grad_(False)
