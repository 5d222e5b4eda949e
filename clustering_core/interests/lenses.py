"""Which lens and which features answer each kind of interest."""

from collections.abc import Callable
from pkgutil import resolve_name

from clustering_core.data.items import Items, Texts
from clustering_core.encoding.features import DEFAULT_BLOCKS
from clustering_core.encoding.languages import needs_multilingual
from clustering_core.interests.catalogue import CATALOGUE
from clustering_core.interests.question import Question, Space
from clustering_core.request import Interest

_LENSES = {
    "words": "words:words",
    "examples": "examples:from_examples",
    "other": "other:other",
    "custom": "invariance:composed",
    "columns": "columns:chosen",
    "ignore": "columns:ignoring",
    "terms": "mentions:word_group",
}
_PICTURE_BLOCKS = {
    "words": ("captions",),
    "examples": ("objects", "parts", "layout", "edges", "captions", "glance", "colors"),
    "other": ("objects", "parts"),
    "custom": ("objects", "parts", "layout", "colors"),
}
_TEXT_BLOCKS = {
    "words": ("meaning", "opening", "usage"),
    "examples": ("meaning", "usage", "style"),
    "custom": ("meaning", "style"),
    "terms": ("usage", "meaning"),
}


def basis_of(interest: Interest, items: Items) -> tuple[str, ...]:
    """The feature blocks that the interest looks at."""
    if interest.kind in CATALOGUE:
        basis = CATALOGUE[interest.kind].basis
        if isinstance(items, Texts) and needs_multilingual(items.texts):
            return tuple(block for block in basis if block != "feeling")  # It reads English only.
        return basis
    blocks = {"images": _PICTURE_BLOCKS, "texts": _TEXT_BLOCKS}.get(items.kind, {})
    return blocks.get(interest.kind, DEFAULT_BLOCKS[items.kind])


def look(kind: str, question: Question) -> Space:
    """The space of an interest of that kind."""
    path = CATALOGUE[kind].lens if kind in CATALOGUE else _LENSES[kind]
    lens: Callable[[Question], Space] = resolve_name(f"{__package__}.{path}")
    if kind not in CATALOGUE:
        return lens(question)
    asked = kind, question.keep, question.change, question.k, question.seed, bool(question.pinned)
    return question.features.derived(repr(asked), lambda: lens(question))


def built_in(kind: str, question: Question) -> Space:
    """A built-in interest's space for the same items, with its defaults."""
    entry, features = CATALOGUE[kind], question.features
    basis = basis_of(Interest(name=kind, kind=kind), features.items)
    asked = Question(
        features=features,
        basis=basis,
        keep=entry.keep,
        change=entry.change,
        name=kind,
        seed=question.seed,
    )
    return look(kind, asked)


def discovery_interests(items: Items) -> tuple[Interest, ...]:
    """The built-in interests that Discover tries beside its own search."""
    kinds = {"images": ("shape", "color", "pose"), "texts": ("topic", "language")}
    return tuple(Interest(name=kind, kind=kind) for kind in kinds.get(items.kind, ()))


def search_bases(items: Items) -> tuple[tuple[str, ...], ...]:
    """The sets of feature blocks in which a grouping that nobody has named is looked for."""
    bases = {
        "images": (("objects", "parts"), ("colors",), ("pixels",)),
        "texts": (("meaning",), ("usage",)),
    }
    return bases.get(items.kind, (DEFAULT_BLOCKS[items.kind],))
