"""ICBPC's maximum mean discrepancy between a batch and the fixed centres."""

from collections.abc import Sequence

import torch
from torch import Tensor

from clustering_core.methods.losses.distances import Distance

WIDTHS = (0.25, 0.5, 1.0, 2.0, 4.0)


def discrepancy_loss(points: Tensor, centres: Tensor, shares: Tensor, distance: Distance) -> Tensor:
    """Zero where the (items, width) unit rows sit on the (groups, width) centres in their shares.

    Weighting each centre by its share equals repeating the centres to the batch's length, and
    stays exact when that length is no multiple of the number of groups.
    """
    count = len(points)
    pooled = torch.cat([points, centres])
    distances = distance(pooled @ pooled.T)
    signed = torch.cat([points.new_full((count,), 1 / count), -shares])
    mean = signed.abs() @ distances.detach() @ signed.abs() * count / (4 * count - 2)
    return kernel_discrepancy(distances / mean.clamp_min(1e-8), signed, WIDTHS)


def kernel_discrepancy(distances: Tensor, signed: Tensor, widths: Sequence[float]) -> Tensor:
    """From (n, n) distances and (n,) weights that sum to 1 on one side and to -1 on the other."""
    kernel = torch.stack([(-distances / width).exp() for width in widths]).sum(dim=0)
    return signed @ kernel @ signed
