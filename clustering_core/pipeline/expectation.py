"""The wait and the downloads that a request will cost, known before it starts."""

from collections.abc import Iterable
from typing import NamedTuple

from clustering_core.data.collection import Collection
from clustering_core.data.items import Items, Texts
from clustering_core.encoding import device, hub
from clustering_core.encoding.costs import encoding_seconds, networks_behind
from clustering_core.encoding.features import DEFAULT_BLOCKS
from clustering_core.interests.catalogue import recipes
from clustering_core.interests.lenses import basis_of, discovery_interests
from clustering_core.interests.question import VIEWED_ITEMS
from clustering_core.methods.registry import METHODS
from clustering_core.request import Interest, Request


class Expectation(NamedTuple):
    """Rough seconds of work, and the bytes of each model that must be downloaded first."""

    seconds: float
    downloads: dict[str, int]


def expected(collection: Collection, request: Request) -> Expectation:
    """What is cached already costs nothing."""
    items, method = collection.items, METHODS[request.method]
    interests = [*request.by, *(discovery_interests(items) if request.discover else ())]
    blocks = blocks_needed(items, request)
    fit = method.expected_seconds(
        items.kind, len(items), request.depth, request.options, device.has_gpu()
    )
    seconds = encoding_seconds(items, blocks) + fit * max(len(interests), 1)
    models = {network.model for network in networks_behind(items, blocks)}
    return Expectation(
        seconds + _view_seconds(items, interests),
        {m.name: m.megabytes * 10**6 for m in models if not hub.is_on_disk(m)},
    )


def overall_basis(items: Items, method: str) -> tuple[str, ...]:
    """The feature blocks that a method starts from when there is no interest."""
    return METHODS[method].basis.get(items.kind, DEFAULT_BLOCKS[items.kind])


def blocks_needed(items: Items, request: Request) -> set[str]:
    """Every feature block that the request will ask for."""
    interests = [*request.by, *(discovery_interests(items) if request.discover else ())]
    blocks = {block for interest in interests for block in basis_of(interest, items)}
    return blocks or set(overall_basis(items, request.method))


def _view_seconds(items: Items, interests: Iterable[Interest]) -> float:
    if isinstance(items, Texts):
        return 0
    sample = items.take(range(min(len(items), VIEWED_ITEMS)))
    viewed = (interest for interest in interests if recipes(interest)[0])
    return sum(encoding_seconds(sample, basis_of(interest, items)) for interest in viewed)
