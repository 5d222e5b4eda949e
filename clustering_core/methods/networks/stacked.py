"""Many independent networks of one shape, run as batched matrix products."""

from itertools import pairwise

import torch
from torch import Tensor, nn


class StackedLinear(nn.Module):
    """(members, items, before) to (members, items, after), each member with its own weights."""

    def __init__(self, members: int, before: int, after: int) -> None:
        super().__init__()
        bound = (6 / (before + after)) ** 0.5
        self.weight = nn.Parameter(torch.empty(members, before, after).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, after))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x.expand(len(self.weight), -1, -1), self.weight)


def stacked_mlp(members: int, *widths: int) -> nn.Sequential:
    """Takes one (items, width) batch for all members, or one each."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [StackedLinear(members, before, after), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers[:-1])
