"""One random value per picture of a batch, on the batch's device."""

import torch
from torch import Generator, Tensor


def uniform(
    batch: Tensor,
    generator: Generator,
    low: float = 0,
    high: float = 1,
    shape: tuple[int, ...] = (),
) -> Tensor:
    """(pictures, *shape) values between `low` and `high`."""
    values = torch.rand(len(batch), *shape, generator=generator, device=generator.device)
    return (low + (high - low) * values).to(batch.device)


def per_picture(values: Tensor) -> Tensor:
    """Shape (pictures,) so that it broadcasts over (pictures, channels, height, width)."""
    return values.view(-1, 1, 1, 1)


def sometimes(batch: Tensor, changed: Tensor, chance: float, generator: Generator) -> Tensor:
    """Each picture from `changed` with the given probability, otherwise from `batch`."""
    return torch.where(per_picture(uniform(batch, generator) < chance), changed, batch)
