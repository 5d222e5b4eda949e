"""Changes of position and form. Batches are (pictures, channels, height, width).

A move is a (pictures, 3, 3) matrix from output to input coordinates, which run from -1 to 1.
Moves multiply, so that any number of them costs one resampling.
"""

import torch
from torch import Generator, Tensor
from torch.nn import functional as F

from clustering_core.augmentations.draws import uniform

PATCHES = 4


def _move(like: Tensor, entries: dict[tuple[int, int], Tensor]) -> Tensor:
    matrix = torch.eye(3, device=like.device).repeat(len(like), 1, 1)
    for (row, column), values in entries.items():
        matrix[:, row, column] = values
    return matrix


def rotation(radians: Tensor) -> Tensor:
    """Turn about the centre."""
    cos, sin = radians.cos(), radians.sin()
    return _move(radians, {(0, 0): cos, (0, 1): -sin, (1, 0): sin, (1, 1): cos})


def translation(across: Tensor, down: Tensor) -> Tensor:
    """Move by fractions of the side."""
    return _move(across, {(0, 2): -2 * across, (1, 2): -2 * down})


def zoom(factors: Tensor) -> Tensor:
    """Enlarge about the centre."""
    return _move(factors, {(0, 0): 1 / factors, (1, 1): 1 / factors})


def shear(across: Tensor, down: Tensor) -> Tensor:
    """Slant by the given slopes."""
    return _move(across, {(0, 1): across, (1, 0): down})


def random_crop(batch: Tensor, least_area: float, generator: Generator) -> Tensor:
    """Fill the frame with a window of random area, place and slightly random proportions."""
    side = uniform(batch, generator, least_area, 1).sqrt()
    stretch = (uniform(batch, generator, -0.18, 0.18) * (1 - least_area)).exp()
    width, height = (side * stretch).clamp(max=1), (side / stretch).clamp(max=1)
    x, y = uniform(batch, generator, -1, 1, (2,)).T
    window = {(0, 0): width, (1, 1): height, (0, 2): x * (1 - width), (1, 2): y * (1 - height)}
    return _move(side, window)


def resample(batch: Tensor, move: Tensor, offsets: Tensor | float = 0.0) -> Tensor:
    """Apply a move and (pictures, height, width, 2) further offsets; the border fills any gap."""
    grid = F.affine_grid(move[:, :2], list(batch.shape), align_corners=False) + offsets
    return F.grid_sample(batch, grid, padding_mode="border", align_corners=False).clamp(0, 1)


def warp(batch: Tensor, strength: float, generator: Generator) -> Tensor:
    """Bend each picture along a smooth random field."""
    coarse = uniform(batch, generator, -0.4 * strength, 0.4 * strength, (2, 5, 5))
    field = F.interpolate(coarse, batch.shape[2:], mode="bicubic", align_corners=True)
    return resample(batch, _move(batch, {}), field.permute(0, 2, 3, 1))


def shuffle_patches(batch: Tensor, strength: float, generator: Generator) -> Tensor:
    """Exchange the patches of a grid; the stronger, the further they travel."""
    count, channels = batch.shape[:2]
    height, width = batch.shape[2] // PATCHES, batch.shape[3] // PATCHES
    covered = (..., slice(height * PATCHES), slice(width * PATCHES))
    patches = batch[covered].reshape(count, channels, PATCHES, height, PATCHES, width)
    patches = patches.permute(0, 2, 4, 1, 3, 5).flatten(1, 2)
    places = (1 - strength) * torch.linspace(0, 1, PATCHES**2, device=batch.device)
    order = (places + uniform(batch, generator, 0, strength, (PATCHES**2,))).argsort(dim=1)
    moved = patches[torch.arange(count, device=batch.device)[:, None], order]
    moved = moved.unflatten(1, (PATCHES, PATCHES)).permute(0, 3, 1, 4, 2, 5)
    result = batch.clone()
    result[covered] = moved.reshape(count, channels, height * PATCHES, width * PATCHES)
    return result


def centre_mask(batch: Tensor, radius: float) -> Tensor:
    """(height, width) weights: 1 within `radius` of the centre, fading to 0 just outside it."""
    down, across = (torch.linspace(-1, 1, side, device=batch.device) for side in batch.shape[2:])
    return ((radius - torch.hypot(down[:, None], across)) / 0.1 + 1).clamp(0, 1)
