"""Lenses made of features and augmentations alone."""

from clustering_core.arrays import Floats, unit_rows
from clustering_core.interests.linear import contrast_axes, principal_axes
from clustering_core.interests.question import Question, Space


def plain(question: Question) -> Space:
    """The features as they are, for attributes that they measure directly."""
    x = question.features.get(question.basis)
    axes = principal_axes(x, 32)
    return Space(values=x @ axes, basis=question.basis, project=lambda rows: rows @ axes)


def invariant(question: Question) -> Space:
    """The directions in which items differ most and their "keep" copies differ least."""
    if not any(question.keep.values()):
        return plain(question)
    features, basis, rows = question.features, question.basis, question.viewed_rows
    x = features.get(basis)
    moved = features.view(basis, question.keep, rows) - x[rows]
    axes = principal_axes(x, 128)
    axes = axes @ contrast_axes(x @ axes, moved @ axes, 16, 0.5)

    def project(rows: Floats) -> Floats:
        return unit_rows(rows @ axes)

    return Space(values=project(x), basis=basis, project=project)
