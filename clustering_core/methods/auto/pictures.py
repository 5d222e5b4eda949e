"""Which features of a collection of pictures fall into the cleanest groups."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.kmeans import distinct, kmeans
from clustering_core.analysis.terrain import Terrain, principal
from clustering_core.arrays import Floats, group_means, sample_rows, unit_rows
from clustering_core.data.items import Images
from clustering_core.encoding.features import Features
from clustering_core.methods.auto.candidates import cost

TRIED_PICTURES = 1500
FEWEST_PICTURES = 100
INSPECTED_PICTURES = 24
TINY_SIDE = 64
MARGIN = 0.1
BLURRED = -1.2
"""The cost of even groups with a leak of 0.1."""
MOST_ENLARGED = 20_000
HAZE_GROUPS = 20
HAZE_PICTURES = 5000
HAZE_RUNS = 5


class Choice(NamedTuple):
    """Feature blocks, and a sentence for the user where they are not the usual ones."""

    basis: tuple[str, ...]
    notes: tuple[str, ...] = ()


USUAL = Choice(("objects",))
WITH_PARTS = Choice(
    ("objects", "parts"), ("Finer detail was used too, because it gave cleaner groups.",)
)
OUTLINES = Choice(
    ("edges",), ("Outlines gave cleaner groups than the pretrained model, so they were used.",)
)
LARGER = Choice(
    ("objects_large", "captions"),
    ("The pictures are very small and their groups were blurred, so larger models were used.",),
)


def choose_features(features: Features, images: Images, k: int | None, seed: int) -> Choice:
    """Try the cheap features on a sample. Only tiny, blurred pictures get costlier models."""
    rows = np.unique(images.keys, return_index=True)[1][:TRIED_PICTURES]
    if len(rows) < FEWEST_PICTURES:
        return USUAL
    sample = images.take(rows)
    tried = Features(sample, features.progress)
    tiny, grey = _appearance(sample)
    options = [USUAL, WITH_PARTS, *([OUTLINES] if tiny or grey else [])]
    costs = np.array([_cost(tried.get(option.basis), k, seed) for option in options])
    costs[1:] += MARGIN
    best = options[costs.argmin()]
    if best != OUTLINES and costs.min() > BLURRED and may_need_larger(images):
        return LARGER
    return best


def may_need_larger(images: Images) -> bool:
    """Whether `choose_features` can turn to the larger models, known before anything is encoded."""
    return FEWEST_PICTURES <= len(images) <= MOST_ENLARGED and _appearance(images)[0]


def without_haze(x: Floats, k: int | None, seed: int) -> Floats:
    """Centred (pictures, width) features, less the direction that says "hard to make out".

    An encoder puts such pictures together whatever they show. Theirs is the one group towards
    which the members of all other groups stray, since every subject has hazy pictures. If
    the groups blur without that direction, it was a real group's, and it stays.
    """
    rows = distinct(x).rows
    sample = unit_rows(x[rows[sample_rows(len(rows), HAZE_PICTURES, seed)]])
    haze = np.zeros(x.shape[1], np.float32)
    for run in range(HAZE_RUNS):
        labels, centres, _ = kmeans(sample, HAZE_GROUPS, seed + run, restarts=1)
        directions = unit_rows(centres)
        strays = ((sample - centres[labels]) @ directions.T) ** 2
        haze += directions[np.median(group_means(strays, labels, len(centres)), axis=0).argmax()]
    direction = unit_rows(haze)
    clear = x - np.outer(x @ direction, direction)
    tried = rows[sample_rows(len(rows), TRIED_PICTURES, seed)]
    return clear if _cost(clear[tried], k, seed) < _cost(x[tried], k, seed) + MARGIN else x


def _appearance(images: Images) -> tuple[bool, bool]:
    """Whether most pictures are tiny, and whether most are grey."""
    count = min(len(images), INSPECTED_PICTURES)
    pictures = [np.asarray(images.open(i, TINY_SIDE + 1)) for i in range(count)]
    side = np.median([min(picture.shape[:2]) for picture in pictures])
    colour = np.median([np.ptp(picture, axis=2).mean() for picture in pictures])
    return bool(side <= TINY_SIDE), bool(colour < 1)


def _cost(x: Floats, k: int | None, seed: int) -> float:
    x = x[distinct(x).rows]
    if len(x) < FEWEST_PICTURES // 2:
        return np.inf
    terrain = Terrain(principal(x), 10, min(150, len(x) // 3), seed)
    most = len(terrain.sizes) // 2
    counts = np.unique(np.clip([k] if k else [3, 6, 10, 20], 2, most)).tolist()
    levels = terrain.groupings(terrain.smoothed(terrain.slowest(32)), counts)
    return float(np.median([min(cost(terrain.graph, one) for one in level) for level in levels]))
