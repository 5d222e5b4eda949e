"""The user's own pictures under an interest's augmentations."""

from collections.abc import Sequence

from PIL import Image

from clustering_core.arrays import Ints
from clustering_core.augmentations.registry import Recipe
from clustering_core.data.items import Images
from clustering_core.encoding.pictures import View, picture_batch

SIDE = 112


def preview(
    images: Images, rows: Sequence[int] | Ints, recipe: Recipe, seed: int = 0
) -> list[Image.Image]:
    """Small square copies of the rows, altered as training alters them."""
    view = View(recipe, seed) if recipe else None
    return [Image.fromarray(pixels) for pixels in picture_batch(images, rows, SIDE, view)]
