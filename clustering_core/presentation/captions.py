"""A line or two that stands for an item."""

import numpy as np

from clustering_core.arrays import Ints
from clustering_core.data.collection import Collection
from clustering_core.data.items import Images, Texts

SHOWN_COLUMNS = 5


def captions(collection: Collection, rows: Ints, most: int = 280) -> list[str]:
    """A text's beginning, a picture's file name or a row's first cells, in `most` characters."""
    items = collection.items
    if isinstance(items, Texts):
        return [shortened(" ".join(items.texts[row][: 4 * most].split()), most) for row in rows]
    # Columns that the user left out, such as addresses, stay out of the report too.
    columns = np.flatnonzero(~collection.rows.columns.isin(collection.source.ignore))
    table = collection.rows.iloc[collection.used[rows], columns[:SHOWN_COLUMNS]]
    if isinstance(items, Images):
        return [name if len(name) <= most else "…" + name[1 - most :] for name in table.index]
    lines = "Row " + table.index.to_series()
    for name, cells in table.items():
        lines += f"\n{name}: " + cells.astype("str").fillna("")
    return [shortened(line, most) for line in lines]


def shortened(text: str, most: int) -> str:
    """The text, ending in an ellipsis where it is longer than `most` characters."""
    return text if len(text) <= most else text[: most - 1] + "…"
