"""CMClusts' contrast between a view that keeps an attribute and one that breaks it."""

from torch import Tensor


def triplet_loss(anchors: Tensor, positives: Tensor, negatives: Tensor, margin: float) -> Tensor:
    """Zero once each negative is `margin` further than the positive. All are (items, width)."""
    near, far = (anchors - positives).norm(dim=1), (anchors - negatives).norm(dim=1)
    return (near - far + margin).relu().mean()


def variance_loss(anchors: Tensor) -> Tensor:
    """Penalise each dimension of (items, width) unit rows that has under half its even spread.

    Without it, spotting the traces of an augmentation meets the margin with no spread at all
    among the items.
    """
    spread = (anchors.shape[1] * anchors.var(dim=0, correction=0) + 1e-4).sqrt()
    return (0.5 - spread).relu().mean()
