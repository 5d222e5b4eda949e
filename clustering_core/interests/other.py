"""The lens for "something different": the strongest grouping unlike those before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from sklearn.metrics import homogeneity_score

from clustering_core.analysis.axes import discriminants, reduced
from clustering_core.analysis.kmeans import kmeans, nearest_centres
from clustering_core.analysis.separation import separation, silhouette
from clustering_core.arrays import Floats, Ints, group_means, sample_rows, unit_spread
from clustering_core.encoding.features import Features
from clustering_core.interests.effects import without_effects
from clustering_core.interests.lenses import search_bases
from clustering_core.interests.question import Question, Space
from clustering_core.interests.sharpening import sharpen

WIDTH = 48
LOOKS_WEIGHT = 0.3
COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
JUDGED_ITEMS = 3000


@dataclass(frozen=True, eq=False)
class Proposal:
    """A grouping, and the view of the items in which it was found."""

    view: Floats
    labels: Ints
    basis: tuple[str, ...]

    @cached_property
    def separation(self) -> float:
        """See `separation.separation`."""
        rows = sample_rows(len(self.labels), JUDGED_ITEMS)
        return separation(self.view[rows], self.labels[rows])

    def space(self) -> Space:
        """Mostly the directions that part the groups, with a little of the rest for the map."""
        axes = discriminants(self.view, self.labels, int(self.labels.max()) + 1)
        values = np.hstack([self.view @ axes, LOOKS_WEIGHT * self.view[:, :16]])
        return Space(values=values, basis=self.basis, labels=self.labels)


def other(question: Question) -> Space:
    """The cut that is both clearest and newest."""
    earlier = [clustering.labels for clustering in question.earlier]
    return max(rival_cuts(question, earlier), key=lambda cut: merit(cut, earlier)).space()


def rival_cuts(question: Question, earlier: Sequence[Ints]) -> Iterator[Proposal]:
    """Setting the earlier groups aside would damage a grouping that is correlated with them, so a
    cut of the features as they are competes with cuts of what those groups leave unexplained."""
    for basis in search_bases(question.features.items):
        whole = working_view(question.features, basis)
        yield Proposal(whole, _cut(whole, question), basis)
        if earlier:
            rest = working_view(question.features, basis, earlier)
            labels = _cut(rest, question)
            yield Proposal(rest, labels, basis)
            # A grouping found among the leftovers may show its true boundaries in the whole.
            yield Proposal(whole, sharpen(whole, labels, question).labels, basis)


def merit(cut: Proposal, earlier: Sequence[Ints]) -> float:
    """Clear and new."""
    return (cut.separation + 0.1) * novelty(cut.labels, earlier) ** 2


def working_view(features: Features, basis: tuple[str, ...], aside: Sequence[Ints] = ()) -> Floats:
    """The leading directions of what the groupings `aside` leave unexplained, as many as the
    number of items can support."""
    x = reduced(features.get(basis), 3 * WIDTH)
    rest = without_effects(x, aside).round(5) if aside else x
    return unit_spread(reduced(rest, int(np.clip(len(x) // 12, 2, WIDTH))))


def novelty(labels: Ints, earlier: Sequence[Ints]) -> float:
    """From 1 for an unrelated grouping to 0 for one that follows from the earlier ones.

    One that merely subdivides an earlier grouping gets a half.
    """
    if not earlier:
        return 1.0
    rows = sample_rows(len(labels), JUDGED_ITEMS)
    labels, earlier = labels[rows], [one[rows] for one in earlier]
    told = [max(homogeneity_score(labels, e), homogeneity_score(e, labels) / 2) for e in earlier]
    for cells in map(combined, combinations(earlier, 2)):
        if cells.max() < len(labels) / 10:  # Tiny cells would tell any grouping.
            told.append(homogeneity_score(labels, cells))
    return 1 - float(max(told))


def combined(groupings: Sequence[Ints]) -> Ints:
    """One group for each combination that occurs."""
    return np.unique(np.column_stack(groupings), axis=0, return_inverse=True)[1]


def _cut(view: Floats, question: Question) -> Ints:
    """The clearest of several tries on a sample, carried over to all the items."""
    rows = sample_rows(len(view), 1200)
    sample, quiet = view[rows], replace(question, features=Features(question.features.items))
    # Evening out the leading directions lets a cut follow a gap instead of the widest spread.
    evened = sample[:, :8] / np.maximum(sample[:, :8].std(axis=0), 1e-3)
    counts = [question.k] if question.k else [k for k in COUNTS if k <= max(len(rows) // 12, 2)]
    starts = [kmeans(sample, k, question.seed, restarts=4).labels for k in counts]
    starts += [kmeans(evened, k, question.seed, restarts=2).labels for k in counts[:3]]
    tries = (sharpen(sample, start, quiet).labels for start in starts)
    best = max(tries, key=lambda cut: silhouette(sample, cut) * (separation(sample, cut) + 0.1))
    return sharpen(view, carried_over(view, rows, best), question).labels


def carried_over(x: Floats, rows: Ints, labels: Ints) -> Ints:
    """Labels for all of `x` from those of `rows`, by the axes that part their groups."""
    k = int(labels.max()) + 1
    z = x @ discriminants(x[rows], labels, k)
    everyone = nearest_centres(z, group_means(z[rows], labels, k))[0]
    everyone[rows] = labels
    return everyone
