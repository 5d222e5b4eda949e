"""Items worth a look: typical ones, doubtful ones and near-duplicates."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from clustering_core.analysis.neighbours import neighbours
from clustering_core.arrays import Floats, Ints, sample_rows
from clustering_core.clustering import ASIDE, Clustering

CHUNK = 50_000
MOST_SAMPLED = 20_000
NARROW = 32
NEAR = 0.1
"""Near-duplicates are closer than this share of the usual distance between two items."""


def typical(clustering: Clustering, group: int, count: int) -> Ints:
    """The members nearest to the group's centre, nearest first."""
    members = np.flatnonzero(clustering.labels == group)
    if not len(members):
        return members
    if not clustering.space.shape[1]:  # Items placed into earlier groups have no space.
        return members[np.argsort(-clustering.confidence[members], kind="stable")[:count]]
    centre = clustering.space[members[sample_rows(len(members), CHUNK)]].mean(axis=0)
    parts = np.array_split(members, len(members) // CHUNK + 1)
    distances = [np.linalg.norm(clustering.space[part] - centre, axis=1) for part in parts]
    return members[np.argsort(np.concatenate(distances), kind="stable")[:count]]


def representative(clustering: Clustering, group: int, count: int) -> Ints:
    """Members spread evenly over the group's more typical part, the most typical first.

    The very nearest to the centre are often near-copies of each other, and hide its variety.
    """
    central = typical(clustering, group, max(count, int(0.6 * clustering.sizes[group])))
    return central[np.linspace(0, len(central) - 1, min(count, len(central))).astype(int)]


def doubtful(clustering: Clustering, group: int | None, count: int) -> Ints:
    """The least confident members of one group or of all, the least first."""
    labels = clustering.labels
    members = np.flatnonzero(labels != ASIDE if group is None else labels == group)
    return members[np.argsort(clustering.confidence[members], kind="stable")[:count]]


def near_duplicates(features: Floats, most: int = 100) -> list[Ints]:
    """Up to `most` sets of items that are almost the same, the largest set first.

    Give general-purpose features: in a steered space, items that differ only in what the
    interest ignores coincide.
    """
    if len(features) < 2:
        return []
    if len(features) > CHUNK and features.shape[1] > NARROW:
        # Random directions keep ratios of distances well enough for so wide a margin.
        shape = (features.shape[1], NARROW)
        features = features @ np.random.default_rng(0).standard_normal(shape, np.float32)
    usual = np.sqrt(2 * features[sample_rows(len(features), MOST_SAMPLED)].var(axis=0).sum())
    indices, distances = neighbours(features, 5)
    rows, columns = np.nonzero((distances <= NEAR * usual) | (usual == 0))
    links = coo_array((np.ones(len(rows)), (rows, indices[rows, columns])), (len(features),) * 2)
    sets = connected_components(links, directed=False)[1]
    sizes = np.bincount(sets)
    largest = np.argsort(-sizes, kind="stable")[:most]
    return [np.flatnonzero(sets == each) for each in largest if sizes[each] > 1]
