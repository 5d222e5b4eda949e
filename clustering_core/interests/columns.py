"""Lenses for tables: some of the columns, or all of them without the effect of some."""

import numpy as np
from numpy.typing import NDArray

from clustering_core.analysis.axes import reduced
from clustering_core.arrays import Floats
from clustering_core.data.items import Table
from clustering_core.data.wording import listing
from clustering_core.encoding.tabular import encode_table
from clustering_core.interests.question import Question, Space

WIDTH = 64


def chosen(question: Question) -> Space:
    """Only the named columns count."""
    x, named = _matrix(question)
    return Space(values=reduced(x[:, named], WIDTH), basis=question.basis)


def ignoring(question: Question) -> Space:
    """What is left of the other columns once the named ones have explained what they can."""
    x, named = _matrix(question)
    causes, effects = x[:, named].astype(np.float64), x[:, ~named]
    # Squares and cubes let a number have a curved effect; of a category they add nothing.
    design = np.hstack([np.ones((len(x), 1)), causes, causes**2, causes**3])
    rest = effects - design @ np.linalg.lstsq(design, effects, rcond=1e-6)[0]
    explained = 1 - float((rest**2).sum()) / max(float((effects**2).sum()), 1e-12)
    note = f"Set aside the effect of {listing(question.words)}: {explained:.0%} of the variation."
    # Each column gets back the weight that it would have had without the effect.
    left = rest.std(axis=0)
    values = reduced(
        (rest * (left > 1e-4) * effects.std(axis=0) / left.clip(1e-4)).astype(np.float32), WIDTH
    )
    return Space(values=values, basis=question.basis, notes=(note,))


def _matrix(question: Question) -> tuple[Floats, NDArray[np.bool_]]:
    table = question.features.items
    assert isinstance(table, Table)
    x, sources = encode_table(table.frame)
    return x, np.isin(sources, question.words)
