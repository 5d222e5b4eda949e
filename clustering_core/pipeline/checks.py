"""Refusing an impossible request before any work starts."""

from collections import Counter

from clustering_core.augmentations.registry import steps
from clustering_core.data.collection import Collection
from clustering_core.data.items import Table
from clustering_core.data.wording import counted, listing
from clustering_core.encoding.models import ENCODERS
from clustering_core.errors import InputError
from clustering_core.interests.catalogue import CATALOGUE, entries_for, recipes, title
from clustering_core.methods.registry import check_method
from clustering_core.request import Interest, Request

MOST_GROUPS = 1000
MOST_DISCOVERED = 8
LARGEST_SEED = 2**31 - 1

_NOUNS = {"images": "pictures", "texts": "texts", "table": "a table", "vectors": "vectors"}
_ANY = tuple(_NOUNS)
_SUITS = {
    **{name: (entry.kind,) for name, entry in CATALOGUE.items()},
    "words": ("images", "texts"),
    "custom": ("images", "texts"),
    "terms": ("texts",),
    "columns": ("table",),
    "ignore": ("table",),
    "examples": _ANY,
    "other": _ANY,
    "overall": _ANY,
}


def check(collection: Collection, request: Request) -> None:
    """Raise an `InputError` that names the cause if the request cannot be met."""
    check_method(request.method, collection.kind, request.depth, request.options)
    _check_encoder(request, collection.kind)
    check_count(request.k, len(collection))
    if not 0 <= request.seed <= LARGEST_SEED:
        raise InputError(f"The seed must be between 0 and {LARGEST_SEED}, not {request.seed}.")
    if not 0 <= request.discover <= MOST_DISCOVERED:
        raise InputError(
            f"Discover finds 1 to {MOST_DISCOVERED} groupings, not {request.discover}."
        )
    names = [interest.name for interest in request.by]
    names += [str(number + 1) for number in range(request.discover)]
    if twice := _repeated(names):
        raise InputError(f"Two groupings are called {twice}: give one of them another name.")
    for interest in request.by:
        _check_suits(interest, collection.kind)
        check_count(interest.k, len(collection))
        _check_words(interest, collection)
        _check_recipes(interest, collection.kind)
        _check_examples(interest, collection)


def check_count(k: int | None, items: int) -> None:
    """Refuse a number of groups that this many items cannot have."""
    if k is not None and not 1 <= k <= MOST_GROUPS:
        raise InputError(f"The number of groups must be between 1 and {MOST_GROUPS:,}, not {k}.")
    if k is not None and k > items:
        raise InputError(f"{k} groups are more than the {counted(items, 'item')} to put in them.")


def _check_encoder(request: Request, kind: str) -> None:
    if not request.encoder:
        return
    known = ENCODERS.get(kind, {})
    if request.encoder not in known:
        offer = f"choose from {', '.join(known)}" if known else "numbers need none"
        raise InputError(f'There is no encoder "{request.encoder}" for {_NOUNS[kind]}; {offer}.')
    if request.by or request.discover or request.depth == "full":
        raise InputError(
            "Interests, examples, Discover and full depth use encoders of their own; "
            "leave the encoder out."
        )


def _check_suits(interest: Interest, kind: str) -> None:
    if interest.kind not in _SUITS:
        raise InputError(f'There is no kind of interest "{interest.kind}".')
    if kind not in _SUITS[interest.kind]:
        needs = " or ".join(_NOUNS[one] for one in _SUITS[interest.kind])
        offer = [*entries_for(kind), *(["columns", "ignore"] if kind == "table" else []), "other"]
        raise InputError(
            f"Grouping by {interest.kind} needs {needs}, but this is {_NOUNS[kind]}: "
            f"use {', '.join(offer)} or examples."
        )


def _check_words(interest: Interest, collection: Collection) -> None:
    name, words = title(interest), interest.words
    if twice := _repeated([word.casefold() for word in words]):
        raise InputError(f'"{name}" lists {twice} more than once.')
    if interest.kind == "words" and len(words) < 2:
        raise InputError(
            f'"{name}" needs at least two words to tell apart, such as "glasses, no glasses".'
        )
    if interest.kind in ("terms", "columns", "ignore") and not words:
        what = "word" if interest.kind == "terms" else "column"
        raise InputError(f'"{name}" needs at least one {what}, as in {interest.kind}:a,b.')
    if interest.kind in ("columns", "ignore") and isinstance(collection.items, Table):
        _check_columns(interest, collection, list(collection.items.frame.columns))


def _check_columns(interest: Interest, collection: Collection, usable: list[str]) -> None:
    for column in interest.words:
        if column in collection.label_columns:
            raise InputError(f'"{column}" is a reference label, which never steers a grouping.')
        if column not in usable:
            raise InputError(f'There is no column "{column}" to use; there are {listing(usable)}.')
    if interest.kind == "ignore" and len(interest.words) == len(usable):
        raise InputError("Ignoring every column leaves nothing to group by.")


def _check_recipes(interest: Interest, kind: str) -> None:
    active = [steps(recipe, kind) for recipe in recipes(interest)]
    if interest.kind == "custom" and not any(active):
        raise InputError(f'"{title(interest)}" needs at least one change to ignore or to notice.')


def _check_examples(interest: Interest, collection: Collection) -> None:
    name, given = title(interest), interest.examples
    if not given and interest.kind != "examples":
        return
    if unknown := [item for item in given if item not in collection.rows.index]:
        raise InputError(
            f"The examples name {listing(unknown, 3)}, which {collection.name} does not have; "
            f'its ids look like "{collection.ids[0]}".'
        )
    if left_out := [item for item in given if item in collection.notes]:
        raise InputError(
            f'The example "{left_out[0]}" was left out: {collection.notes[left_out[0]]}'
        )
    groups = len(set(given.values()))
    if interest.kind == "examples" and groups < 2:
        raise InputError(f'The examples of "{name}" need at least two different groups.')
    if interest.k is not None and groups > interest.k:
        raise InputError(f'The examples of "{name}" name {groups} groups, not {interest.k}.')


def _repeated(names: list[str]) -> str:
    return listing(name for name, count in Counter(names).items() if count > 1)
