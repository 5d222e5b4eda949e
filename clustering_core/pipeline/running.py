"""Meeting a request, one clustering after another."""

from collections.abc import Iterator
from pathlib import Path

from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.encoding.costs import encoding_seconds
from clustering_core.pipeline.checks import check
from clustering_core.pipeline.expectation import blocks_needed
from clustering_core.pipeline.ordering import Ordered
from clustering_core.progress import SILENT, Progress
from clustering_core.request import Request

FIRST_LOOK_SECONDS = 2
WORTH_A_FIRST_LOOK = 7
GROWTH = 8


def run(
    collection: Collection,
    request: Request,
    progress: Progress = SILENT,
    checkpoint: Path | None = None,
    *,
    provisional: bool = False,
) -> Iterator[Clustering]:
    """Each clustering as soon as it exists.

    With `provisional`, a long wait is bridged by groupings of growing samples, each of which a
    later clustering of the same name replaces.
    """
    from clustering_core.pipeline.grouping import Grouper

    check(collection, request)
    if request.method != "auto" and not all(interest.needs_method for interest in request.by):
        progress.note(f"Words and examples sort the items themselves, without {request.method}.")
    ordered = Ordered.of(collection.items)
    if provisional and request.depth == "quick":
        for size in _sample_sizes(ordered, request):
            sample = ordered.head(size)
            grouper = Grouper(collection, sample, _hasty(request, size), progress)
            yield from map(sample.restore, grouper.clusterings())
    grouper = Grouper(collection, ordered, request, progress, checkpoint)
    yield from map(ordered.restore, grouper.clusterings())


def _sample_sizes(ordered: Ordered, request: Request) -> Iterator[int]:
    seconds = encoding_seconds(ordered.items, blocks_needed(ordered.items, request))
    needs_every_item = request.discover or any(interest.examples for interest in request.by)
    if seconds < WORTH_A_FIRST_LOOK or needs_every_item:
        return
    size = max(int(ordered.count * FIRST_LOOK_SECONDS / seconds), 30)
    while size <= ordered.count / 2:
        yield size
        size *= GROWTH


def _hasty(request: Request, size: int) -> Request:
    """The request without what costs more than the sample's own features."""

    def capped(k: int | None) -> int | None:
        return k and min(k, size // 3)

    by = tuple(
        interest.model_copy(update={"keep": {}, "change": {}, "k": capped(interest.k)})
        for interest in request.by
    )
    method = "auto" if request.by else "kmeans"
    return Request(
        by=by, method=method, encoder=request.encoder, k=capped(request.k), seed=request.seed
    )
