"""Convolutional networks for full depth. All take (pictures, 3, side, side) from 0 to 1."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from clustering_core.encoding.device import autocast


class PictureNetwork(nn.Module):
    """Runs its body in channels-last layout and in bf16 where the hardware has it.

    The (pictures, width) result is fp32, and so are the losses.
    """

    def __init__(self, body: nn.Module, width: int, compiled: bool = False) -> None:
        super().__init__()
        self.body = body.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.width = width
        for layer in body.modules():
            if isinstance(layer, nn.BatchNorm2d):
                # The running statistics must keep up even where an epoch has only a few steps.
                layer.momentum = 0.5
        # Every batch has the same shape, so it pays to let cuDNN time its algorithms.
        torch.backends.cudnn.benchmark = True
        if compiled:
            self.body.compile()

    def forward(self, pictures: Tensor) -> Tensor:
        # The mean and deviation of ImageNet's pixels, which pretrained bodies expect.
        scaled = ((pictures - 0.449) / 0.226).contiguous(memory_format=torch.channels_last)
        with autocast(pictures.device):
            return self.body(scaled).float()


def resnet34(side: int) -> nn.Module:
    """TCSS' encoder, 512 wide. Small pictures would vanish in the usual stem, so it is finer."""
    from torchvision import models

    network = models.resnet34(zero_init_residual=True)
    network.fc = nn.Identity()
    if side <= 64:
        network.conv1, network.maxpool = nn.Conv2d(3, 64, 3, 1, 1, bias=False), nn.Identity()
    return network


def _convolution(before: int, after: int) -> list[nn.Module]:
    convolution = nn.Conv2d(before, after, 3, 1, 1, bias=False)
    return [convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True)]


def residual_encoder(side: int, width: int) -> nn.Module:
    """ICBPC's encoder: a convolution, pooling, four halving residual blocks and a linear layer."""
    from torchvision.models.resnet import BasicBlock

    layers = [*_convolution(3, 32), nn.MaxPool2d(2, ceil_mode=True)]
    for before, after in pairwise((32, 64, 128, 256, 512)):
        shortcut = nn.Sequential(nn.Conv2d(before, after, 1, 2, bias=False), nn.BatchNorm2d(after))
        layers.append(BasicBlock(before, after, stride=2, downsample=shortcut))
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(512 * (-(-side // 32)) ** 2, width))


class PictureDecoder(nn.Module):
    """The mirror of `residual_encoder`: (items, width) codes back to pictures."""

    def __init__(self, width: int, side: int) -> None:
        super().__init__()
        self.side = side
        cells = -(-side // 32)
        layers = [nn.Linear(width, 512 * cells**2), nn.Unflatten(1, (512, cells, cells))]
        for before, after in pairwise((512, 256, 128, 64, 32)):
            layers += [nn.Upsample(scale_factor=2), *_convolution(before, after)]
        last = [nn.Upsample(scale_factor=2), nn.Conv2d(32, 3, 3, 1, 1), nn.Sigmoid()]
        self.layers = nn.Sequential(*layers, *last)

    def forward(self, codes: Tensor) -> Tensor:
        with autocast(codes.device):
            pictures = self.layers(codes)
        return F.interpolate(pictures.float(), self.side, mode="bilinear")
