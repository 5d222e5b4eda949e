"""Nearest neighbours through faiss: exact for small sets, approximate for large ones."""

import sys
from typing import NamedTuple

import numpy as np

from clustering_core.arrays import Floats, Ints, sample_rows
from clustering_core.encoding import device

HAS_FAISS = sys.platform != "darwin"
"""On macOS faiss and torch each bring an OpenMP, and a process that runs both crashes."""
if HAS_FAISS:
    import faiss

EXACT_PAIRS = 30_000**2
GPU_LEAST_PAIRS = 10_000**2
GPU_MOST_NEIGHBOURS = 2048
GPU_CAPABILITIES = (7, 0), (9, 0)
"""The oldest and the newest cards that faiss-gpu has kernels for."""
GPU_SCRATCH_BYTES = 2 * 1024**3


class Neighbours(NamedTuple):
    """(queries, k) positions and Euclidean distances, nearest first."""

    indices: Ints
    distances: Floats


def search(points: Floats, queries: Floats, k: int) -> Neighbours:
    """The `k` points nearest to each query, or all points where there are fewer."""
    points = np.ascontiguousarray(points, np.float32)
    queries = np.ascontiguousarray(queries, np.float32)
    k = min(k, len(points))
    return (_faiss_search if HAS_FAISS else _exhaustive_search)(points, queries, k)


def neighbours(points: Floats, k: int) -> Neighbours:
    """Each point's `k` nearest other points, or all others where there are fewer."""
    indices, distances = search(points, points, k + 1)
    own = indices == np.arange(len(points))[:, None]
    own[~own.any(axis=1), -1] = True  # Among many duplicates a point may not find itself.
    shape = (len(points), indices.shape[1] - 1)
    return Neighbours(indices[~own].reshape(shape), distances[~own].reshape(shape))


def neighbour_means(points: Floats, indices: Ints) -> Floats:
    """The mean of the rows of `points` that each row of `indices` lists."""
    total = np.zeros((len(indices), points.shape[1]), np.float32)
    for column in indices.T:
        total += points[column]
    return total / max(indices.shape[1], 1)


def _faiss_search(points: Floats, queries: Floats, k: int) -> Neighbours:
    count, width = points.shape
    pairs = count * len(queries)
    index: faiss.Index = faiss.IndexFlatL2(width)
    if pairs > EXACT_PAIRS and count > 10_000:
        cells = int(2 * count**0.5)
        inverted = faiss.IndexIVFFlat(index, width, cells)
        inverted.cp.niter, inverted.cp.min_points_per_centroid = 6, 1
        inverted.train(points[sample_rows(count, 40 * cells)])
        inverted.nprobe = 12
        index = inverted
    worth_moving = pairs >= GPU_LEAST_PAIRS and k <= GPU_MOST_NEIGHBOURS
    if worth_moving and _card_takes(points) and faiss.get_num_gpus():
        index = faiss.index_cpu_to_all_gpus(index, ngpu=1)
    index.add(points)
    squared, indices = index.search(queries, k)
    # An approximate index pads a short answer with -1, which NumPy would read as the last row.
    short = np.flatnonzero(indices[:, -1] < 0)
    if len(short):
        squared[short], indices[short] = faiss.knn(queries[short], points, k)
    return Neighbours(indices, np.sqrt(np.maximum(squared, 0)))


def _card_takes(points: Floats) -> bool:
    """Torch is asked, because faiss ends the process when it meets a fault of the card."""
    if not device.has_gpu():
        return False
    import torch

    oldest, newest = GPU_CAPABILITIES
    return (
        oldest <= torch.cuda.get_device_capability() <= newest
        and torch.cuda.mem_get_info()[0] >= GPU_SCRATCH_BYTES + 2 * points.nbytes
    )


def _exhaustive_search(points: Floats, queries: Floats, k: int) -> Neighbours:
    from sklearn.neighbors import NearestNeighbors

    distances, indices = NearestNeighbors(algorithm="brute").fit(points).kneighbors(queries, k)
    return Neighbours(indices, distances.astype(np.float32))
