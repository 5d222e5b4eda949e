"""Lenses made of features and augmentations alone."""

import numpy as np

from clustering_core.analysis.axes import contrast_axes, principal_axes
from clustering_core.arrays import Floats, unit_rows
from clustering_core.augmentations.registry import Recipe
from clustering_core.interests.question import Question, Space

WIDTH = 24
SHRINK = 0.1


def plain(question: Question) -> Space:
    """The features as they are, for attributes that they measure directly."""
    x = question.features.get(question.basis)
    axes = principal_axes(x, WIDTH)
    return Space(values=x @ axes, basis=question.basis, project=lambda rows: rows @ axes)


def invariant(question: Question) -> Space:
    """The directions in which items differ most and their "keep" copies differ least."""
    if not any(question.keep.values()):
        return plain(question)
    x = question.features.get(question.basis)
    axes = principal_axes(x, _supported_width(question))
    kept = movement(question, question.keep)
    return _on_axes(question, axes @ contrast_axes(x @ axes, kept @ axes, WIDTH, SHRINK))


def composed(question: Question) -> Space:
    """Like `invariant`, among the directions in which the "break" copies move most."""
    if not any(question.change.values()):
        return invariant(question)
    x = question.features.get(question.basis)
    axes = principal_axes(x, _supported_width(question) // 2)
    x, broken = x @ axes, movement(question, question.change) @ axes
    noise = x
    if any(question.keep.values()):
        noise = np.vstack([movement(question, question.keep) @ axes, x[question.viewed_rows] / 2])
    noticed = contrast_axes(broken, noise, 8, SHRINK)
    return _on_axes(question, axes @ (noticed * np.std(broken @ noticed, axis=0)))


def movement(question: Question, recipe: Recipe, most: int | None = None) -> Floats:
    """How the features of a sample of the items move under the recipe."""
    features, basis, rows = question.features, question.basis, question.viewed_rows[:most]
    return features.view(basis, recipe, rows) - features.get(basis)[rows]


def _supported_width(question: Question) -> int:
    """With as many directions as copies, some would look unmoved by chance."""
    return max(len(question.viewed_rows) // 2, 2)


def _on_axes(question: Question, axes: Floats) -> Space:
    def project(rows: Floats) -> Floats:
        return unit_rows(rows @ axes)

    values = project(question.features.get(question.basis))
    return Space(values=values, basis=question.basis, project=project)
