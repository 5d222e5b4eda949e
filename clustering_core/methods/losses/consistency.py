"""ICBPC's losses between two views of a batch, each (items, width) with unit rows."""

from torch import Tensor

from clustering_core.methods.losses.distances import Distance


def view_distance_loss(first: Tensor, second: Tensor, distance: Distance) -> Tensor:
    """The mean distance between an item's two views."""
    return distance((first * second).sum(dim=1)).mean()


def coordinate_loss(first: Tensor, second: Tensor) -> Tensor:
    """The mean absolute difference of their coordinates."""
    return (first - second).abs().mean()


def repulsion_loss(first: Tensor, second: Tensor, distance: Distance, margin: float) -> Tensor:
    """Push each item away from the view of the item before it in the shuffled batch."""
    apart = distance((first * second.roll(1, dims=0)).sum(dim=1)).clamp_min(1e-8).sqrt()
    return (margin - apart).relu().square().mean()
