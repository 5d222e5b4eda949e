"""InfoNCE over two views of a batch."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F


class Replacements(NamedTuple):
    """`vectors[j]` stands in for item j as a negative of item i wherever `where[i, j]` holds."""

    where: Tensor
    """(items, items) booleans."""
    vectors: Tensor
    """(items, width) unit rows."""


def similarities(
    first: Tensor, second: Tensor, replacements: Replacements | None = None
) -> tuple[Tensor, Tensor]:
    """For the 2B rows of two (B, width) views: cosines to the positive and to every negative.

    The shapes are (2B,) and (2B, 2B); the latter is minus infinity for an item's own views.
    """
    count = len(first)
    both = F.normalize(torch.cat([first, second]), dim=1)
    cosines = both @ both.T
    if replacements is not None:
        others = (both @ replacements.vectors.T).repeat(1, 2)
        cosines = torch.where(replacements.where.repeat(2, 2), others, cosines)
    own = torch.eye(count, dtype=torch.bool, device=first.device).repeat(2, 2)
    positive = (both[:count] * both[count:]).sum(dim=1).repeat(2)
    return positive, cosines.masked_fill(own, -torch.inf)


def info_nce(
    first: Tensor, second: Tensor, temperature: float, replacements: Replacements | None = None
) -> Tensor:
    """Row i of `first` must pick row i of `second` from among all other rows, and the reverse."""
    positive, negatives = similarities(first, second, replacements)
    logits = torch.cat([positive[:, None], negatives], dim=1) / temperature
    return -logits.log_softmax(dim=1)[:, 0].mean()
