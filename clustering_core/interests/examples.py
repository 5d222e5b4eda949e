"""Groups that follow a few examples.

A handful of examples cannot train a network, but they can choose among ways of looking. Each of
several spaces proposes a grouping, and its vote counts by how many examples it gets right unseen.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import softmax

from clustering_core.analysis.kmeans import kmeans, nearest_centres
from clustering_core.arrays import Floats, Ints, unit_spread
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.data.items import Images
from clustering_core.interests.learners import LEARNERS, Examples, Outlook
from clustering_core.interests.lenses import built_in
from clustering_core.interests.other import working_view
from clustering_core.interests.partition import best_cut
from clustering_core.interests.pose import lookalikes
from clustering_core.interests.question import Question, Space

EVIDENCE = 1.5
"""The logarithm of how much more a learner counts for each further example that it gets right."""
LOOKS_WEIGHT = 0.5


def from_examples(question: Question) -> Space:
    """One group for each name among the examples."""
    groups = tuple(dict.fromkeys(question.pinned.values()))
    wanted = np.array([groups.index(name) for name in question.pinned.values()])
    examples = Examples(np.array(list(question.pinned)), wanted, len(groups))
    outlooks = question.features.derived(
        ("outlooks", question.seed), lambda: [Outlook.of(x) for x in _spaces(question)]
    )
    question.features.progress.stage("Following the examples")
    tries = [(one, learn(one, examples)) for one in outlooks for learn in LEARNERS]
    right = np.array([shares[examples.rows, wanted].sum() for _, shares in tries])
    weights = softmax(EVIDENCE * right)
    votes = np.tensordot(weights, [shares for _, shares in tries], axes=1)
    votes[examples.rows] = np.eye(examples.k)[wanted]
    looks = tries[int(right.argmax())][0].values[:, :32]
    values = np.hstack([unit_spread(votes), LOOKS_WEIGHT * looks])
    return Space(values=values, basis=question.basis, labels=votes.argmax(axis=1), groups=groups)


def _spaces(question: Question) -> Iterator[Floats]:
    """The features, what their strongest groupings leave, and for pictures the built-in lenses."""
    features = question.features
    if isinstance(features.items, Images):
        lenses = {kind: built_in(kind, question) for kind in ("shape", "color", "pose")}
        yield from (space.values for space in lenses.values())
        captions = working_view(features, ("captions",))
        yield captions
        yield np.hstack([unit_spread(lenses["shape"].values), captions])
        yield working_view(features, ("pixels",))
        looks, poses = lookalikes(lenses["shape"].values, question.seed), lenses["pose"].cut
        yield working_view(features, ("objects", "parts"), [looks])
        yield working_view(features, ("objects", "parts"), [looks, poses])
        return
    for block in question.basis:
        view = working_view(features, (block,))
        yield features.get([block]) if block == "columns" else view
        yield working_view(features, (block,), [best_cut(view, 12, question.seed)])


def worth_asking(clustering: Clustering, exclude: Iterable[int] = (), count: int = 8) -> Ints:
    """The rows whose answer would help most: doubtful, and each typical of other doubtful ones."""
    open_rows = np.setdiff1d(np.flatnonzero(clustering.labels != ASIDE), list(exclude))
    doubtful = open_rows[np.argsort(clustering.confidence[open_rows], kind="stable")][: 8 * count]
    if len(doubtful) <= count:
        return doubtful
    points = clustering.space[doubtful]
    chosen = nearest_centres(kmeans(points, count, restarts=1).centres, points)[0]
    return doubtful[np.unique(chosen)]
