"""Kolmogorov-Arnold layers (Liu et al. 2024): a learnt spline on every connection."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

DEGREE = 3


def spline_bases(x: Tensor, grid: int) -> Tensor:
    """(..., grid + 3) cubic B-splines over `grid` even cells of [-1, 1], where `x` must lie.

    On even knots only four bases are not zero and each is a fixed cubic, so no recursion is needed.
    """
    position = (x + 1) * (grid / 2)
    cell = position.detach().floor().clamp(0, grid - 1)
    t = position - cell
    s = 1 - t
    pieces = [s**3, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t**3]
    places = cell.long()[..., None] + torch.arange(DEGREE + 1, device=x.device)
    return x.new_zeros(*x.shape, grid + DEGREE).scatter(-1, places, torch.stack(pieces, -1) / 6)


class KanLayer(nn.Module):
    """Inputs are normalised and squashed first, so that all of them fall on the grid."""

    def __init__(self, before: int, after: int, grid: int) -> None:
        super().__init__()
        self.grid = grid
        self.norm = nn.LayerNorm(before)
        self.base = nn.Linear(before, after, bias=False)
        self.scales = nn.Parameter(nn.Linear(before, after).weight.detach())
        self.coefficients = nn.Parameter(0.01 * torch.randn(after, before, grid + DEGREE))

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(x).tanh()
        weights = (self.scales[..., None] * self.coefficients).flatten(1)
        return self.base(F.silu(x)) + F.linear(spline_bases(x, self.grid).flatten(1), weights)


def kan(*widths: int, grid: int) -> nn.Sequential:
    """One layer between each two widths."""
    return nn.Sequential(*(KanLayer(before, after, grid) for before, after in pairwise(widths)))
