"""The pose lens: how an item's layout differs from that of the items that look like it."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import rotate

from clustering_core.analysis.axes import contrast_axes, principal_axes
from clustering_core.analysis.kmeans import kmeans, nearest_centres
from clustering_core.analysis.metrics import nmi
from clustering_core.analysis.separation import silhouette
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows, unit_rows
from clustering_core.data.items import Images
from clustering_core.encoding import descriptors
from clustering_core.encoding.pictures import picture_batch
from clustering_core.interests.catalogue import CATALOGUE
from clustering_core.interests.invariance import movement, plain
from clustering_core.interests.lenses import built_in
from clustering_core.interests.partition import best_cut
from clustering_core.interests.question import Question, Space
from clustering_core.interests.sharpening import sharpen

ITEMS_A_LOOK = 24
"""Smaller sets of lookalikes would share a pose too, which subtracting their mean would remove."""
SPATIAL = ("layout", "edges")
OTHER_WEIGHT = 0.3
WIDTH = 64
ANCHORS = 150
ANGLES = np.arange(-165, 181, 15)
TILT_WEIGHT = 2.0
MOST_POSES = 8


def pose(question: Question) -> Space:
    """Subtract what the subject is, discount the "keep" changes, then sharpen the groups."""
    features = question.features
    unaugmented = replace(question, basis=CATALOGUE["shape"].basis)
    shapes = built_in("shape", question) if question.keep else plain(unaugmented)
    looks = lookalikes(shapes.values, question.seed)
    x = features.get(question.basis)
    means = group_means(x, looks, looks.max() + 1).astype(np.float32)
    rest = x - means[looks]
    weights = _block_weights(question, rest)
    axes = weights[:, None] * principal_axes(rest * weights, int(np.clip(len(x) // 5, 2, WIDTH)))
    rest = rest @ axes
    rough = np.eye(rest.shape[1], 12, dtype=np.float32)
    tilts: Floats = np.zeros((len(x), 0), np.float32)
    if any(question.keep.values()):
        rough = contrast_axes(rest, movement(question, question.keep, 2 * WIDTH) @ axes, 12, 0.1)
    if any(question.change.values()):
        tilts = TILT_WEIGHT * _tilts(question, looks)
    start = _first_cut(np.hstack([unit_rows(rest @ rough), tilts]), looks, question)
    labels, sharp = sharpen(rest, start, question)
    rough /= 3 * max(float(np.linalg.norm(rest @ rough)) / len(x) ** 0.5, TINY)
    axes = axes @ np.hstack([sharp, rough])

    def project(rows: Floats) -> Floats:
        return (rows - means[nearest_centres(rows, means)[0]]) @ axes

    values = (x - means[looks]) @ axes
    return Space(values=values, basis=question.basis, project=project, labels=labels)


def _block_weights(question: Question, rest: Floats) -> Floats:
    """Column weights under which the blocks vary alike, but those that know no positions less."""
    widths = [question.features.block(name).shape[1] for name in question.basis]
    blocks = np.split(rest, np.cumsum(widths)[:-1], axis=1)
    weights = [
        (1 if name in SPATIAL else OTHER_WEIGHT) / max(float(np.linalg.norm(block)), 1e-3)
        for name, block in zip(question.basis, blocks, strict=True)
    ]
    return np.repeat(weights, widths).astype(np.float32)


def lookalikes(shapes: Floats, seed: int) -> Ints:
    """Groups by what the subject is, from the shape lens's space."""
    return best_cut(shapes, max(len(shapes) // ITEMS_A_LOOK, 2), seed)


def _tilts(question: Question, looks: Ints) -> Floats:
    """(items, 2) mean cosine and sine of the turns that best align lookalikes with each item.

    The networks see a turn differently for each kind of subject; an angle is the same for all.
    """
    images, edges = question.features.items, question.features.block("edges")
    assert isinstance(images, Images)
    anchors = np.arange(min(len(images), ANCHORS))
    rgb = picture_batch(images, anchors, descriptors.SIDE).astype(np.float32) / 255
    turned = np.stack(
        [
            descriptors.edges(rotate(rgb, angle, (1, 2), reshape=False, order=1, mode="nearest"))
            for angle in ANGLES
        ],
        axis=1,
    )
    tilts = np.zeros((len(images), 2), np.float32)
    for look in np.unique(looks[anchors]):
        rows, own = np.flatnonzero(looks == look), turned[looks[anchors] == look]
        turns = np.radians([ANGLES[(edges[rows] @ one.T).argmax(axis=1)] for one in own])
        found = np.column_stack([np.cos(turns).mean(axis=0), np.sin(turns).mean(axis=0)])
        tilts[rows] = found - found.mean(axis=0)
    return tilts


def _first_cut(values: Floats, looks: Ints, question: Question) -> Ints:
    """With no number given, the clearest cut whose groups each hold all kinds of subject."""
    if question.k:
        return kmeans(values, question.k, question.seed).labels
    rows = sample_rows(len(values), 3000)
    cuts = (kmeans(values, k, question.seed).labels for k in range(2, MOST_POSES + 1))
    return max(
        cuts,
        key=lambda cut: silhouette(values[rows], cut[rows]) * (1 - nmi(cut[rows], looks[rows])),
    )
