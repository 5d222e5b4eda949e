"""What a run gives a script or a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from clustering_core.api.output import check_outside, checked_output
from clustering_core.api.saving import save
from clustering_core.arrays import Floats, Ints
from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.items import Texts
from clustering_core.data.load import Loadable, load
from clustering_core.errors import InputError
from clustering_core.interests.catalogue import ALIASES
from clustering_core.presentation.exports import TABLE_SUFFIXES, result_frame, table_bytes
from clustering_core.progress import SILENT, Progress
from clustering_core.request import Request
from clustering_core.workspace import tasks
from clustering_core.workspace.files import write_whole
from clustering_core.workspace.store import Store

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

REPORT_SUFFIXES = (".html", ".htm")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The clusterings of one collection. `result["color"]` is a `Result` with just that one."""

    collection: Collection
    request: Request
    clusterings: tuple[Clustering, ...]
    run_id: str | None = None
    """The stored run that this was read from."""
    maps: dict[str, dict[str, Floats]] = field(default_factory=dict)
    """The maps made so far, by clustering and projection."""

    def __repr__(self) -> str:
        return f"<Result for {self.collection.name}: {'; '.join(map(str, self.clusterings))}>"

    def _repr_html_(self) -> str:
        from clustering_core.api.notebook import result_html

        return result_html(self.clusterings, self.scores())

    def __len__(self) -> int:
        return len(self.clusterings)

    def __iter__(self) -> Iterator[Result]:
        return (self[position] for position in range(len(self)))

    def __getitem__(self, key: str | int) -> Result:
        """One clustering, by name or by position."""
        if not isinstance(key, str):
            return replace(self, clusterings=(self.clusterings[key],))
        names = [clustering.name for clustering in self.clusterings]
        for name in (key, *(n for n in names if ALIASES.get(n, n) == ALIASES.get(key, key))):
            if name in names:
                return self[names.index(name)]
        raise KeyError(f"There is no grouping {key!r}; the names are {names}.")

    @property
    def clustering(self) -> Clustering:
        """The only clustering, with its space, notes and record."""
        if not self.clusterings:
            raise InputError("This run found no grouping.")
        if len(self) > 1:
            example = self.clusterings[0].name
            raise InputError(f"Choose one of the groupings first, as in result[{example!r}].")
        return self.clusterings[0]

    @property
    def labels(self) -> Ints:
        """(items,) positions in `groups`; -1 for an item that was set aside."""
        return self.clustering.labels

    @property
    def groups(self) -> tuple[str, ...]:
        """The names of the groups."""
        return self.clustering.groups

    def to_frame(self) -> pd.DataFrame:
        """The table that `--out` writes: a row for every input item, used or not."""
        return result_frame(self.collection, self.clusterings)

    def to_file(self, path: str | Path) -> None:
        """Write `to_frame()` in the format that the file's ending names."""
        out = self._output(path, TABLE_SUFFIXES)
        write_whole(out, table_bytes(self.to_frame(), Path(path).suffix))

    def scores(self) -> pd.DataFrame:
        """ACC, NMI, ARI and pair Jaccard of each clustering against each reference label."""
        from clustering_core.workspace.comparison import score_table

        return score_table(self.collection, self.clusterings)

    def map(self, projection: str = "tsne", progress: Progress = SILENT) -> Floats:
        """(items, 2) coordinates, by "tsne" or "umap"."""
        from clustering_core.analysis.projections import project

        if not self.clustering.space.size:
            raise InputError("Items that were put into earlier groups have no map of their own.")
        made = self.maps.setdefault(self.clustering.name, {})
        if projection not in made and self.run_id:
            store = Store()
            tasks.draw_map(store, progress, self.run_id, self.clustering.name, projection)
            made |= store.results.maps(self.run_id, self.clustering.name)
        if projection not in made:
            space = self.clustering.space
            made[projection] = project(space, projection, self.request.seed, progress)
        return made[projection]

    def plot(self, projection: str = "tsne") -> Figure:
        """The map as a Plotly figure, coloured by group."""
        from clustering_core.presentation.figures import scatter_map

        items = self.collection.items
        hover = items.texts if isinstance(items, Texts) else self.collection.ids
        return scatter_map(self.map(projection), self.clustering, hover)

    def confusion(self, reference: str) -> Figure:
        """The confusion matrix against a column, such as a reference label, as a Plotly figure."""
        from clustering_core.analysis.cross_table import Labeling, cross_table
        from clustering_core.presentation.figures import matrix

        classes = Labeling.of_values(reference, self.collection.reference(reference))
        return matrix(cross_table(classes, Labeling.of_clustering(self.clustering)))

    def named(self, progress: Progress = SILENT) -> Result:
        """With automatic names for the groups. Those of pictures need an image-text model."""
        from clustering_core.analysis.names import name_groups

        items = self.collection.items
        if self.run_id is None:
            named = (replace(c, groups=name_groups(items, c, progress)) for c in self.clusterings)
            return replace(self, clusterings=tuple(named))
        store = Store()
        for clustering in self.clusterings:
            tasks.name_groups(store, progress, self.run_id, clustering.name, items)
        stored = (store.results.get(self.run_id, c.name) for c in self.clusterings)
        return replace(self, clusterings=tuple(stored))

    def apply(
        self, data: Collection | Loadable, progress: Progress = SILENT, **options: Any
    ) -> Result:
        """Put new items into these groups. `options` are those of `load`."""
        from clustering_core import pipeline

        new = as_collection(data, like=self.collection, progress=progress, **options)
        placed = pipeline.apply(self.collection, self.clusterings, new, progress)
        return Result(new, self.request, placed)

    def report(self, path: str | Path, title: str = "", progress: Progress = SILENT) -> None:
        """Write one HTML file that opens without a network. It contains the collection's data."""
        from clustering_core.presentation.report import report_html

        out = self._output(path, REPORT_SUFFIXES)
        if not self.clusterings:
            raise InputError("This run found no grouping to report on.")
        try:
            shown = self.named(progress)
        except InputError as error:
            progress.note(f"The groups keep their numbers for names. {error}")
            shown = self
        for one in shown:
            if one.clustering.space.size:
                one.map("tsne", progress)
        progress.stage("Writing the report")
        title = title or self.collection.name
        write_whole(out, report_html(self.collection, shown.clusterings, self.maps, title).encode())

    def save(self, name: str = "") -> str:
        """Store this as a run in the workspace, where the app shows it, and return its id."""
        return save(self.collection, self.request, self.clusterings, name)

    def _output(self, path: str | Path, suffixes: tuple[str, ...]) -> Path:
        out = checked_output(path, suffixes, self.collection.source.location)
        check_outside(out, self.collection)
        return out


def open_run(run: str) -> Result:
    """A stored run, by id or name, with the corrections that were made in the app."""
    store = Store()
    found = store.runs.get(run)
    return stored_result(store, found.id, store.collections.open(found.collection))


def stored_result(store: Store, run_id: str, collection: Collection) -> Result:
    """`open_run` for a caller that has the run's collection at hand."""
    run = store.runs.get(run_id)
    clusterings = tuple(each for each in store.results.all(run_id) if not each.provisional)
    if not clusterings and run.state != "done":
        state = "has not finished" if run.active else f"ended as {run.state}"
        raise InputError(f"The run {run.name!r} has no groups, because it {state}.")
    maps = {each.name: store.results.maps(run_id, each.name) for each in clusterings}
    return Result(collection, run.request, clusterings, run_id, maps)


def as_collection(data: Collection | Loadable, **options: Any) -> Collection:
    """`load`, unless it is loaded already."""
    return data if isinstance(data, Collection) else load(data, **options)
