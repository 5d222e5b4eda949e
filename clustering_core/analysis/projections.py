"""Two-dimensional maps of a space, by t-SNE or UMAP over the neighbour graph of its survey."""

import os
import warnings

import numpy as np

from clustering_core.analysis.axes import principal_axes
from clustering_core.analysis.neighbours import Neighbours
from clustering_core.analysis.survey import Survey, surveyed
from clustering_core.arrays import TINY, Floats
from clustering_core.clustering import PROJECTIONS
from clustering_core.errors import InputError
from clustering_core.paths import cache_folder
from clustering_core.progress import SILENT, Progress

FEWEST_MAPPED = 10
"""Below this many there are no neighbourhoods to keep, and the principal axes are the map."""
CLOSE = 10
UMAP_DEGREE = 14


def project(
    space: Floats,
    method: str,
    seed: int = 0,
    progress: Progress = SILENT,
    survey: Survey | None = None,
) -> Floats:
    """(items, 2) float32 coordinates of the rows of `space`. Equal rows share one spot.

    The landmarks of the space's survey are mapped, and any other item is placed by its anchors.
    """
    if method not in PROJECTIONS:
        raise InputError(f"There is no map called {method}; use {' or '.join(PROJECTIONS)}.")
    survey = survey or surveyed(space, progress)
    points = np.array(space[survey.landmarks], np.float32)
    points -= points.mean(axis=0)
    axes = principal_axes(points, 2)
    spots = np.zeros((len(points), 2), np.float32)
    spots[:, : axes.shape[1]] = points @ axes
    if len(points) >= FEWEST_MAPPED:
        # The jitter lets the items of a one-dimensional space leave their line.
        start = spots / max(spots.std(), TINY)
        start += np.random.default_rng(seed).normal(0, 0.01, spots.shape)
        near = np.s_[:, : len(points) // 2]
        graph = Neighbours(survey.links[near], survey.lengths[near] / max(points.std(), TINY))
        spots = (_tsne if method == "tsne" else _umap)(graph, start, seed, progress)
    return _among(survey, spots)


def _tsne(graph: Neighbours, start: Floats, seed: int, progress: Progress) -> Floats:
    from openTSNE import TSNE
    from openTSNE.affinity import PerplexityBasedNN, PrecomputedAffinities, Uniform
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    early, late, reported = 100, 400, 20
    progress.stage("Drawing the t-SNE map", early + late, "steps")
    known = PrecomputedNeighbors(graph.indices, graph.distances.astype(np.float64))
    wide = PerplexityBasedNN(knn_index=known, perplexity=known.k // 3)
    nearest = PrecomputedNeighbors(*(each[:, :CLOSE] for each in graph))
    close = Uniform(knn_index=nearest, k_neighbors=nearest.k, symmetrize="mean")
    # The usual Gaussian holds a group together; equal links to a few keep those few beside it.
    affinities = PrecomputedAffinities((wide.P + close.P) / 2)
    model = TSNE(
        early_exaggeration_iter=early,
        n_iter=late,
        # A coarser grid than the default is several times as fast, and keeps as many neighbours.
        negative_gradient_method="fft" if len(start) > 2500 else "bh",
        ints_in_interval=1.6,
        min_num_intervals=20,
        callbacks=lambda *_: progress.advance(reported),
        callbacks_every_iters=reported,
        random_state=seed,
    )
    spots = model.fit(affinities=affinities, initialization=start.astype(np.float64) * 1e-4)
    return np.array(spots, np.float32)


def _umap(graph: Neighbours, start: Floats, seed: int, progress: Progress) -> Floats:
    progress.stage("Drawing the UMAP map")
    # Compiling takes a minute, and is kept only if numba has a folder that it may write to.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
    from umap import UMAP

    # UMAP expects each item to be its own first neighbour.
    indices = np.column_stack([np.arange(len(start)), graph.indices[:, :UMAP_DEGREE]])
    distances = np.pad(graph.distances[:, :UMAP_DEGREE], ((0, 0), (1, 0)))
    model = UMAP(
        n_neighbors=indices.shape[1],
        precomputed_knn=(indices.astype(np.int32), distances),
        init=start,
        n_epochs=200,
        # The default of 1 packs each group so tightly that its members' order is lost.
        repulsion_strength=2,
        compatibility_layout=False,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # That `transform` will not work.
        # Given the graph, UMAP needs the rows only to count them.
        return np.array(model.fit_transform(start), np.float32)


def _among(survey: Survey, spots: Floats) -> Floats:
    """Weighted means of the anchors' spots.

    Anchors that lie far from the nearest one on the map hardly count: averaging with them would
    strew items over the empty space between groups.
    """
    nearest = spots[survey.anchors[:, 0]]
    offsets = spots[survey.anchors] - nearest[:, None]
    apart = np.linalg.norm(offsets, axis=2) / max(0.15 * spots.std(), TINY)
    weights = 1 / ((1 + apart**4) * np.maximum(survey.reaches, TINY))
    return nearest + np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), offsets)
