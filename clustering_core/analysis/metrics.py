"""Agreement between two labelings of the same items."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import (
    adjusted_rand_score,
    normalized_mutual_info_score,
    pair_confusion_matrix,
)
from sklearn.metrics.cluster import contingency_matrix


class Scores(NamedTuple):
    """Each is 1 where the labelings are the same partition."""

    acc: float
    nmi: float
    ari: float
    jaccard: float


def nmi(first: ArrayLike, second: ArrayLike) -> float:
    """Mutual information over the arithmetic mean of the entropies."""
    return float(normalized_mutual_info_score(first, second))


def accuracy(reference: ArrayLike, labels: ArrayLike) -> float:
    """The share of items that agree under the best one-to-one matching of groups to classes."""
    table = contingency_matrix(reference, labels)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def pair_jaccard(first: ArrayLike, second: ArrayLike) -> float:
    """Pairs that are together in both labelings, over pairs that are together in either."""
    pairs = pair_confusion_matrix(first, second)
    either = pairs.sum() - pairs[0, 0]
    return float(pairs[1, 1] / either) if either else 1.0


def scores(reference: ArrayLike, labels: ArrayLike) -> Scores:
    """All four measures. Labels may be of any one type."""
    first, second = (np.unique(np.asarray(x), return_inverse=True)[1] for x in (reference, labels))
    return Scores(
        acc=accuracy(first, second),
        nmi=nmi(first, second),
        ari=float(adjusted_rand_score(first, second)),
        jaccard=pair_jaccard(first, second),
    )
