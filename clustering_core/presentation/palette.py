"""One colour per group: the same in every view, and in the light and the dark theme."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, cycle, product

import numpy as np

from clustering_core.arrays import Floats

ASIDE_COLOUR = "#9aa0aa"
"""For items that were set aside, and for missing values."""

_RAMP = ((91, 72, 176), (58, 111, 184), (42, 157, 176), (85, 191, 134), (216, 193, 58))
_FIRST = ("#3d7eea", "#f0922b", "#19a591", "#cf3f52", "#b896f5", "#7a4fb0", "#6ccbe0", "#8a6420")
_MOST = 256
# Lightness keeps apart the hues that colour-blind readers confuse.
_NAMED = {
    "red": "#c8323c",
    "orange": "#ea7b1e",
    "yellow": "#e9cb26",
    "green": "#3fb98c",
    "blue": "#4a90f0",
    "purple": "#73459f",
    "pink": "#f5a9d6",
    "brown": "#80501f",
    "black": "#4a4f59",
    "grey": "#858b96",
    "gray": "#858b96",
    "white": "#d3d7de",
}
_NOTICEABLE = 0.06

# Full protanopia and deuteranopia in linear RGB: Machado, Oliveira and Fernandes 2009.
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ]
)
# The two steps from linear RGB to Oklab, in which distance follows perceived difference.
_CONES = np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]])
_OKLAB = np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]])


def group_colours(k: int) -> list[str]:
    """The colours of groups 0..k-1. A group's colour does not depend on `k`."""
    colours = _palette()
    return [colours[group % len(colours)] for group in range(k)]


def colours_for(names: Sequence[str]) -> list[str]:
    """The colours of groups with these names: `group_colours`, unless most are names of colours.

    Then each of those is drawn in its own colour, since "red" in green would read as a mistake.
    """
    own = [_NAMED.get(name.casefold()) for name in names]
    taken = [colour for colour in own if colour]
    if 2 * len(set(taken)) <= len(names):
        return group_colours(len(names))
    gaps = appearance(list(_palette()))[:, :, None] - appearance(taken)[:, None]
    unlike = np.linalg.norm(gaps, axis=3).min(axis=(0, 2)) > _NOTICEABLE
    spare = cycle(compress(_palette(), unlike))
    return [c if c and c not in own[:at] else next(spare) for at, c in enumerate(own)]


def ramp_colours(count: int) -> list[str]:
    """Colours for numbers, from low to high. Lightness rises with the value."""
    along, stops = np.linspace(0, 1, count), np.linspace(0, 1, len(_RAMP))
    channels = [np.interp(along, stops, channel) for channel in np.transpose(_RAMP)]
    return ["#" + rgb.tobytes().hex() for rgb in np.transpose(channels).astype(np.uint8)]


def lettering_colour(colour: str) -> str:
    """The colour, made just dark or light enough for letters on both white and near-black."""
    linear = _linear([colour])[0]
    luminance = max(linear @ (0.2126, 0.7152, 0.0722), 1e-6)
    scaled = np.minimum(linear * np.clip(luminance, 0.17, 0.27) / luminance, 1)
    encoded = np.where(scaled <= 0.0031308, 12.92 * scaled, 1.055 * scaled ** (1 / 2.4) - 0.055)
    return "#" + np.round(255 * encoded).astype(np.uint8).tobytes().hex()


def appearance(colours: list[str]) -> Floats:
    """(3, colours, 3): Oklab coordinates with full colour vision, protanopia and deuteranopia."""
    seen = np.clip(_linear(colours) @ _VISIONS.transpose(0, 2, 1), 0, 1)
    return np.cbrt(seen @ _CONES.T) @ _OKLAB.T


def _linear(colours: list[str]) -> Floats:
    encoded = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


@cache
def _palette() -> tuple[str, ...]:
    """Extend the first colours, each time by the one least like the others in any vision."""
    grid = ("#" + bytes(rgb).hex() for rgb in product(range(24, 250, 16), repeat=3))
    colours = [ASIDE_COLOUR, *_FIRST, *grid]
    looks = appearance(colours)
    lightness, chroma = looks[0, :, 0], np.linalg.norm(looks[0, :, 1:], axis=1)
    suits_both_themes = (lightness > 0.5) & (lightness < 0.82) & (chroma > 0.07) & (chroma < 0.19)
    gaps = np.where(suits_both_themes, np.inf, -1.0)
    chosen = []
    for position in range(_MOST + 1):
        pick = position if position <= len(_FIRST) else int(gaps.argmax())
        chosen.append(colours[pick])
        gaps = np.minimum(gaps, np.linalg.norm(looks - looks[:, [pick]], axis=2).min(axis=0))
    return tuple(chosen[1:])
