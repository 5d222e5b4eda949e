"""From each interest to its space, its groups, and a word on whether they followed it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from clustering_core.analysis.confidence import confidence
from clustering_core.analysis.kmeans import distinct
from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.items import Vectors
from clustering_core.data.wording import counted
from clustering_core.encoding.features import Features
from clustering_core.interests import catalogue
from clustering_core.interests.correction import corrected
from clustering_core.interests.discover import discover
from clustering_core.interests.followed import followed
from clustering_core.interests.lenses import basis_of, look
from clustering_core.interests.partition import numbered_groups, partition
from clustering_core.interests.question import Question, Space
from clustering_core.methods.registry import fit_method
from clustering_core.methods.task import Record
from clustering_core.pipeline.expectation import overall_basis
from clustering_core.pipeline.ordering import Ordered
from clustering_core.progress import Progress
from clustering_core.request import SINGLE, Interest, Request

_OVERALL = Interest(name=SINGLE, kind="overall")


class Grouper:
    """Meets one request on items in the order of `ordered`."""

    def __init__(
        self,
        collection: Collection,
        ordered: Ordered,
        request: Request,
        progress: Progress,
        checkpoint: Path | None = None,
    ) -> None:
        self.collection = collection
        self.ordered = ordered
        self.request = request
        self.checkpoint = checkpoint
        self.features = Features.resumed(ordered.items, progress)
        self.made: list[Clustering] = []

    def clusterings(self) -> Iterator[Clustering]:
        """The interests in their order, then the discovered groupings."""
        request = self.request
        for interest in request.by or ([] if request.discover else [_OVERALL]):
            question = self._question(interest)
            space, record = self._answer(interest, question)
            yield self._finish(catalogue.title(interest), question, space, record)
        if request.discover:
            asked = replace(self._question(_OVERALL), k=None)
            for number, (title, space) in enumerate(discover(asked, request.discover), start=1):
                question = replace(asked, name=str(number), earlier=tuple(self.made))
                yield self._finish(title, question, space, {})

    def _question(self, interest: Interest) -> Question:
        keep, change = catalogue.recipes(interest)
        items, basis = self.features.items, basis_of(interest, self.features.items)
        return Question(
            features=self.features,
            basis=overall_basis(items, self.request) if interest.kind == "overall" else basis,
            keep=keep,
            change=change,
            words=interest.words,
            name=interest.name,
            k=interest.k or self.request.k,
            seed=self.request.seed,
            pinned=self._pinned(interest.examples),
            earlier=tuple(self.made),
        )

    def _pinned(self, examples: dict[str, str]) -> dict[int, str]:
        """The examples by row, with their groups in the order in which the user named them."""
        ids = (self.collection.ids[row] for row in self.ordered.rows) if examples else ()
        pinned = [(at, examples[item]) for at, item in enumerate(ids) if item in examples]
        groups = list(dict.fromkeys(examples.values()))
        return dict(sorted(pinned, key=lambda one: groups.index(one[1])))

    def _answer(self, interest: Interest, question: Question) -> tuple[Space, Record]:
        """`auto` looks through the interest's lens. Other methods learn from its augmentations or,
        where it has none, group the lens's space. The user's words and examples need no method."""
        auto = self.request.method == "auto"
        if interest.kind == "overall" or (not auto and (question.keep or question.change)):
            return self._fit(question)
        space = look(interest.kind, question)
        if space.groups or (auto and space.labels is not None):
            return space, {}
        if auto:
            return replace(space, labels=partition(space.values, question)), {}
        within = Features(Vectors(space.values), self.features.progress)
        fitted, record = self._fit(replace(question, features=within, basis=within.default))
        return replace(fitted, basis=space.basis, notes=space.notes + fitted.notes), record

    def _fit(self, question: Question) -> tuple[Space, Record]:
        request = self.request
        fit = fit_method(
            request.method,
            replace(
                question.task(),
                checkpoint=self.checkpoint,
                depth=request.depth,
                options=request.options,
            ),
        )
        return Space.of(fit), fit.record

    def _finish(self, title: str, question: Question, space: Space, record: Record) -> Clustering:
        first = self.ordered.first
        if (first != np.arange(len(first))).any():
            space = replace(space, values=space.values[first], labels=space.cut[first])
        if question.pinned:
            space = corrected(space, question)
        labels, groups, notes = space.cut, space.groups, space.notes
        if not groups:
            labels, groups = numbered_groups(labels)
            if len(groups) < (question.k or 0) and len(distinct(space.values).rows) == len(groups):
                notes += (f"The items differ enough for only {counted(len(groups), 'group')}.",)
        values = np.asarray(space.values, np.float32)
        sure = confidence(values, labels)
        sure[list(question.pinned)] = 1
        clustering = Clustering(
            name=question.name,
            title=title,
            labels=labels,
            groups=groups,
            named=bool(space.groups),
            confidence=sure,
            space=values,
            basis=space.basis,
            record=record,
        )
        self.made.append(replace(clustering, notes=notes + followed(clustering, space, question)))
        return self.made[-1]
