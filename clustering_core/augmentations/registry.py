"""The augmentations by name. Pages list them, so this module must not import torch."""

from collections.abc import Mapping
from dataclasses import dataclass

from clustering_core.errors import InputError

Recipe = Mapping[str, float]
"""Augmentation name to strength, from 0 (off) to 1. The order of its entries has no effect."""


@dataclass(frozen=True)
class Augmentation:
    """An augmentation keeps every attribute that `changes` does not list."""

    kind: str
    """"images", "texts" or "table". Those of tables also apply to vectors."""
    label: str
    changes: frozenset[str]


def _entries(kind: str, **described: tuple[str, str]) -> dict[str, Augmentation]:
    return {
        name: Augmentation(kind, label, frozenset(changes.split()))
        for name, (label, changes) in described.items()
    }


# A recipe's augmentations are applied in this order.
AUGMENTATIONS: dict[str, Augmentation] = {
    **_entries(
        "images",
        background=("Replace the background", "background"),
        subject=("Hide the subject", "color shape pose texture"),
        flip=("Mirror", "pose"),
        rotate=("Rotate", "pose"),
        crop=("Crop", "position size"),
        scale=("Zoom in or out", "size"),
        shift=("Move", "position"),
        shear=("Slant", "pose"),
        warp=("Warp", "shape"),
        shuffle=("Shuffle patches", "shape pose position"),
        hue=("Shift the hue", "color"),
        recolor=("Recolour", "color"),
        saturation=("Change the saturation", "color"),
        grey=("Turn grey", "color"),
        brightness=("Change the brightness", "lighting"),
        contrast=("Change the contrast", "lighting"),
        blur=("Blur", "texture"),
        noise=("Add noise", "texture"),
    ),
    **_entries(
        "texts",
        drop_words=("Drop words", "wording"),
        substitute=("Substitute words", "wording topic"),
        shuffle_words=("Shuffle words", "wording style"),
        lowercase=("Lower the case", "style"),
        strip_punctuation=("Strip punctuation", "style"),
    ),
    **_entries(
        "table",
        swap=("Swap values between rows", "values"),
        jitter=("Jitter values", "precision"),
    ),
}


def steps(recipe: Recipe, kind: str) -> list[tuple[str, float]]:
    """The recipe's active (name, strength) pairs in the order in which they apply."""
    known = [name for name, entry in AUGMENTATIONS.items() if entry.kind == kind]
    for name, strength in recipe.items():
        if name not in known:
            raise InputError(f"There is no augmentation {name!r} here; use {', '.join(known)}.")
        if not 0 <= strength <= 1:
            raise InputError(f"The strength of {name} must be between 0 and 1, not {strength}.")
    return [(name, recipe[name]) for name in known if recipe.get(name)]
