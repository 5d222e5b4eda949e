"""The steps of `auto`, from an array to groups and the space that shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clustering_core.analysis.group_count import count_curves
from clustering_core.analysis.kmeans import distinct, kmeans, largest_first, nearest_centres
from clustering_core.analysis.linear import LinearMap
from clustering_core.analysis.terrain import Terrain, principal
from clustering_core.arrays import Floats, Ints, group_means, sample_rows, unit_rows, unit_spread
from clustering_core.methods.auto import candidates
from clustering_core.methods.auto.choice import best, joined_islands
from clustering_core.methods.auto.refine import evened, refined
from clustering_core.methods.auto.remote import remote_groups
from clustering_core.progress import SILENT, Progress

MOST_ITEMS = 20_000
FEWEST_ITEMS = 20
FEW_ITEMS = 150
MOST_GROUPS = 500
MOST_WIDTH = 64
WORD_WEIGHT = 0.6


class Grouping(NamedTuple):
    """(items,) labels by falling group size, and the (items, at most 64) space."""

    labels: Ints
    space: Floats


@dataclass(frozen=True, eq=False)
class _Sample:
    """Distinct items on their principal axes; for texts, also their words."""

    axes: Floats
    words: csr_array | None = None
    topics: Floats | None = None

    def points(self, k: int) -> Floats:
        if self.topics is None:
            return self.axes
        topics = unit_spread(unit_rows(self.topics[:, : max(2 * k, 48)]))
        return np.hstack([unit_rows(self.axes), WORD_WEIGHT * topics])


def group(
    x: Floats,
    k: int | None,
    seed: int,
    texts: Sequence[str] | None = None,
    progress: Progress = SILENT,
) -> Grouping:
    """Group (items, width) rows into `k` groups, or as many as there are distinct rows.

    Equal rows share a group, and the order of the rows makes no difference. `texts` are what the
    rows encode, if they are texts. Large inputs are grouped by way of a sample.
    """
    unique = distinct(x)
    fitted = sample_rows(len(unique.rows), MOST_ITEMS, seed)
    rows = unique.rows[fitted]
    sample = _sample(x[rows], None if texts is None else [texts[row] for row in rows], k)
    progress.advance(0)
    if k is None:
        k = count_curves(x if len(rows) < FEWEST_ITEMS else sample.points(32), seed).recommended
    if k == 1 or k > MOST_GROUPS or len(rows) < max(FEWEST_ITEMS, 2 * k):
        return _on_axes(kmeans(x, k, seed).labels, x, rows, sample)
    if texts is None and len(rows) == len(unique.rows):
        remote = remote_groups(sample.axes, k, seed)[unique.inverse]
        if found := int(remote.max()) + 1:
            if (rest := remote < 0).any():
                remote[rest] = found + group(x[rest], k - found, seed, None, progress).labels
            return _on_axes(remote, x, rows, sample)
    terrain = _terrain(sample.points(k), k, seed)
    favourite = _favourite(terrain, k, seed, progress)
    labels = joined_islands(terrain, favourite, x[rows], seed)
    if labels is None:
        labels = refined(terrain, best(terrain, favourite, sample.words), sample.words)
        labels = evened(terrain, labels, sample.words)
    space = _space(terrain, sample.axes, k)
    if len(rows) < len(unique.rows):
        space = LinearMap.fitted(x[rows], space)(x)
        spread = _nearest_labels(space, space[rows], labels, terrain.fragments)[unique.rows]
        spread[fitted] = labels
        return Grouping(largest_first(spread[unique.inverse]), space)
    return Grouping(largest_first(labels[unique.inverse]), space[unique.inverse])


def _on_axes(labels: Ints, x: Floats, rows: Ints, sample: _Sample) -> Grouping:
    space = LinearMap.fitted(x[rows], sample.axes[:, :MOST_WIDTH])(x)
    return Grouping(largest_first(labels), space)


def _sample(x: Floats, texts: list[str] | None, k: int | None) -> _Sample:
    if texts is None or len(texts) < FEWEST_ITEMS:
        return _Sample(principal(x))
    from clustering_core.encoding import wording

    counts = wording.term_counts(texts)
    topics = wording.latent(counts, 256 if k is None else min(max(2 * k, 48), 256))
    return _Sample(principal(x), csr_array(counts > 0, dtype=np.float32), topics)


def _terrain(points: Floats, k: int, seed: int) -> Terrain:
    count = len(points)
    fragments = max(min(max(4 * k, 150), count // 3), 2 * k)
    return Terrain(points, int(np.clip(count // (4 * k), 5, 15)), fragments, seed)


def _favourite(terrain: Terrain, k: int, seed: int, progress: Progress) -> Ints:
    members = []
    for labels in candidates.members(terrain, k, seed):
        members.append(labels)
        progress.advance(0)
    return candidates.consensus(members, k)


def _space(terrain: Terrain, axes: Floats, k: int) -> Floats:
    if axes.shape[1] <= MOST_WIDTH and not terrain.directional:
        return axes
    width = int(np.clip(2 * k + 4, 16, MOST_WIDTH))
    if len(axes) < FEW_ITEMS:
        # Among so few, axes that are fitted to the neighbours would open gaps even in noise.
        return terrain.normalised(axes[:, :width])
    values = terrain.slowest(width)
    return (values + terrain.graph.around(values)) / 2


def _nearest_labels(space: Floats, known: Floats, labels: Ints, fragments: Ints) -> Ints:
    """The label of the nearest piece of a group, which follows curved groups at little cost."""
    _, first, pieces = np.unique(
        labels * len(labels) + fragments, return_index=True, return_inverse=True
    )
    centres = group_means(known, pieces, len(first))
    return labels[first][nearest_centres(space, centres)[0]]
