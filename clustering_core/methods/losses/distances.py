"""ICBPC's pluggable distance between unit vectors, as a function of their cosine."""

from collections.abc import Callable

from torch import Tensor

Distance = Callable[[Tensor], Tensor]


def cosine(cosines: Tensor) -> Tensor:
    """The squared Euclidean distance, from 0 to 4."""
    return (2 * (1 - cosines)).clamp_min(0)


def euclidean(cosines: Tensor) -> Tensor:
    """From 0 to 2. The floor keeps the gradient finite between equal vectors."""
    return cosine(cosines).clamp_min(1e-8).sqrt()


def squared_cosine(cosines: Tensor) -> Tensor:
    """From 0 to 4. Its kernel is not positive definite, so the discrepancy can be negative."""
    return (1 - cosines).square()


DISTANCES: dict[str, Distance] = {
    "cosine": cosine,
    "euclidean": euclidean,
    "squared_cosine": squared_cosine,
}
