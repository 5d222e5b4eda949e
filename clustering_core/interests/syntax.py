"""Interests as they are typed, such as `color:4` or `suit=clubs,hearts`, and whole requests."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from clustering_core.errors import InputError
from clustering_core.interests.catalogue import ALIASES, CATALOGUE
from clustering_core.interests.example_table import example_columns
from clustering_core.request import SINGLE, Interest, Request

if TYPE_CHECKING:
    import pandas as pd

LISTING_KINDS = ("columns", "ignore", "terms")
"""Kinds that are followed by a list of columns or terms."""
BARE_KINDS = (*CATALOGUE, "custom", "other", "overall")

_COUNT = re.compile(r"(.*?)\s*:\s*([-+]?[0-9]{1,9})", re.DOTALL)
_RECIPE = re.compile(r"\s+(keep|break):(\S*)")


def parse_interest(text: str) -> Interest:
    """Read `[NAME=]KIND[:K]`, `[NAME=]KIND:A,B[:K]` or `NAME=WORD,WORD`.

    A kind with augmentations may be followed by ` keep:hue@0.5,flip break:warp`.
    """
    name, equals, rest = (part.strip() for part in text.partition("="))
    if not equals:
        name, rest = "", name
    elif not name:
        raise InputError(f'"{text}" needs a name before "=", as in suit=clubs,hearts.')
    head = re.split(r":|\s+(?=keep:|break:)", rest, maxsplit=1)[0].strip().lower()
    kind = ALIASES.get(head, head)
    if kind in LISTING_KINDS:
        listed, k = _without_count(rest)
        words = split_words(listed.partition(":")[2])
        return Interest(name=name or kind, kind=kind, k=k, words=words)
    if kind in BARE_KINDS:
        found = {role: _recipe(steps) for role, steps in _RECIPE.findall(rest)}
        bare, k = _without_count(_RECIPE.sub("", rest))
        if bare.lower() != head:
            raise InputError(f'"{text}" needs a whole number after the colon, as in {head}:4.')
        keep, change = found.get("keep"), found.get("break")
        return Interest(name=name or head, kind=kind, k=k, keep=keep, change=change)
    if not equals:
        raise InputError(
            f'There is no interest "{text}": use one of {", ".join(CATALOGUE)}, other, '
            "or your own words, as in suit=clubs,hearts."
        )
    return Interest(name=name, kind="words", words=_own_words(rest))


def format_interest(interest: Interest) -> str:
    """The text that `parse_interest` reads back. Examples are not part of it."""
    if interest.kind == "words":
        return f"{interest.name}={_joined(interest.words)}"
    own_name = ALIASES.get(interest.name, interest.name) == interest.kind
    text = interest.name if own_name else f"{interest.name}={interest.kind}"
    if interest.kind in LISTING_KINDS:
        text += f":{_joined(interest.words)}"
    if interest.k is not None:
        text += f":{interest.k}"
    for role, recipe in (("keep", interest.keep), ("break", interest.change)):
        if recipe is not None:
            text += f" {role}:" + ",".join(f"{name}@{x}" for name, x in recipe.items())
    return text


def split_words(text: str) -> tuple[str, ...]:
    """The entries of a list with commas. Double quotes protect a comma or a colon."""
    line = re.sub(r"[\r\n]+", ",", text if '"' in text else re.sub("[，、]", ",", text))
    cells = next(csv.reader([line], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells if cell.strip())


def make_request(
    by: str | Interest | Iterable[str | Interest] | None = (),
    examples: "pd.DataFrame | Mapping[str, Mapping[str, str]] | None" = None,
    **fields: Any,
) -> Request:
    """A request from typed interests and `Request`'s other fields.

    `examples` is a table with an `id` column and one column per clustering, or the same as
    {clustering: {id: group}}. A column corrects the interest of its name, or else is a new one.
    """
    interests: dict[str, Interest] = {}
    for one in [by] if isinstance(by, str | Interest) else () if by is None else by:
        interest = one if isinstance(one, Interest) else parse_interest(str(one))
        if interest.kind == "other" and interest.name in interests:
            again = sum(earlier.kind == "other" for earlier in interests.values()) + 1
            interest = interest.model_copy(update={"name": f"{interest.name}{again}"})
        if interest.name in interests:
            raise InputError(
                f'Two groupings are called "{interest.name}": name one, as in second=color:5.'
            )
        interests[interest.name] = interest
    for column, given in example_columns(examples).items():
        name = SINGLE if column == "cluster" else column.removeprefix("cluster_")
        same = (n for n in interests if _plain(n) == _plain(name))
        interest = interests.get(next(same, name)) or Interest(name=name, kind="examples")
        interests[interest.name] = interest.model_copy(update={"examples": given})
    try:
        return Request(by=_examples_before_other(list(interests.values())), **fields)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        if name not in Request.model_fields:
            known = ", ".join(Request.model_fields)
            raise InputError(
                f"There is no setting {name}: use {known}, and give reading options to load."
            ) from None
        raise InputError(f"The value of {name} is wrong: {problem['msg']}.") from None


def _examples_before_other(interests: list[Interest]) -> tuple[Interest, ...]:
    """A table of examples has no place among the typed interests, yet `other` must avoid them."""
    first = next((at for at, one in enumerate(interests) if one.kind == "other"), len(interests))
    return (*interests[:first], *sorted(interests[first:], key=lambda one: one.kind != "examples"))


def _plain(name: str) -> str:
    return ALIASES.get(name.lower(), name.lower())


def _own_words(text: str) -> tuple[str, ...]:
    """A number may follow, as after any interest, unless the words have colons (4:3,16:9)."""
    listed, k = _without_count(text)
    if k is None or ":" in listed:
        return split_words(text)
    words = split_words(listed)
    if k != len(words):
        raise InputError(f'Each word is one group, so leave ":{k}" out of "{text}".')
    return words


def _without_count(text: str) -> tuple[str, int | None]:
    counted = _COUNT.fullmatch(text)
    return (counted[1], int(counted[2])) if counted else (text, None)


def _recipe(text: str) -> dict[str, float]:
    steps = (step.partition("@") for step in text.split(",") if step)
    try:
        return {name: float(strength or 1) for name, _, strength in steps}
    except ValueError:
        raise InputError(f'"{text}" needs a number after each "@", as in hue@0.5.') from None


def _joined(words: tuple[str, ...]) -> str:
    line = io.StringIO()
    risky = any(re.search(r"[:，、]|^[0-9]+$", word) for word in words)
    csv.writer(line, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerow(words)
    return line.getvalue().removesuffix("\r\n")
