"""The augmentations by name. Pages list them, so this module must not import torch."""

from collections.abc import Mapping
from dataclasses import dataclass

from clustering_core.errors import InputError

Recipe = Mapping[str, float]
"""Augmentation name to strength, from 0 (off) to 1. The order of its entries has no effect."""


@dataclass(frozen=True)
class Augmentation:
    """One way to alter an item, and what the user sees it called."""

    kind: str
    """"images", "texts" or "table". Those of tables also apply to vectors."""
    label: str


def _entries(kind: str, **labels: str) -> dict[str, Augmentation]:
    return {name: Augmentation(kind, label) for name, label in labels.items()}


# A recipe's augmentations are applied in this order.
AUGMENTATIONS: dict[str, Augmentation] = {
    **_entries(
        "images",
        background="Replace the background",
        subject="Hide the subject",
        flip="Mirror",
        rotate="Rotate",
        crop="Crop",
        scale="Zoom in or out",
        shift="Move",
        shear="Slant",
        warp="Warp",
        shuffle="Shuffle patches",
        hue="Shift the hue",
        recolor="Recolour",
        saturation="Change the saturation",
        grey="Turn grey",
        brightness="Change the brightness",
        contrast="Change the contrast",
        blur="Blur",
        noise="Add noise",
    ),
    **_entries(
        "texts",
        drop_words="Drop words",
        substitute="Substitute words",
        shuffle_words="Shuffle words",
        lowercase="Lower the case",
        strip_punctuation="Strip punctuation",
    ),
    **_entries(
        "table",
        swap="Swap values between rows",
        jitter="Jitter values",
    ),
}


def steps(recipe: Recipe, kind: str) -> list[tuple[str, float]]:
    """The recipe's active (name, strength) pairs in the order in which they apply."""
    kind = "table" if kind == "vectors" else kind
    known = [name for name, entry in AUGMENTATIONS.items() if entry.kind == kind]
    for name, strength in recipe.items():
        if name not in known:
            raise InputError(f"There is no augmentation {name!r} here; use {', '.join(known)}.")
        if not 0 <= strength <= 1:
            raise InputError(f"The strength of {name} must be between 0 and 1, not {strength}.")
    return [(name, recipe[name]) for name in known if recipe.get(name)]
