"""SCAN's consistency between an item's assignment and its neighbours', as TCSS uses it."""

from torch import Tensor


def neighbour_loss(soft: Tensor, neighbours_soft: Tensor) -> Tensor:
    """Summed over streams and neighbours, averaged over items.

    Shapes are (streams, items, groups) and (streams, items, neighbours, groups).
    """
    agreement = (soft[:, :, None] * neighbours_soft).sum(dim=3)
    return -agreement.clamp_min(1e-12).log().sum(dim=(0, 2)).mean()
