"""MIKAN's treatment of the negatives that are most like their anchor."""

from typing import NamedTuple

import torch
from torch import Tensor

from clustering_core.methods.losses.contrastive import similarities


class NegativeLosses(NamedTuple):
    """Each equals `plain`, the InfoNCE, where no negative is special."""

    plain: Tensor
    hard: Tensor
    false: Tensor


def negative_losses(
    first: Tensor, second: Tensor, labels: Tensor, temperature: float, special: int
) -> NegativeLosses:
    """Two (items, width) views with (items,) pseudo-labels.

    Of an anchor's `special` most similar negatives, those with its label are false and count
    towards the positive; the others are hard and weigh more.
    """
    positive, negatives = similarities(first, second)
    cosines, nearest = negatives.topk(min(special, len(negatives) - 2), dim=1)
    # Every ratio below is unchanged by a factor per row, which keeps the exponentials in range.
    shift = torch.maximum(positive, negatives.amax(dim=1)).detach()
    own = ((positive - shift) / temperature).exp().clamp_min(1e-30)
    every = ((negatives - shift[:, None]) / temperature).exp()
    close, total = every.gather(1, nearest), every.sum(dim=1)
    ordinary = (total - close.sum(dim=1)).clamp_min(0)
    labels = labels.repeat(2)
    is_false = labels[nearest] == labels[:, None]
    hard = (~is_false * (1 + cosines.relu()) * close).sum(dim=1)
    attention = close / total.clamp_min(1e-30)[:, None]
    false = (is_false * attention * close).sum(dim=1) / is_false.sum(dim=1).clamp_min(1)
    return NegativeLosses(
        plain=(total / own).log1p().mean(),
        hard=((ordinary + hard) / own).log1p().mean(),
        false=(ordinary / (own + false)).log1p().mean(),
    )
