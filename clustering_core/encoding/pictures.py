"""Pictures as arrays, and their features from pretrained networks."""

import os
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from threadpoolctl import ThreadpoolController

from clustering_core.arrays import Floats, Ints
from clustering_core.augmentations.registry import Recipe
from clustering_core.data.items import Images
from clustering_core.encoding import device
from clustering_core.encoding.encode import Encoded, Job, infer, through_cache
from clustering_core.encoding.models import PICTURE_NETWORKS
from clustering_core.progress import Progress

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class View:
    """An augmented copy of each item. Its randomness comes from the item's content and `draw`."""

    recipe: Recipe
    draw: int = 0

    def __str__(self) -> str:
        return f"{sorted((name, float(x)) for name, x in self.recipe.items())} {self.draw}"

    def seed(self, key: str) -> int:
        """The seed of the item with this content hash."""
        return zlib.crc32(f"{key} {self.draw}".encode())


def picture_batch(
    images: Images, rows: Sequence[int] | Ints, side: int, view: View | None = None
) -> Pixels:
    """(rows, side, side, 3). Pictures are squeezed to a square, so that nothing is cropped away."""

    def one(row: int) -> Pixels:
        picture = images.open(int(row), side)
        pixels = np.array(picture.resize((side, side), Image.Resampling.BICUBIC, reducing_gap=2))
        return _augmented(pixels, view.recipe, view.seed(images.keys[row])) if view else pixels

    with ThreadPoolExecutor(min(8, max(1, (os.cpu_count() or 1) // 2))) as pool:
        return np.stack(list(pool.map(one, rows)))


def encode_pictures(images: Images, block: str, view: View | None, progress: Progress) -> Floats:
    """(pictures, width) features of a block that a pretrained network gives."""
    network = PICTURE_NETWORKS[block]
    step = 128 if device.has_gpu() else 4

    def compute(missing: list[int]) -> Encoded:
        parts = [missing[start : start + step] for start in range(0, len(missing), step)]
        batches = ([picture_batch(images, rows, network.size, view)] for rows in parts)
        return zip(parts, infer(network, batches, progress), strict=True)

    stage = "Looking at altered copies" if view else "Looking at the pictures"
    job = Job(network=network, keys=images.keys, stage=stage, variant=str(view or ""))
    output = block if block in network.outputs else network.outputs[0]
    return through_cache(job, output, compute, progress)


def _augmented(pixels: Pixels, recipe: Recipe, seed: int) -> Pixels:
    import torch

    from clustering_core.augmentations.images import augment_images

    torch.get_num_threads()  # Torch sets each thread's limit at its first call, so before ours.
    with _openmp().limit(limits=1):
        batch = torch.from_numpy(pixels).permute(2, 0, 1)[None] / 255
        altered = augment_images(batch, recipe, torch.Generator().manual_seed(seed))
        return (altered[0].clamp(0, 1) * 255).round().byte().permute(1, 2, 0).numpy()


@cache
def _openmp() -> ThreadpoolController:
    """On one small picture, torch's helper threads only take cores from the encoder."""
    return ThreadpoolController().select(user_api="openmp")
