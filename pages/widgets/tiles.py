"""Items as gallery tiles."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from clustering_core.data.items import Images
from clustering_core.presentation.captions import captions
from clustering_core.presentation.thumbnails import DECODERS, thumbnail_uri
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.gallery import Tile

SIDE = 144
MOST_CHARACTERS = 600


def tiles(collection_id: str, rows: Iterable[int]) -> list[Tile]:
    """The items at these positions. Each is made once, so that galleries redraw at once."""
    with ThreadPoolExecutor(DECODERS) as pool:
        return list(pool.map(lambda row: _tile(collection_id, int(row)), rows))


@lru_cache(maxsize=4000)
def _tile(collection_id: str, row: int) -> Tile:
    collection = shared_workspace().collections.open(collection_id)
    item_id = collection.ids[row]
    if isinstance(collection.items, Images):
        return Tile(row=row, image=thumbnail_uri(collection.items, row, SIDE), hint=item_id)
    caption = captions(collection, np.array([row]), MOST_CHARACTERS)[0]
    return Tile(row=row, text=caption.replace("\n", " · "), hint=caption)


def tiles_per_page(kind: str) -> int:
    """Pictures take less room than texts."""
    return 48 if kind == "images" else 12
