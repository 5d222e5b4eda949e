"""Two-dimensional maps of a space, by t-SNE or UMAP over the faiss neighbour graph."""

import os
import warnings

import numpy as np
from platformdirs import user_cache_path

from clustering_core.analysis.axes import principal_axes
from clustering_core.analysis.kmeans import distinct
from clustering_core.analysis.neighbours import Neighbours, neighbours, search
from clustering_core.arrays import TINY, Floats, sample_rows
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress

PROJECTIONS = {"tsne": "t-SNE", "umap": "UMAP"}

MOST_MAPPED = 20_000
"""Beyond this many distinct items a sample is mapped, and the rest placed by their neighbours."""
FEWEST_MAPPED = 10
"""Below this many there are no neighbourhoods to keep, and the principal axes are the map."""
CHUNK = 50_000
PLACING_WIDTH = 64


def project(space: Floats, method: str, seed: int = 0, progress: Progress = SILENT) -> Floats:
    """(items, 2) float32 coordinates of the rows of `space`. Equal rows share one spot."""
    if method not in PROJECTIONS:
        raise InputError(f"There is no map called {method}; use {' or '.join(PROJECTIONS)}.")
    originals, copy_of, _ = distinct(space)
    mapped = sample_rows(len(originals), MOST_MAPPED, seed)
    points = np.array(space[originals[mapped]], np.float32)
    centre = points.mean(axis=0)
    points -= centre
    axes = principal_axes(points, PLACING_WIDTH)
    spots = np.zeros((len(points), 2), np.float32)
    spots[:, : axes.shape[1]] = points @ axes[:, :2]
    if len(points) >= FEWEST_MAPPED:
        # The jitter lets the items of a one-dimensional space leave their line.
        start = spots / max(spots.std(), TINY)
        start += np.random.default_rng(seed).normal(0, 0.01, spots.shape)
        layout = _tsne if method == "tsne" else _umap
        spots = layout(points / max(points.std(), TINY), start, seed, progress)
    if len(mapped) == len(originals):
        return spots[copy_of]

    progress.stage("Placing the other items on the map", len(originals))
    placed, landmarks = np.empty((len(originals), 2), np.float32), points @ axes
    for first in range(0, len(originals), CHUNK):
        queries = (space[originals[first : first + CHUNK]] - centre) @ axes
        placed[first : first + CHUNK] = _among(search(landmarks, queries, 4), spots)
        progress.advance(len(queries))
    placed[mapped] = spots
    return placed[copy_of]


def _tsne(points: Floats, start: Floats, seed: int, progress: Progress) -> Floats:
    from openTSNE import TSNE
    from openTSNE.affinity import PerplexityBasedNN
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    early, late, reported = 100, 400, 20
    progress.stage("Drawing the t-SNE map", early + late, "steps")
    graph = neighbours(points, min(75, len(points) // 2))
    affinities = PerplexityBasedNN(
        knn_index=PrecomputedNeighbors(graph.indices, graph.distances.astype(np.float64)),
        perplexity=graph.indices.shape[1] // 3,
    )
    model = TSNE(
        early_exaggeration_iter=early,
        n_iter=late,
        # A coarser grid than the default is several times as fast, and keeps as many neighbours.
        negative_gradient_method="fft" if len(points) > 2500 else "bh",
        ints_in_interval=1.6,
        min_num_intervals=20,
        callbacks=lambda *_: progress.advance(reported),
        callbacks_every_iters=reported,
        random_state=seed,
    )
    spots = model.fit(affinities=affinities, initialization=start.astype(np.float64) * 1e-4)
    return np.array(spots, np.float32)


def _umap(points: Floats, start: Floats, seed: int, progress: Progress) -> Floats:
    progress.stage("Drawing the UMAP map")
    # Compiling takes a minute, and is kept only if numba has a folder that it may write to.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("regroup", False) / "numba"))
    from umap import UMAP

    graph = neighbours(points, min(14, len(points) // 2))
    # UMAP expects each item to be its own first neighbour.
    indices = np.column_stack([np.arange(len(points)), graph.indices]).astype(np.int32)
    distances = np.pad(graph.distances, ((0, 0), (1, 0)))
    model = UMAP(
        n_neighbors=indices.shape[1],
        precomputed_knn=(indices, distances),
        init=start,
        n_epochs=500,
        compatibility_layout=False,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # That `transform` will not work.
        return np.array(model.fit_transform(points), np.float32)


def _among(nearest: Neighbours, spots: Floats) -> Floats:
    """Weighted means of the neighbours' spots.

    Neighbours that lie far from the nearest one on the map are ignored: averaging with them would
    strew items over the empty space between groups.
    """
    around = spots[nearest.indices]
    together = np.linalg.norm(around - around[:, :1], axis=2) <= 0.15 * spots.std()
    weights = together / np.maximum(nearest.distances, TINY)
    return (around * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
