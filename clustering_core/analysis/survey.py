"""The one neighbour search of a stored space, from which both maps and the outliers are made."""

from typing import NamedTuple

import numpy as np

from clustering_core.analysis.axes import principal_axes
from clustering_core.analysis.kmeans import distinct
from clustering_core.analysis.neighbours import Neighbours, neighbours, search
from clustering_core.arrays import Floats, Ints, sample_rows
from clustering_core.progress import SILENT, Progress

MOST_LANDMARKS = 20_000
DEGREE = 75
ANCHORS = 4
COMPANY = 10
CHUNK = 50_000
SAMPLED_WIDTH = 64


class Survey(NamedTuple):
    """A graph among the distinct items, or among a sample of them, and each item's place in it."""

    landmarks: Ints
    """The rows of the space that the graph links. The other fields hold positions in this."""
    links: Ints
    """(landmarks, at most `DEGREE`) nearest other landmarks, nearest first."""
    lengths: Floats
    anchors: Ints
    """(items, `ANCHORS`) nearest landmarks. A landmark and its copies have only that landmark."""
    reaches: Floats
    """The distances to the anchors."""
    loneliness: Floats
    """(items,) mean distance to the `COMPANY` nearest other items, copies included."""


def surveyed(space: Floats, progress: Progress = SILENT) -> Survey:
    """Survey the rows of an (items, width) space. Their order makes no difference."""
    originals, copy_of, copies = distinct(space)
    chosen = sample_rows(len(originals), MOST_LANDMARKS)
    others = np.setdiff1d(np.arange(len(originals)), chosen, assume_unique=True)
    progress.stage("Finding each item's neighbours", len(originals))
    points: Floats = np.array(space[originals[chosen]], np.float32)
    centre = points.mean(axis=0)
    points -= centre
    if len(others):
        axes = principal_axes(points, SAMPLED_WIDTH)
        points = points @ axes
    graph = neighbours(points, DEGREE)
    progress.advance(len(chosen))

    anchors = np.empty((len(originals), ANCHORS), np.int32)
    reaches = np.zeros(anchors.shape, np.float32)
    loneliness = np.empty(len(originals), np.float32)
    anchors[chosen] = np.arange(len(chosen))[:, None]
    loneliness[chosen] = _loneliness(graph, copies[chosen], copies[chosen])
    for first in range(0, len(others), CHUNK):
        part = others[first : first + CHUNK]
        found = search(points, (space[originals[part]] - centre) @ axes, COMPANY)
        anchors[part], reaches[part] = (each[:, :ANCHORS] for each in found)
        loneliness[part] = _loneliness(found, copies[part], copies[chosen])
        progress.advance(len(part))
    return Survey(
        landmarks=originals[chosen],
        links=graph.indices.astype(np.int32),
        lengths=graph.distances,
        anchors=anchors[copy_of],
        reaches=reaches[copy_of],
        loneliness=loneliness[copy_of],
    )


def _loneliness(nearest: Neighbours, own_copies: Ints, landmark_copies: Ints) -> Floats:
    met = np.column_stack([own_copies - 1, landmark_copies[nearest.indices[:, :COMPANY]]])
    counted = np.diff(np.minimum(met.cumsum(axis=1), COMPANY), axis=1)
    return (counted * nearest.distances[:, :COMPANY]).sum(axis=1) / COMPANY
