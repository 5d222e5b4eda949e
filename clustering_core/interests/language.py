"""The language lens. Spelling also varies within a language, which must not make groups."""

from dataclasses import replace

import numpy as np

from clustering_core.data.items import Texts
from clustering_core.encoding.languages import main_language
from clustering_core.interests.invariance import plain
from clustering_core.interests.partition import partition
from clustering_core.interests.question import Question, Space


def language(question: Question) -> Space:
    """Without a number of groups, those that are in the same known language are one."""
    texts, space = question.features.items, plain(question)
    assert isinstance(texts, Texts)
    if question.k:
        return space
    groups, labels = np.unique(partition(space.values, question), return_inverse=True)
    spoken = [
        main_language(texts.take(np.flatnonzero(labels == group)).texts)
        for group in range(len(groups))
    ]
    merged = np.array([spoken.index(name) if name else at for at, name in enumerate(spoken)])
    alone = spoken[0] and not merged.any()
    notes = ("No second language stands out in these texts.",) if alone else ()
    return replace(space, labels=np.unique(merged, return_inverse=True)[1][labels], notes=notes)
