"""What the report says about each group, and its matrices, as plain values for the template."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from clustering_core.analysis.cross_table import CrossTable, Labeling, cross_table
from clustering_core.analysis.keywords import Terms, keywords
from clustering_core.analysis.notable import representative
from clustering_core.analysis.telling import telling_texts
from clustering_core.analysis.traits import Trait, traits
from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.items import Images, Table, Texts
from clustering_core.presentation.captions import captions
from clustering_core.presentation.palette import colours_for
from clustering_core.presentation.thumbnails import data_uri, thumbnail_uri
from clustering_core.presentation.word_clouds import word_cloud

if TYPE_CHECKING:
    from clustering_core.analysis.metrics import Scores

MOST_CLASSES = 24
PICTURES, PICTURE_SIDE = 8, 112
TEXTS, TEXT_CHARACTERS = 3, 160


@dataclass(frozen=True, kw_only=True)
class Card:
    """One group. Which of the samples it has depends on the kind of data."""

    group: int
    name: str
    colour: str
    size: int
    pictures: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    cloud: str | None = None
    words: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Matrix:
    """A cross-table, cut to its largest classes."""

    table: CrossTable
    scores: Scores
    """Over all classes."""
    cut: bool
    totals: list[int]
    """Each row's items, those in columns that were cut included."""


def cards(
    collection: Collection, clustering: Clustering, terms: Terms | None, most: int
) -> list[Card]:
    """The `most` largest groups, largest first. `terms` are those of a collection of texts."""
    items, sizes, k = collection.items, clustering.sizes, len(clustering.groups)
    colours = colours_for(clustering.groups)
    words = keywords(terms, clustering.labels, k) if terms else []
    columns = traits(items.frame, clustering.labels, k) if isinstance(items, Table) else []
    made = []
    for group in np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]:
        name, colour = clustering.groups[group], colours[group]
        card = Card(group=int(group), name=name, colour=colour, size=int(sizes[group]))
        if isinstance(items, Images):
            rows = representative(clustering, group, PICTURES)
            card = replace(
                card, pictures=tuple(thumbnail_uri(items, r, PICTURE_SIDE) for r in rows)
            )
        elif isinstance(items, Table):
            card = replace(card, traits=tuple(columns[group]))
        else:
            rows = (
                telling_texts(items.texts, clustering, group, words[group], TEXTS)
                if isinstance(items, Texts)
                else representative(clustering, group, TEXTS)
            )
            card = replace(card, texts=tuple(captions(collection, rows, TEXT_CHARACTERS)))
        if words and (cloud := word_cloud(words[group], colour)):
            card = replace(card, cloud=data_uri(cloud), words=tuple(words[group])[:10])
        made.append(card)
    return made


def matrices(pairs: list[tuple[Labeling, Labeling]]) -> list[Matrix]:
    """One matrix for each pair of labelings that has an item in common."""
    made = []
    for down, across in pairs:
        whole = cross_table(down, across)
        if (scores := whole.scores()) is None:
            continue
        totals = whole.counts.sum(axis=1)
        rows = np.sort(np.argsort(-totals, kind="stable")[:MOST_CLASSES])
        columns = np.sort(np.argsort(-whole.counts[rows].sum(axis=0), kind="stable")[:MOST_CLASSES])
        shown = replace(
            whole,
            down_order=whole.down_order[rows],
            across_order=whole.across_order[columns],
            counts=whole.counts[np.ix_(rows, columns)],
        )
        cut = shown.counts.shape != whole.counts.shape
        made.append(Matrix(table=shown, scores=scores, cut=cut, totals=totals[rows].tolist()))
    return made
