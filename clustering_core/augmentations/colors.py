"""Changes of colour and tone. Batches are (pictures, 3 or 1, height, width), from 0 to 1.

torchvision's transforms draw one parameter for a whole batch; these take one per picture.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from clustering_core.augmentations.draws import per_picture

LEVELS = 256


def to_grey(batch: Tensor) -> Tensor:
    """The luma of each pixel, in every channel."""
    if batch.shape[1] == 1:
        return batch
    red, green, blue = batch.split(1, dim=1)
    return (0.299 * red + 0.587 * green + 0.114 * blue).expand_as(batch)


def turn_hue(batch: Tensor, turns: Tensor) -> Tensor:
    """Move the HSV hue by (pictures,) fractions of the circle; saturation and value stay."""
    if batch.shape[1] == 1:
        return batch
    red, green, blue = batch.split(1, dim=1)
    value = batch.amax(dim=1, keepdim=True)
    chroma = value - batch.amin(dim=1, keepdim=True)
    step = chroma.clamp_min(1e-8)
    sector = torch.where(value == green, (blue - red) / step + 2, (red - green) / step + 4)
    sector = torch.where(value == red, (green - blue) / step, sector)
    offsets = torch.arange(5, 0, -2, device=batch.device).view(1, 3, 1, 1)
    phase = (sector + 6 * per_picture(turns) + offsets) % 6
    return value - chroma * torch.minimum(phase, 4 - phase).clamp(0, 1)


def _blend(base: Tensor, batch: Tensor, factors: Tensor) -> Tensor:
    return (base + per_picture(factors) * (batch - base)).clamp(0, 1)


def saturate(batch: Tensor, factors: Tensor) -> Tensor:
    """A factor of 0 gives grey and 1 the picture itself."""
    return _blend(to_grey(batch), batch, factors)


def brighten(batch: Tensor, factors: Tensor) -> Tensor:
    """A factor of 0 gives black and 1 the picture itself."""
    return (batch * per_picture(factors)).clamp(0, 1)


def contrast(batch: Tensor, factors: Tensor) -> Tensor:
    """A factor of 0 gives the picture's mean grey and 1 the picture itself."""
    return _blend(to_grey(batch).mean(dim=(1, 2, 3), keepdim=True), batch, factors)


def sharpen(batch: Tensor, factors: Tensor) -> Tensor:
    """A factor of 0 gives a slight blur and 1 the picture itself."""
    smooth = F.avg_pool2d(batch, 3, stride=1, padding=1, count_include_pad=False)
    return _blend(smooth, batch, factors)


def blur(batch: Tensor, sigmas: Tensor, largest: float) -> Tensor:
    """Gaussian blur by (pictures,) deviations in pixels, none of them above `largest`."""
    count, channels, height, width = batch.shape
    radius = max(1, math.ceil(2 * largest))
    taps = torch.arange(-radius, radius + 1, device=batch.device)
    kernels = (-0.5 * (taps / sigmas.clamp_min(1e-3)[:, None]) ** 2).softmax(dim=1)
    kernels = kernels.repeat_interleave(channels, dim=0)
    planes = F.pad(batch.reshape(1, -1, height, width), (radius,) * 4, mode="replicate")
    planes = F.conv2d(planes, kernels[:, None, :, None], groups=count * channels)
    planes = F.conv2d(planes, kernels[:, None, None, :], groups=count * channels)
    return planes.reshape(batch.shape).clamp(0, 1)


def autocontrast(batch: Tensor) -> Tensor:
    """Stretch each channel to the full range; flat channels stay."""
    low = batch.amin(dim=(2, 3), keepdim=True)
    span = batch.amax(dim=(2, 3), keepdim=True) - low
    return torch.where(span > 0, (batch - low) / span.clamp_min(1e-8), batch)


def equalize(batch: Tensor) -> Tensor:
    """Flatten each channel's histogram; flat channels stay."""
    levels = (batch * (LEVELS - 1)).round().long().flatten(2)
    counts = levels.new_zeros(*levels.shape[:2], LEVELS)
    ranks = counts.scatter_add_(2, levels, torch.ones_like(levels)).cumsum(2).gather(2, levels)
    darkest = ranks.amin(dim=2, keepdim=True)
    span = levels.shape[2] - darkest
    even = torch.where(span > 0, (ranks - darkest) / span.clamp_min(1), batch.flatten(2))
    return even.view(batch.shape)


def posterize(batch: Tensor, bits: Tensor) -> Tensor:
    """Keep the highest (pictures,) bits of eight."""
    step = per_picture(2 ** (8 - bits))
    return ((batch * (LEVELS - 1)).round() / step).floor() * step / (LEVELS - 1)


def solarize(batch: Tensor, thresholds: Tensor) -> Tensor:
    """Invert the values above (pictures,) thresholds."""
    return torch.where(batch > per_picture(thresholds), 1 - batch, batch)
