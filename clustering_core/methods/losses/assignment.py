"""Student-t soft assignment and its self-sharpening (Xie et al. 2016), for TCSS and DCFSCE.

Leading dimensions, such as streams or the members of an ensemble, are independent of each other.
"""

import torch
from torch import Tensor


def squared_distances(points: Tensor, centres: Tensor) -> Tensor:
    """(..., items, groups) from (..., items, width) and (..., groups, width)."""
    lengths = points.square().sum(dim=-1)[..., None] + centres.square().sum(dim=-1)[..., None, :]
    return (lengths - 2 * points @ centres.mT).clamp_min(0)


def log_soft_assign(points: Tensor, centres: Tensor, omega: Tensor | float = 1.0) -> Tensor:
    """(..., items, groups) log probabilities under `omega` degrees of freedom."""
    logits = -(omega + 1) / 2 * (squared_distances(points, centres) / omega).log1p()
    return logits.log_softmax(dim=-1)


def sharpened(soft: Tensor) -> Tensor:
    """The fixed target for (..., items, groups) assignments.

    Each group's share is divided by its size, or the largest would keep growing.
    """
    weights = soft.detach().square() / soft.detach().sum(dim=-2, keepdim=True).clamp_min(1e-30)
    return weights / weights.sum(dim=-1, keepdim=True)


def divergence(target: Tensor, log_soft: Tensor) -> Tensor:
    """(...,) Kullback-Leibler divergence, averaged over the items."""
    return (torch.xlogy(target, target) - target * log_soft).sum(dim=-1).mean(dim=-1)
