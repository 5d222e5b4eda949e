"""What the user asked for: the one object that the app, the command line and the API all send."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Option = bool | int | float | str
Depth = Literal["quick", "full"]

SINGLE = ""
"""The name of the one clustering of a request without interests."""


class Interest(BaseModel):
    """One requested grouping.

    `kind` is a key of the interest catalogue ("color", "topic", ...) or one of "words",
    "examples", "other", "custom" (composed from `keep` and `change`), "columns", "ignore",
    "terms" (word groups of texts) and "overall" (nothing in particular).
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    kind: str
    k: int | None = None
    words: tuple[str, ...] = ()
    """The groups' words, or the columns or terms that the kind refers to."""
    examples: dict[str, str] = Field(default_factory=dict)
    """Item id to group name. Corrects an interest of any kind."""
    keep: dict[str, float] | None = None
    """Augmentation to strength (0 to 1) that leaves the attribute alone. None: the catalogue's."""
    change: dict[str, float] | None = None
    """Augmentation to strength that breaks the attribute. None: the catalogue's."""

    @property
    def needs_method(self) -> bool:
        """The user's words and examples sort the items themselves."""
        return self.kind not in ("words", "examples")


class Request(BaseModel):
    """Everything that decides a run's result, apart from the collection."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    by: tuple[Interest, ...] = ()
    discover: int = 0
    method: Annotated[str, StringConstraints(to_lower=True)] = "auto"
    k: int | None = None
    """The number of groups of a single clustering, and of each interest that names none."""
    encoder: Annotated[str, StringConstraints(to_lower=True)] | None = None
    """The pretrained network of a single clustering. None leaves it to the method."""
    depth: Depth = "quick"
    options: dict[str, Option] = Field(default_factory=dict)
    """Settings of the method, by name."""
    seed: int = 0
