"""The wait and the downloads that a request will cost, known before it starts."""

from collections.abc import Iterable
from typing import NamedTuple

from clustering_core.data.collection import Collection
from clustering_core.data.items import Images, Items
from clustering_core.encoding import device, hub
from clustering_core.encoding.costs import encoding_seconds, networks_behind, preparing_seconds
from clustering_core.encoding.features import DEFAULT_BLOCKS
from clustering_core.interests.lenses import basis_of, discovery_interests
from clustering_core.interests.question import VIEWED_ITEMS
from clustering_core.methods.glyphs import natural_side
from clustering_core.methods.registry import METHODS
from clustering_core.request import Interest, Request


class Expectation(NamedTuple):
    """Rough seconds of work, and the bytes of each model that it may have to download."""

    seconds: float
    downloads: dict[str, int]


def expected(collection: Collection, request: Request) -> Expectation:
    """What is cached already costs nothing, and words and examples use no method."""
    items = collection.items
    interests = _interests(items, request)
    if interests and not any(interest.needs_method for interest in interests):
        request = request.model_copy(update={"method": "auto", "depth": "quick", "options": {}})
    method = METHODS[request.method]
    from_pixels = isinstance(items, Images) and request.depth == "full"
    side = natural_side(items, 224) if isinstance(items, Images) and from_pixels else None
    blocks = set() if from_pixels else blocks_needed(items, request)
    fit = method.expected_seconds(
        items.kind, len(items), request.depth, request.options, device.has_gpu(), side
    )
    seconds = encoding_seconds(items, blocks) + fit * max(len(interests), 1)
    seconds += preparing_seconds(items, blocks)
    is_open = request.method == "auto" and not (interests or request.encoder)
    if is_open and isinstance(items, Images):
        from clustering_core.methods.auto.pictures import LARGER, may_need_larger

        blocks |= set(LARGER.basis if may_need_larger(items) else ())
    models = {network.model for network in networks_behind(items, blocks)}
    models.update(method.models(items.kind, request.depth))
    return Expectation(
        seconds + _view_seconds(items, interests),
        {m.name: m.megabytes * 10**6 for m in models if not hub.is_on_disk(m)},
    )


def overall_basis(items: Items, request: Request) -> tuple[str, ...]:
    """The feature blocks that a method starts from when there is no interest."""
    if request.encoder:
        return (request.encoder,)
    return METHODS[request.method].starting_basis(items, DEFAULT_BLOCKS[items.kind])


def blocks_needed(items: Items, request: Request) -> set[str]:
    """Every feature block that the request will ask for."""
    interests = _interests(items, request)
    blocks = {block for interest in interests for block in basis_of(interest, items)}
    return blocks or set(overall_basis(items, request))


def _interests(items: Items, request: Request) -> list[Interest]:
    return [*request.by, *(discovery_interests(items) if request.discover else ())]


def _view_seconds(items: Items, interests: Iterable[Interest]) -> float:
    """Interests whose features come from DINOv2 learn from altered copies of a sample."""
    if not isinstance(items, Images):
        return 0
    sample = items.take(range(min(len(items), VIEWED_ITEMS)))
    learners = sum("objects" in basis_of(interest, items) for interest in interests)
    return learners * encoding_seconds(sample, ["objects"])
