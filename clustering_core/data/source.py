"""Where a collection comes from and how to read it: all that is needed to load it again."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

NO_TEXT = "none"
"""As `text_column`: there is no text column, so group the rows as a table."""

IN_MEMORY = ""
"""The location of a collection that was made from a Python object."""

Names = Annotated[tuple[str, ...], BeforeValidator(lambda x: (x,) if isinstance(x, str) else x)]
"""Names of columns; a single one needs no list."""
Delimiter = Annotated[
    str,
    Field(min_length=1, max_length=1),
    BeforeValidator(lambda x: "\t" if x in ("tab", "\\t") else x),
]
"""One character. A tab is hard to type, so it may be spelt out."""


class Source(BaseModel):
    """A location and its reading options. An option left at None is worked out from the file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    location: str = IN_MEMORY
    """A path, or `demo:NAME`."""
    text_column: str | None = None
    """The column of texts to group, or NO_TEXT."""
    label_columns: Names = ()
    """Reference labels besides the columns named `label_*`."""
    ignore: Names = ()
    """Columns that come back in the results but take no part in the grouping."""
    keep: Names = ()
    """Columns of a table to use although they look like identifiers or labels."""
    sheet: str | None = None
    encoding: str | None = None
    delimiter: Delimiter | None = None
    header_row: int | None = Field(default=None, ge=0)
    """The row that names the columns, counted from 1; 0 where there is none."""
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    """Whether 01/02/2024 is the first of February."""

    def reading(self, decimal: str | None) -> Self:
        """With this decimal mark, unless the user named one."""
        return self.model_copy(update={"decimal": self.decimal or decimal})
