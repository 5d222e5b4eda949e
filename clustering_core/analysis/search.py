"""Finding items: by example, by meaning, or by the letters that they contain."""

import numpy as np
import pandas as pd

from clustering_core.analysis.neighbours import search
from clustering_core.arrays import Floats, Ints, unit_rows
from clustering_core.data.collection import Collection
from clustering_core.data.items import Images, Items, Texts
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress


def more_like(space: Floats, rows: Ints, count: int) -> Ints:
    """The other items nearest to the mean of `rows`, nearest first."""
    found = search(space, space[rows].mean(axis=0, keepdims=True), count + len(rows)).indices[0]
    return found[~np.isin(found, rows)][:count]


def by_words(items: Items, query: str, count: int, progress: Progress = SILENT) -> Ints:
    """The pictures or texts that `query` describes best, the best first."""
    from clustering_core.encoding.features import Features
    from clustering_core.encoding.phrases import embed_phrases, search_block

    if not isinstance(items, Images | Texts):
        raise InputError("Only pictures and texts can be searched by meaning.")
    features = unit_rows(Features(items, progress).block(search_block(items)))
    return search(features, embed_phrases(items, [query], progress), count).indices[0]


def containing(collection: Collection, query: str) -> Ints:
    """The items whose id, text or columns contain `query`, in any case."""
    rows = collection.rows.iloc[collection.used]
    columns = [rows.index.to_series(), *(column for _, column in rows.items())]
    if isinstance(collection.items, Texts):
        columns.append(pd.Series(collection.items.texts))
    found = np.zeros(len(rows), bool)
    for column in columns:
        text = column.astype("str").str
        found |= text.contains(query, case=False, regex=False, na=False).to_numpy(bool)
    return np.flatnonzero(found)
