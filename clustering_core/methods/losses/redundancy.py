"""Barlow Twins (Zbontar et al. 2021), with which ICBPC pretrains its encoder."""

import torch
from torch import Tensor
from torch.nn import functional as F


def redundancy_loss(first: Tensor, second: Tensor, weight: float) -> Tensor:
    """Bring the correlations of two (items, width) views' columns to the identity, per column.

    `weight` scales the entries off the diagonal.
    """
    first, second = (F.normalize(view - view.mean(dim=0), dim=0) for view in (first, second))
    identity = torch.eye(first.shape[1], device=first.device)
    squared = (first.T @ second - identity).square()
    return (squared * (identity + weight * (1 - identity))).sum() / len(identity)
