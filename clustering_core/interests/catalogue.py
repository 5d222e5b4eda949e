"""The built-in interests. Pages list them, so nothing heavy is imported here."""

from dataclasses import dataclass, field

from clustering_core.augmentations.registry import Recipe
from clustering_core.encoding.models import COLOUR_BASIS
from clustering_core.request import Interest


@dataclass(frozen=True, kw_only=True)
class Entry:
    """An attribute to group by."""

    title: str
    summary: str
    kind: str
    """The kind of data that has the attribute."""
    basis: tuple[str, ...]
    """The feature blocks that can see it."""
    keep: Recipe = field(default_factory=dict)
    """Augmentations that leave it alone."""
    change: Recipe = field(default_factory=dict)
    """Augmentations that break it."""
    lens: str = "invariance:invariant"
    """ "module:name" of the `Question -> Space` function, within this package."""


CATALOGUE: dict[str, Entry] = {
    "color": Entry(
        title="Colour",
        summary="The colour of the main subject, whatever it is.",
        kind="images",
        basis=COLOUR_BASIS,
        keep={"rotate": 1.0, "flip": 1.0, "crop": 0.3},
        change={"recolor": 1.0},
        lens="color:color",
    ),
    "shape": Entry(
        title="Shape",
        summary="What the subject is, whatever its colour or the way it is turned.",
        kind="images",
        basis=("objects", "parts"),
        keep={"hue": 1.0, "rotate": 0.5, "flip": 1.0},
        change={"shuffle": 1.0, "warp": 1.0},
    ),
    "pose": Entry(
        title="Pose",
        summary="Which way the subject faces or leans, whatever it is.",
        kind="images",
        basis=("objects", "parts", "layout", "edges"),
        keep={"hue": 1.0, "brightness": 0.5, "shift": 0.2},
        change={"rotate": 0.5, "flip": 1.0},
        lens="pose:pose",
    ),
    "texture": Entry(
        title="Texture",
        summary="The fine pattern of the surface: smooth, striped, grainy.",
        kind="images",
        basis=("surface",),
        keep={"hue": 1.0, "brightness": 0.5, "rotate": 1.0, "shift": 0.5},
        change={"blur": 1.0, "noise": 0.5},
    ),
    "lighting": Entry(
        title="Lighting",
        summary="How bright and how warm the light is, and where it comes from.",
        kind="images",
        basis=("light",),
        keep={"warp": 0.5, "shift": 0.3},
        change={"brightness": 1.0, "contrast": 1.0},
        lens="invariance:plain",
    ),
    "background": Entry(
        title="Background",
        summary="What surrounds the subject.",
        kind="images",
        basis=("surround", "backdrop"),
        keep={"subject": 0.7, "flip": 1.0},
        change={"background": 1.0},
        lens="invariance:plain",
    ),
    "topic": Entry(
        title="Topic",
        summary="What the text is about.",
        kind="texts",
        basis=("meaning",),
        keep={"shuffle_words": 0.3, "lowercase": 1.0, "strip_punctuation": 1.0},
        change={"substitute": 0.8},
        lens="topic:topic",
    ),
    "sentiment": Entry(
        title="Sentiment",
        summary="How the writer feels, from negative to positive.",
        kind="texts",
        basis=("feeling", "meaning"),
        keep={"lowercase": 1.0, "drop_words": 0.1},
        change={"substitute": 0.8},
        lens="sentiment:sentiment",
    ),
    "style": Entry(
        title="Writing style",
        summary="How it is written: length, punctuation, capitals, pronouns.",
        kind="texts",
        basis=("style",),
        keep={"drop_words": 0.1},
        change={"lowercase": 1.0, "strip_punctuation": 1.0},
        lens="invariance:plain",
    ),
    "language": Entry(
        title="Language",
        summary="The language that it is written in.",
        kind="texts",
        basis=("spelling",),
        keep={"shuffle_words": 1.0, "drop_words": 0.2},
        change={"substitute": 1.0},
        lens="language:language",
    ),
}

ALIASES = {"colour": "color", "mood": "sentiment"}


def entries_for(kind: str) -> dict[str, Entry]:
    """The interests that suit this kind of data."""
    return {name: entry for name, entry in CATALOGUE.items() if entry.kind == kind}


def recipes(interest: Interest) -> tuple[Recipe, Recipe]:
    """What keeps and what breaks the interest: the user's choice, or else the catalogue's."""
    entry = CATALOGUE.get(interest.kind)
    keep, change = (entry.keep, entry.change) if entry else ({}, {})
    return (
        keep if interest.keep is None else interest.keep,
        change if interest.change is None else interest.change,
    )


def title(interest: Interest) -> str:
    """A heading for the interest's clustering."""
    if interest.kind in CATALOGUE and ALIASES.get(interest.name, interest.name) == interest.kind:
        return CATALOGUE[interest.kind].title
    plain = {"other": "Something different", "": "Groups"}.get(interest.name, interest.name)
    return plain[0].upper() + plain[1:]
