"""Groups that follow a few examples."""

from collections.abc import Iterable

import numpy as np

from clustering_core.analysis.kmeans import kmeans, nearest_centres
from clustering_core.arrays import Ints, group_means
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.interests.linear import reduced
from clustering_core.interests.question import Question, Space


def from_examples(question: Question) -> Space:
    """Each item joins the group whose examples it is nearest to."""
    groups = tuple(dict.fromkeys(question.pinned.values()))
    rows = np.array(list(question.pinned))
    wanted = np.array([groups.index(name) for name in question.pinned.values()])
    x = reduced(question.features.get(question.basis), 32)
    labels = nearest_centres(x, group_means(x[rows], wanted, len(groups)))[0]
    return Space(values=x, basis=question.basis, labels=labels, groups=groups)


def worth_asking(clustering: Clustering, exclude: Iterable[int] = (), count: int = 8) -> Ints:
    """The rows whose answer would help most: doubtful, and each typical of other doubtful ones."""
    open_rows = np.setdiff1d(np.flatnonzero(clustering.labels != ASIDE), list(exclude))
    doubtful = open_rows[np.argsort(clustering.confidence[open_rows], kind="stable")][: 8 * count]
    if len(doubtful) <= count:
        return doubtful
    points = clustering.space[doubtful]
    chosen = nearest_centres(kmeans(points, count, restarts=1).centres, points)[0]
    return doubtful[np.unique(chosen)]
