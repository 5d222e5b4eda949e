"""Where a collection comes from and how to read it: all that is needed to load it again."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

NO_TEXT = "none"
"""As `text_column`: there is no text column, so group the rows as a table."""

IN_MEMORY = ""
"""The location of a collection that was made from a Python object."""


class Source(BaseModel):
    """A location and its reading options. An option left at None is worked out from the file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    location: str = IN_MEMORY
    """A path, or `demo:NAME`."""
    text_column: str | None = None
    """The column of texts to group, or NO_TEXT."""
    label_columns: tuple[str, ...] = ()
    """Reference labels besides the columns named `label_*`."""
    ignore: tuple[str, ...] = ()
    """Columns that come back in the results but take no part in the grouping."""
    keep: tuple[str, ...] = ()
    """Columns of a table to use although they look like identifiers or labels."""
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = Field(default=None, min_length=1, max_length=1)
    header_row: int | None = Field(default=None, ge=0)
    """The row that names the columns, counted from 1; 0 where there is none."""
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    """Whether 01/02/2024 is the first of February."""

    def reading(self, decimal: str | None) -> Self:
        """With this decimal mark, unless the user named one."""
        return self.model_copy(update={"decimal": self.decimal or decimal})
