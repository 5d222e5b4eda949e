"""What the canvas map (assets/map.js) draws, as JSON with arrays in base64."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clustering_core.analysis.cross_table import Labeling
from clustering_core.arrays import TINY, Floats, Ints, sample_rows
from clustering_core.clustering import PROJECTIONS, Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.items import Images
from clustering_core.paths import ASSETS
from clustering_core.presentation.captions import captions
from clustering_core.presentation.palette import ASIDE_COLOUR, colours_for, ramp_colours
from clustering_core.presentation.thumbnails import atlas, data_uri

Maps = Mapping[str, Mapping[str, Floats]]
"""A clustering's name to its projections: "tsne" or "umap" to (items, 2) coordinates."""

LAYOUTS = {"mosaic": "Mosaic"} | {key: f"{name} map" for key, name in PROJECTIONS.items()}
PLAIN_LAYOUTS = {"mosaic": "Mosaic", "tsne": "Map"}
"""For an audience."""
MOST_POINTS = 100_000
MOST_THUMBNAILS = 10_000
MOST_CATEGORIES = 12
"""A column of numbers with at most this many values gets a colour for each, not a ramp."""
RAMP_STEPS = 64


@dataclass(frozen=True, eq=False)
class MapItems:
    """The part of a map that depends on the collection alone."""

    rows: Ints
    """The items on the map, shuffled so that no group is drawn over the others."""
    payload: dict[str, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class MapView:
    """How to show a map. Rows are positions among the collection's items."""

    clustering: str | None = None
    """The name of the clustering on view; by default the first."""
    layout: str = "tsne"
    """A key of `LAYOUTS`. The mosaic, which needs no projection, stands in for a missing one."""
    colour_by: pd.Series | None = None
    """A named value per item, to colour by in place of the groups."""
    visible: Ints | None = None
    selected: Ints | None = None
    height: int = 620
    switches: bool = False
    """Whether the map has its own buttons for the clustering and the layout."""


def map_items(collection: Collection, most: int = MOST_POINTS, detail: float = 1.0) -> MapItems:
    """Thumbnails and hover texts of at most `most` items. `detail` scales their bytes."""
    items = collection.items
    rows = np.random.default_rng(0).permutation(sample_rows(len(items), most))
    characters = int(np.clip(detail * 3e6 / len(rows), 30, 280))
    payload = {
        "total": len(items),
        "rows": _packed(rows, "<u4"),
        "captions": captions(collection, rows, characters),
        "atlas": None,
    }
    if isinstance(items, Images):
        pictured = rows[:MOST_THUMBNAILS]
        # Multiples of 16 keep JPEG's blocks from smearing one thumbnail into the next.
        side = 16 * int(np.clip(240 * (detail / len(pictured)) ** 0.5, 2, 8))
        sheet = data_uri(atlas(items, pictured, side))
        payload["atlas"] = {"uri": sheet, "side": side, "count": len(pictured)}
    return MapItems(rows, payload)


def map_payload(
    items: MapItems, clusterings: Sequence[Clustering], maps: Maps, view: MapView
) -> dict[str, Any]:
    """Everything that `GroupMap.update` needs."""
    rows = items.rows
    selected = None if view.selected is None or not len(view.selected) else view.selected
    return {
        "items": items.payload,
        "clusterings": [_layer(each, maps.get(each.name, {}), rows) for each in clusterings],
        "layouts": LAYOUTS,
        "asideColour": ASIDE_COLOUR,
        "view": {
            "clustering": view.clustering,
            "layout": view.layout,
            "colouring": None if view.colour_by is None else _colouring(view.colour_by.iloc[rows]),
            "visible": None if view.visible is None else _packed(np.isin(rows, view.visible), "u1"),
            "selected": None if selected is None else _packed(np.isin(rows, selected), "u1"),
            "height": view.height,
            "switches": view.switches,
        },
    }


@cache
def map_script() -> str:
    """The map's modules as one: neither a Streamlit component nor a mailed file can import."""
    files = [*sorted((ASSETS / "map").glob("*.js")), ASSETS / "map.js"]
    joined = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return re.sub(r"^import [^;]*;\n", "", joined, flags=re.MULTILINE)


@cache
def map_style() -> str:
    """The map's style sheet."""
    return (ASSETS / "map.css").read_text(encoding="utf-8")


def _layer(clustering: Clustering, maps: Mapping[str, Floats], rows: Ints) -> dict[str, Any]:
    return {
        "name": clustering.name,
        "title": clustering.title,
        "groups": list(clustering.groups),
        "rest": "Not read yet" if clustering.provisional else "Set aside",
        "colours": colours_for(clustering.groups),
        "sizes": clustering.sizes.tolist(),
        "labels": _packed(clustering.labels[rows], "<i4"),
        "confidence": _packed(255 * clustering.confidence[rows], "u1"),
        "maps": {method: _packed(_on_grid(xy[rows]), "<u2") for method, xy in maps.items()},
    }


def _on_grid(xy: Floats) -> Floats:
    shifted = xy - xy.min(axis=0)
    return np.round(shifted / max(shifted.max(), TINY) * 65535)


def _colouring(values: pd.Series) -> dict[str, Any]:
    dated = pd.api.types.is_datetime64_any_dtype(values)
    numeric = pd.api.types.is_numeric_dtype(values)
    if numeric:
        values = values.astype(float).replace([np.inf, -np.inf], np.nan)
    ramp = (dated or numeric) and values.nunique() > MOST_CATEGORIES
    if ramp:
        # Steps by rank, so that one extreme value does not leave all others in one colour.
        steps = values.quantile(np.linspace(0, 1, RAMP_STEPS), interpolation="nearest")
        ranks = values.rank()
        scaled = (ranks - ranks.min()) / (ranks.max() - ranks.min()) * (RAMP_STEPS - 1)
        codes, colours = scaled.round().fillna(-1).to_numpy(), ramp_colours(RAMP_STEPS)
        names = [f"{step:%Y-%m-%d}" if dated else f"{step:.5g}" for step in steps]
    else:
        shown = values.map("{:.15g}".format, na_action="ignore") if numeric else values
        classes = Labeling.of_values("", shown, most=100)
        codes, names, colours = classes.codes, [*classes.names], colours_for(classes.names)
    return {
        "title": str(values.name),
        "ramp": bool(ramp),
        "codes": _packed(codes, "<i2"),
        "names": names,
        "colours": colours,
    }


def _packed(values: ArrayLike, dtype: str) -> str:
    return base64.b64encode(np.asarray(values).astype(dtype).tobytes()).decode()
