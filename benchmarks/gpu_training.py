"""Full-depth training speed, beside the same network in fp32 fed by a DataLoader and PIL.

    python -m benchmarks.gpu_training cifar10.zip [--epochs 3] [--batch 256] [--compile]

Both sides train TCSS' ResNet-34 on the contrast of a raw, a weak and a strong view. A picture
counts once, however many views it has. The first epoch warms up and is not timed.
"""

import argparse
import os
import time
from collections.abc import Mapping
from itertools import combinations

import torch
from PIL import Image
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

from clustering_core.data.items import Images
from clustering_core.data.load import load
from clustering_core.encoding.device import best_device, describe
from clustering_core.encoding.features import Features
from clustering_core.encoding.pictures import picture_batch
from clustering_core.methods.glyphs import natural_side
from clustering_core.methods.losses.contrastive import info_nce
from clustering_core.methods.networks.heads import mlp
from clustering_core.methods.networks.pictures import resnet34
from clustering_core.methods.registry import fit_method
from clustering_core.methods.task import Task
from clustering_core.progress import Progress
from clustering_core.request import Option


class Clock(Progress):
    """Notes when each epoch ends. The loop has read its losses by then, so the GPU is idle."""

    def __init__(self) -> None:
        self.ends: list[float] = []

    def loss(self, curve: str, step: int, terms: Mapping[str, float]) -> None:
        self.ends.append(time.perf_counter())


class PilViews(Dataset[tuple[Tensor, ...]]):
    """The usual pipeline, given the advantage of pictures that are decoded already."""

    def __init__(self, images: Images, side: int) -> None:
        self.pixels = picture_batch(images, range(len(images)), side)
        weak = [
            transforms.RandomResizedCrop(side, (0.2, 1)),
            transforms.RandomHorizontalFlip(),
            transforms.RandomApply([transforms.ColorJitter(0.4, 0.4, 0.4, 0.1)], 0.8),
            transforms.RandomGrayscale(0.2),
            transforms.RandomApply([transforms.GaussianBlur(3)], 0.5),
        ]
        self.views = [
            transforms.Compose([*steps, transforms.ToTensor()])
            for steps in ([], weak, [transforms.RandAugment(4)])
        ]

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, index: int) -> tuple[Tensor, ...]:
        picture = Image.fromarray(self.pixels[index])
        return tuple(view(picture) for view in self.views)


def usual_epoch_ends(images: Images, side: int, args: argparse.Namespace) -> list[float]:
    """When each epoch of a plain PyTorch script ends."""
    device = best_device()
    network = nn.Sequential(resnet34(side), mlp(512, 512, 128)).to(device)
    optimiser = torch.optim.Adam(network.parameters(), 4e-4, weight_decay=1e-4)
    loader = DataLoader(
        PilViews(images, side),
        args.batch,
        shuffle=True,
        drop_last=True,
        num_workers=args.workers,
        persistent_workers=args.workers > 0,
        pin_memory=device.type == "cuda",
    )
    ends = []
    for _ in range(args.epochs + 1):
        for views in loader:
            vectors = network(torch.cat([view.to(device) for view in views])).chunk(3)
            loss = torch.stack([info_nce(a, b, 0.5) for a, b in combinations(vectors, 2)]).sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        loss.item()  # Waits for the device.
        ends.append(time.perf_counter())
    return ends


def our_epoch_ends(images: Images, side: int, args: argparse.Namespace) -> list[float]:
    """When each epoch of TCSS' warm-up ends, with the cost of its record."""
    clock = Clock()
    options: dict[str, Option] = {
        "warm_up": args.epochs + 1,
        "epochs": 0,
        "batch_size": args.batch,
        "side": side,
        "compile": args.compile,
    }
    features = Features(images)
    task = Task(
        features=features,
        basis=features.default,
        k=10,
        depth="full",
        options=options,
        progress=clock,
    )
    fit_method("tcss", task)
    return clock.ends


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pictures", help="a folder or ZIP of pictures")
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--batch", type=int, default=256)
    parser.add_argument("--side", type=int, default=128, help="the largest side in pixels")
    parser.add_argument("--workers", type=int, default=min(8, os.cpu_count() or 1))
    parser.add_argument("--compile", action="store_true", help="use torch.compile on our side")
    args = parser.parse_args()
    items = load(args.pictures).items
    if not isinstance(items, Images):
        parser.error("the input holds no pictures")
    distinct = list({key: row for row, key in enumerate(items.keys)}.values())[: args.items]
    if len(distinct) < max(args.batch, 20):
        parser.error("there must be at least 20 different pictures, and a whole batch")
    images = items.take(distinct)
    side = natural_side(images, args.side)
    timed = args.epochs * (len(images) - len(images) % args.batch)
    print(f"{describe(best_device())}, {len(images)} pictures of {side} pixels")
    rates = {}
    for name, run in {"usual": usual_epoch_ends, "regroup": our_epoch_ends}.items():
        ends = run(images, side, args)
        rates[name] = timed / (ends[-1] - ends[0])
        print(f"{name:8} {rates[name]:10,.1f} pictures a second")
    print(f"ratio    {rates['regroup'] / rates['usual']:10.2f}")


if __name__ == "__main__":
    main()
