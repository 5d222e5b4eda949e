"""The sentiment lens: one scale from negative to positive, refined by the wording."""

import numpy as np

from clustering_core.analysis.axes import principal_axes
from clustering_core.analysis.kmeans import kmeans
from clustering_core.arrays import TINY, Floats, group_means
from clustering_core.encoding.phrases import embed_phrases
from clustering_core.interests.question import Question, Space
from clustering_core.interests.sharpening import sharpen

POSITIVE = ("I am happy.", "This is wonderful, thank you!", "I am very pleased.", "I love it.")
NEGATIVE = ("I am angry.", "This is terrible, what a waste!", "I am very sad.", "I hate it.")
NAMES = {2: ("More negative", "More positive"), 3: ("More negative", "In between", "More positive")}
"""Comparatives, because the groups divide the collection's own range of feeling."""


def sentiment(question: Question) -> Space:
    """Without a number there are three groups."""
    x = question.features.get(question.basis)
    scale = _scale(question, x)
    is_wording = np.arange(x.shape[1]) >= (2 if question.basis[0] == "feeling" else 0)
    wording = principal_axes(x * is_wording, int(np.clip(len(x) // 20, 1, 32)))
    axes = np.column_stack([0.3 * scale, wording])
    start = kmeans((x @ scale)[:, None], question.k or 3, question.seed).labels
    labels, sharp = sharpen(x @ axes, start, question, shrink=1)
    axes = np.column_stack([axes @ sharp, scale / 2])
    k = int(labels.max()) + 1
    rank = group_means((x @ scale)[:, None], labels, k)[:, 0].argsort().argsort()
    return Space(
        values=x @ axes,
        basis=question.basis,
        project=lambda rows: rows @ axes,
        labels=rank[labels],
        groups=NAMES.get(k, ()) if not question.pinned else (),
    )


def _scale(question: Question, x: Floats) -> Floats:
    """The direction in `x` from negative to positive, along which it has a variance of one."""
    direction = np.zeros(x.shape[1], np.float32)
    if question.basis[0] == "feeling":
        direction[:2] = 1, -1
    else:
        items, progress = question.features.items, question.features.progress
        positive, negative = (embed_phrases(items, p, progress) for p in (POSITIVE, NEGATIVE))
        direction += positive.mean(axis=0) - negative.mean(axis=0)
    return direction / max(float((x @ direction).std()), TINY)
