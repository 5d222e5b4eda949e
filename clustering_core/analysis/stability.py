"""Which groups are solid and which dissolve when the items are resampled."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.graph import Graph, between, membership
from clustering_core.analysis.kmeans import distinct
from clustering_core.analysis.separation import gap_depth
from clustering_core.analysis.terrain import Terrain
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows
from clustering_core.data.wording import listed

SOLID = 0.75
LOOSE = 0.55
RESAMPLES = 5
FEWEST_ITEMS = 12
BAND = 0.15
"""Half the width of the strips in which density is counted, as a share of the centres' distance."""
ISOLATED = 0.004
FEW_ITEMS = 150
"""Among fewer, one clean group in an otherwise unstable grouping can be chance."""


class Stability(NamedTuple):
    """`scores` run from 0 to 1, one for each label from 0 to the largest; an empty group's is 0."""

    scores: Floats
    verdicts: tuple[str, ...]
    """For each group: "solid", "loose" or "unstable"."""
    verdict: str
    """One plain sentence on the whole grouping."""


def stability(space: Floats, labels: Ints, seed: int = 0) -> Stability:
    """Group random halves of the items afresh and see how much of each group comes back.

    An even cloud can be cut in the same place every time, so a group also loses up to half of
    its score where the items do not thin out at its border. Negative labels are set aside.
    """
    scores = np.zeros(max(int(labels.max()) + 1, 0))
    kept = np.flatnonzero(labels >= 0)
    groups, sizes = np.unique(labels[kept], return_counts=True)
    if len(groups) < 2:
        scores[groups] = 1
        return _described(scores, "There is only one group, so there is nothing to test.")
    rows = kept[distinct(space[kept]).rows]
    if len(rows) < 2 * FEWEST_ITEMS:
        # Repeats are evidence too: a few values that each occur often are solid groups.
        rows = kept[np.argsort(distinct(space[kept]).inverse, kind="stable")]
    if len(rows) < FEWEST_ITEMS:
        return _described(scores, "There are too few items to tell whether the groups are solid.")
    rows = rows[sample_rows(len(rows), int(np.clip(40 * len(groups), 2000, 4000)), seed)]
    x = np.asarray(space[rows] - space[rows].mean(axis=0), np.float32)
    x /= max(float(np.linalg.norm(x)) / len(x) ** 0.5, TINY)
    present, own = np.unique(labels[rows], return_inverse=True)
    scores[present] = _recovery(x, own, seed) * (1 - _seamlessness(x, own) / 2)
    if len(x) < FEW_ITEMS and np.average(scores[groups], weights=sizes) < LOOSE:
        scores = scores.clip(max=(LOOSE + SOLID) / 2)
    return _described(scores, _verdict(scores[groups], sizes))


def _recovery(x: Floats, labels: Ints, seed: int) -> Floats:
    """Each group's mean Jaccard overlap with the most similar group found in a random half."""
    total, seen = np.zeros((2, labels.max() + 1))
    for draw in range(RESAMPLES):
        half = sample_rows(len(x), (len(x) + 1) // 2, seed + draw)
        sizes = np.bincount(labels[half], minlength=len(total))
        tries = [
            _overlaps(labels[half], again, sizes)
            for again in _regroupings(x[half], int(np.count_nonzero(sizes)), seed + draw)
        ]
        total += max(tries, key=lambda overlaps: overlaps @ sizes)
        seen += sizes > 0
    return total / np.maximum(seen, 1)


def _regroupings(x: Floats, k: int, seed: int) -> list[Ints]:
    """Even, uneven and curved groups, so that no method is marked down for its kind of group."""
    fragments = max(min(80, len(x) // 3), 2 * k)
    terrain = Terrain(x, int(np.clip(len(x) // (2 * k), 2, 10)), fragments, seed)
    k = min(k, len(terrain.sizes))
    return terrain.groupings(terrain.points, [k])[0]


def _overlaps(labels: Ints, again: Ints, sizes: Ints) -> Floats:
    shared = (membership(labels, len(sizes)).T @ membership(again, again.max() + 1)).toarray()
    return (shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)).max(axis=1)


def _seamlessness(x: Floats, labels: Ints) -> Floats:
    """For each group, from 0 where a gap parts it from its closest rival to 1 where none does."""
    k = int(labels.max()) + 1
    links = between(Graph(x, 5).links, labels)
    outward = links * (1 - np.eye(k))
    centres = group_means(x, labels, k)
    # Among few items, groups make their own gaps; some must show along held-out directions too.
    by_chance = np.interp(gap_depth(x, labels), (0.05, 0.15), (1, 0))
    result = np.zeros(k)
    for group in np.flatnonzero(outward.sum(axis=1) > ISOLATED * links.sum(axis=1)):
        rival = outward[group].argmax()
        axis = centres[rival] - centres[group]
        along = (x[np.isin(labels, (group, rival))] - centres[group]) @ axis / (axis @ axis + TINY)
        here, border, there = (np.sum(np.abs(along - at) < BAND) for at in (0, 0.5, 1))
        # A few items leave gaps by chance, so the border is counted at the top of its error.
        density = (border + np.sqrt(border + 1)) / max(np.sqrt(here * there), 1)
        result[group] = max(np.interp(density, (0.55, 0.85), (0, 1)), by_chance)
    return result


def _verdict(scores: Floats, sizes: Ints) -> str:
    solid, unstable = int((scores >= SOLID).sum()), int((scores < LOOSE).sum())
    if solid == len(scores):
        return "Both groups are solid." if solid == 2 else f"All {solid} groups are solid."
    if np.average(scores, weights=sizes) < LOOSE:
        return "This grouping is unstable: it may reflect chance more than real groups."
    counts = {"solid": solid, "loose": len(scores) - solid - unstable, "unstable": unstable}
    parts = [f"{n} {'is' if n == 1 else 'are'} {word}" for word, n in counts.items() if n]
    return f"Of the {len(scores)} groups, {listed(parts)}."


def _described(scores: Floats, verdict: str) -> Stability:
    words = np.select([scores >= SOLID, scores >= LOOSE], ["solid", "loose"], "unstable")
    return Stability(scores, tuple(words.tolist()), verdict)
