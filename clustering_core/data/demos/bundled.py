"""The demos that need no download."""

from collections.abc import Callable

import numpy as np

from clustering_core.data.collection import Collection
from clustering_core.data.demos.shapes import draw_shapes
from clustering_core.data.demos.tickets import write_tickets
from clustering_core.data.from_arrays import pixel_collection
from clustering_core.data.from_table import table_collection
from clustering_core.data.source import Source
from clustering_core.data.tables import frame_sheet


def _shapes(source: Source) -> Collection:
    return pixel_collection("shapes", *draw_shapes(), source)


def _tickets(source: Source) -> Collection:
    return table_collection("tickets", frame_sheet(write_tickets(), "tickets"), source)


def _digits(source: Source) -> Collection:
    from sklearn.datasets import load_digits

    digits = load_digits()
    pixels = (255 - digits.images * (255 / 16)).round().astype(np.uint8)
    return pixel_collection(
        "digits", pixels, {"label_digit": list(map(str, digits.target))}, source
    )


def _wine(source: Source) -> Collection:
    from sklearn.datasets import load_wine

    wine = load_wine(as_frame=True)
    frame = wine.data.assign(label_cultivar=[f"cultivar {i + 1}" for i in wine.target])
    return table_collection("wine", frame_sheet(frame, "wine"), source)


BUILDERS: dict[str, Callable[[Source], Collection]] = {
    "shapes": _shapes,
    "tickets": _tickets,
    "digits": _digits,
    "wine": _wine,
}
