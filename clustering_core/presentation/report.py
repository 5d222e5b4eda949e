"""The report: one HTML file, small enough to mail, that needs no network."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clustering_core.analysis.cross_table import Labeling
from clustering_core.analysis.keywords import Terms, count_terms
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.data.collection import LABEL_PREFIX, Collection
from clustering_core.data.items import Images, Texts
from clustering_core.data.wording import NOUNS, counted
from clustering_core.paths import ASSETS
from clustering_core.presentation.map_data import (
    PLAIN_LAYOUTS,
    Maps,
    MapView,
    map_items,
    map_payload,
    map_script,
    map_style,
)
from clustering_core.presentation.palette import colours_for
from clustering_core.presentation.report_parts import cards, matrices
from clustering_core.presentation.timeline import percent, timeline

MOST_BYTES = 9_500_000
MOST_PICTURES, MOST_POINTS = 5_000, 30_000
MOST_CARDS = 120
MOST_COURSES = 24


def report_html(
    collection: Collection, clusterings: Sequence[Clustering], maps: Maps, title: str
) -> str:
    """The whole page. Detail is halved until it fits `MOST_BYTES`; it says what it leaves out."""
    items = collection.items
    terms = count_terms(items.texts) if isinstance(items, Texts) else None
    environment = Environment(
        loader=FileSystemLoader(ASSETS), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"counted": counted, "percent": percent}
    # Its reader should not have to choose between two ways of drawing a map.
    maps = {name: {"tsne": each["tsne"]} for name, each in maps.items() if "tsne" in each}
    groupings = [Labeling.of_clustering(each) for each in clusterings]
    view = MapView(layout="mosaic" if isinstance(items, Images) else "tsne", switches=True)
    for detail in (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16):
        points = int(detail * (MOST_PICTURES if isinstance(items, Images) else MOST_POINTS))
        shown = map_items(collection, points, detail)
        most_cards = max(1, int(detail * MOST_CARDS / len(clusterings)))
        page = environment.get_template("report.html").render(
            title=title,
            collection=collection,
            noun=NOUNS[items.kind],
            most_courses=MOST_COURSES,
            on_map=len(shown.rows),
            payload=map_payload(shown, clusterings, maps, view) | {"layouts": PLAIN_LAYOUTS},
            sections=[_section(collection, each, terms, most_cards) for each in clusterings],
            relations=matrices(list(pairwise(groupings))),
            map_script=map_script(),
            map_style=map_style(),
        )
        if len(page.encode()) <= MOST_BYTES:
            break
    return page


def _section(
    collection: Collection, clustering: Clustering, terms: Terms | None, most_cards: int
) -> dict[str, Any]:
    references = (
        Labeling.of_values(name.removeprefix(LABEL_PREFIX), collection.reference(name))
        for name in collection.label_columns
    )
    against = matrices([(each, Labeling.of_clustering(clustering)) for each in references])
    dates = collection.date_columns
    return {
        "clustering": clustering,
        "colours": colours_for(clustering.groups),
        "groups": int((clustering.sizes > 0).sum()),
        "aside": int((clustering.labels == ASIDE).sum()),
        "cards": cards(collection, clustering, terms, most_cards),
        "timeline": timeline(collection.typed(dates[0]), clustering) if dates else None,
        "matrices": sorted(against, key=lambda matrix: -matrix.scores.nmi),
    }
