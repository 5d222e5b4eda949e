"""k-means that does not depend on the order of the rows, from one row to millions."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from clustering_core.arrays import Floats, Ints, group_means, sample_rows

CHUNK = 8192
MOST_FITTED = 50_000
RESTART_BUDGET = 4e8
"""Rows times columns times groups, summed over the restarts."""


class KMeansFit(NamedTuple):
    """(items,) labels, (groups, width) centres and the summed squared distance between them."""

    labels: Ints
    centres: Floats
    inertia: float


class Distinct(NamedTuple):
    """`x[rows]` are the distinct rows, `x[rows][inverse]` is `x`, and `counts` their repeats."""

    rows: Ints
    inverse: Ints
    counts: Ints


def chunks(count: int) -> list[slice]:
    """Slices that cover `count` rows, each short enough for its temporary arrays to stay small."""
    return [slice(start, start + CHUNK) for start in range(0, count, CHUNK)]


def row_hashes(x: Floats) -> Ints:
    """A 64-bit number for each row, equal where the rows are equal as float32."""
    odd = np.random.default_rng(0).integers(2**63, size=x.shape[1], dtype=np.uint64) | np.uint64(1)
    hashes = np.empty(len(x), np.uint64)
    for part in chunks(len(x)):
        values = np.ascontiguousarray(x[part], np.float32) + np.float32(0)  # -0.0 becomes 0.0.
        hashes[part] = values.view(np.uint32) @ odd
    return hashes


def distinct(x: Floats) -> Distinct:
    """The distinct rows, in an order that their values alone decide.

    A hash tells equal rows apart. The order comes from a projection instead, because features
    that were centred in another row order differ in their last bits.
    """
    direction = np.random.default_rng(0).standard_normal(x.shape[1])
    heights = np.concatenate([x[part] @ direction for part in chunks(len(x))])
    _, rows, inverse, counts = np.unique(
        row_hashes(x), return_index=True, return_inverse=True, return_counts=True
    )
    order = np.argsort(heights[rows], kind="stable")
    return Distinct(rows[order], np.argsort(order)[inverse], counts[order])


def squared_distances(x: Floats, centres: Floats) -> Floats:
    """(items, groups) squared Euclidean distances."""
    squared = x @ (-2 * centres.T)
    squared += np.einsum("ij,ij->i", centres, centres)
    squared += np.einsum("ij,ij->i", x, x)[:, None]
    return np.maximum(squared, 0, out=squared)


def nearest_centres(x: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre and its squared distance from it."""
    labels, squared = np.empty(len(x), np.int64), np.empty(len(x), np.float32)
    origin = centres.mean(axis=0)  # Far from the origin, float32 loses the differences.
    for part in chunks(len(x)):
        distances = squared_distances(x[part] - origin, centres - origin)
        labels[part], squared[part] = distances.argmin(axis=1), distances.min(axis=1)
    return labels, squared


def inertia(x: Floats, labels: Ints) -> float:
    """The summed squared distance of the rows from the means of their groups."""
    return float(np.square(x - group_means(x, labels, labels.max() + 1)[labels]).sum())


def largest_first(labels: Ints) -> Ints:
    """Renumber the groups 0, 1, ... by falling size, with none empty."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]


def kmeans(
    x: Floats, k: int, seed: int = 0, init: Floats | None = None, restarts: int | None = None
) -> KMeansFit:
    """Split (items, width) rows into `k` groups, or one per distinct row where those are fewer.

    Equal rows share a group. With (k, width) starting centres `init`, group j is the one that
    grew from centre j. Without, the best of up to ten `restarts` is kept, fewer on large inputs.
    """
    x = np.asarray(x, np.float32)
    unique = distinct(x)
    if len(unique.rows) <= k:
        return _one_group_each(x, unique, init)
    fitted = sample_rows(len(unique.rows), max(MOST_FITTED, 20 * k), seed)
    if restarts is None:
        restarts = int(np.clip(RESTART_BUDGET / (len(fitted) * x.shape[1] * k), 3, 10))
    model = KMeans(
        k,
        init="k-means++" if init is None else np.asarray(init, np.float32),
        n_init=restarts if init is None else 1,
        max_iter=100,
        random_state=seed,
        copy_x=False,
    )
    # Rows that differ only by rounding leave groups empty, which is mended below.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(x[unique.rows[fitted]], sample_weight=unique.counts[fitted])
    labels, squared = nearest_centres(x, model.cluster_centers_)
    labels = fill_empty_groups(labels[unique.rows], squared[unique.rows], k)[unique.inverse]
    return KMeansFit(labels, group_means(x, labels, k), float(squared.sum(dtype=np.float64)))


def fill_empty_groups(labels: Ints, misfit: Floats, k: int) -> Ints:
    """Give each empty group of 0..k-1 the worst-fitting row that another group can spare."""
    labels = labels.copy()
    sizes = np.bincount(labels, minlength=k)
    for group in np.flatnonzero(sizes == 0):
        row = np.where(sizes[labels] > 1, misfit, -np.inf).argmax()
        sizes[labels[row]] -= 1
        labels[row], sizes[group] = group, 1
    return labels


def _one_group_each(x: Floats, unique: Distinct, init: Floats | None) -> KMeansFit:
    from scipy.optimize import linear_sum_assignment

    if init is None:
        return KMeansFit(unique.inverse, x[unique.rows], 0.0)
    centres = np.array(init, np.float32)
    groups = linear_sum_assignment(squared_distances(x[unique.rows], centres))[1]
    centres[groups] = x[unique.rows]
    return KMeansFit(groups[unique.inverse], centres, 0.0)
