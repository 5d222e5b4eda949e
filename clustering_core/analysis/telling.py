"""Sample texts that show what their group is about."""

from collections.abc import Mapping, Sequence

import numpy as np

from clustering_core.analysis.notable import representative
from clustering_core.arrays import Ints
from clustering_core.clustering import Clustering
from clustering_core.encoding.tokens import tokenize

CANDIDATES = 60
SHOWN_CHARACTERS = 160


def telling_texts(
    texts: Sequence[str], clustering: Clustering, group: int, words: Mapping[str, float], count: int
) -> Ints:
    """Typical members whose beginnings use the group's keywords, each as far as can be new ones.

    A text such as "Look at this!" can lie near a group's centre and tell a reader nothing.
    """
    rows = representative(clustering, group, max(CANDIDATES, count)).tolist()
    used = {row: words.keys() & tokenize(texts[row][:SHOWN_CHARACTERS]) for row in rows}
    weights = dict(words)
    chosen: list[int] = []
    while used and len(chosen) < count:
        chosen.append(max(used, key=lambda row: sum(weights[word] for word in sorted(used[row]))))
        for word in used.pop(chosen[-1]):
            weights[word] /= 4
    return np.array(chosen, np.int64)
