"""The five objects of demo:shapes, upright, on a square from -1 to 1 with y pointing up.

Each is a list of parts from back to front. A part is its outline and how light it is.
"""

import numpy as np

from clustering_core.arrays import Floats

Part = tuple[Floats, float]


def _mirrored(*right_half: tuple[float, float], rounding: int = 0) -> Floats:
    """The closed outline with this right half. Each round of Chaikin's cuts softens the corners."""
    half = np.array(right_half)
    points = np.concatenate([half, half[::-1] * (-1, 1)])
    for _ in range(rounding):
        step = np.roll(points, -1, axis=0) - points
        points = np.stack([points + step / 4, points + 3 * step / 4], axis=1).reshape(-1, 2)
    return points


def _disc(x: float, y: float, radius: float) -> Floats:
    turn = np.linspace(0, 2 * np.pi, 40)
    return np.stack([x + radius * np.cos(turn), y + radius * np.sin(turn)], axis=1)


def _arrow() -> list[Part]:
    return [(_mirrored((0, 0.95), (0.62, 0.16), (0.24, 0.16), (0.24, -0.88)), 1)]


def _heart() -> list[Part]:
    t = np.linspace(0, 2 * np.pi, 160)
    y = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
    return [(np.stack([0.76 * np.sin(t) ** 3, (y + 1.5) / 18], axis=1), 1)]


def _bottle() -> list[Part]:
    neck = ((0.11, 0.9), (0.11, 0.86), (0.11, 0.42), (0.33, 0.2))
    body = _mirrored(*neck, (0.33, -0.1), (0.33, -0.76), (0.33, -0.92), (0.2, -0.92), rounding=3)
    cap = _mirrored((0.14, 0.95), (0.14, 0.77))
    label = _mirrored((0.33, -0.14), (0.33, -0.56))
    return [(body, 1), (cap, 0.75), (label, 1.5)]


def _tree() -> list[Part]:
    trunk = _mirrored((0.12, -0.5), (0.12, -0.9))
    tiers = [(0.68, 0.2, -0.6), (0.54, 0.58, -0.14), (0.38, 0.97, 0.32)]
    crown = [
        (_mirrored((0, top), (width, base), (0, base - 0.04)), 1.0) for width, top, base in tiers
    ]
    return [(trunk, 0.65), *crown]


def _mushroom() -> list[Part]:
    stem = _mirrored((0.16, 0.4), (0.17, -0.2), (0.32, -0.8), (0.16, -0.87), rounding=3)
    cap = _mirrored((0.3, 0.85), (0.7, 0.5), (0.84, 0.06), (0.5, 0.0), rounding=3)
    spots = [(-0.42, 0.3, 0.11), (0.0, 0.56, 0.13), (0.43, 0.32, 0.1), (0.04, 0.2, 0.07)]
    return [(stem, 1.4), (cap, 1), *((_disc(*spot), 1.65) for spot in spots)]


OUTLINES = {
    "arrow": _arrow,
    "heart": _heart,
    "bottle": _bottle,
    "tree": _tree,
    "mushroom": _mushroom,
}
