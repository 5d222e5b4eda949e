"""A clustering's groups as gallery shelves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustering_core.analysis.notable import representative
from clustering_core.analysis.telling import telling_texts
from clustering_core.analysis.traits import traits
from clustering_core.arrays import Ints
from clustering_core.data.items import Table, Texts
from clustering_core.data.wording import counted
from clustering_core.presentation.palette import colours_for
from pages.widgets.gallery import Shelf, Tile
from pages.widgets.shown import Shown, remembered
from pages.widgets.text import items
from pages.widgets.tiles import tiles
from pages.widgets.words import group_keywords

SAMPLES = {"images": 7, "texts": 2}


def shelf_of(shown: Shown, group: int, samples: Sequence[Tile] = ()) -> Shelf:
    """A group's name, colour and size."""
    clustering = shown.clustering
    return Shelf(
        title=clustering.groups[group],
        detail=items(int(clustering.sizes[group]), shown.collection.kind),
        colour=colours_for(clustering.groups)[group],
        tiles=samples,
    )


@remembered
def group_shelves(shown: Shown, groups: tuple[int, ...]) -> list[Shelf]:
    """Each group with a few typical items; for a table, with the columns that set it apart."""
    kind = shown.collection.kind
    if kind == "table":
        phrases = _traits(shown)
        return [shelf_of(shown, group, [Tile(text=phrases[group])]) for group in groups]
    return [
        shelf_of(shown, group, tiles(shown.run.collection, _samples(shown, group)))
        for group in groups
    ]


def _samples(shown: Shown, group: int) -> Ints:
    texts, count = shown.collection.items, SAMPLES.get(shown.collection.kind, 0)
    if not isinstance(texts, Texts):
        return representative(shown.clustering, group, count)
    return telling_texts(texts.texts, shown.clustering, group, group_keywords(shown)[group], count)


@remembered
def grouping_shelf(shown: Shown) -> Shelf:
    """A whole clustering at a glance: a few items of each of its largest groups, in its colour."""
    clustering, pictures = shown.clustering, shown.collection.kind == "images"
    largest = sorted(shown.groups, key=lambda group: -clustering.sizes[group])[
        : 12 if pictures else 4
    ]
    colours = colours_for(clustering.groups)
    if shown.collection.kind == "table":
        strip = [Tile(text=_traits(shown)[group], colour=colours[group]) for group in largest]
    else:
        each = 12 // len(largest) if pictures else 1
        rows = np.concatenate([representative(clustering, group, each) for group in largest])
        strip = [
            replace(tile, colour=colours[clustering.labels[tile.row]])
            for tile in tiles(shown.run.collection, rows)
        ]
    return Shelf(title=clustering.title, detail=counted(len(shown.groups), "group"), tiles=strip)


@remembered
def _traits(shown: Shown) -> list[str]:
    table, clustering = shown.collection.items, shown.clustering
    assert isinstance(table, Table)
    found = traits(table.frame, clustering.labels, len(clustering.groups))
    return [" · ".join(t.phrase for t in each) or "No column stands out" for each in found]
