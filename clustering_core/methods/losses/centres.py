"""Losses on the positions of cluster centres."""

import torch
from torch import Tensor


def centre_gaps(centres: Tensor) -> Tensor:
    """The distance between each two of (groups, width) centres."""
    first, second = torch.triu_indices(len(centres), len(centres), 1, device=centres.device)
    return (centres[first] - centres[second]).norm(dim=1)


def centre_loss(points: Tensor, labels: Tensor, centres: Tensor, separation: float) -> Tensor:
    """CMClusts' clustering loss: compact groups, less `separation` times the centres' distance.

    Shapes are (items, width), (items,) and (groups >= 2, width). Each occupied group counts alike.
    """
    squared = (points - centres[labels]).square().sum(dim=1)
    zeros = squared.new_zeros(len(centres))
    sizes = zeros.index_add(0, labels, torch.ones_like(squared))
    within = (zeros.index_add(0, labels, squared) / sizes.clamp_min(1)).sum() / (sizes > 0).sum()
    return within - separation * centre_gaps(centres).mean()


def alignment_loss(centres: Tensor, reference: Tensor) -> Tensor:
    """TCSS' pull of the centres (streams, groups, width) to the shared (groups, width)."""
    return (centres - reference).norm(dim=2).sum(dim=0).mean()
