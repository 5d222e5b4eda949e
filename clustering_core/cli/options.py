"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from clustering_core.errors import InputError

READING = "Reading the input"
ADVANCED = "Advanced"


def _reading(*names: str, metavar: str | None, text: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel=READING, show_default=False)


Input = Annotated[
    str,
    Argument(
        metavar="INPUT",
        help="A folder or ZIP of pictures or text files; a CSV, TSV, XLSX, JSONL or Parquet "
        "table; a .txt with one text a line; a .npy of vectors; or demo:NAME.",
    ),
]
RunName = Annotated[str, Argument(metavar="RUN", help="A run's name or id: see `regroup runs`.")]
_OUT = Option(metavar="FILE", help="Write a row per item: .csv, .tsv, .xlsx, .parquet or .jsonl.")
Out = Annotated[Path, _OUT]
OptionalOut = Annotated[Path | None, _OUT]

By = Annotated[
    list[str] | None,
    Option(
        metavar="INTEREST",
        help="What to group by, such as color, shape:6, suit=clubs,hearts or other. Repeatable.",
    ),
]
Examples = Annotated[
    Path | None,
    Option(metavar="FILE", help="A table of ids and their groups, filled for a few items."),
]
Discover = Annotated[int, Option(metavar="N", help="Find N different groupings unprompted.")]
Groups = Annotated[
    int | None, Option("-k", metavar="N", help="The number of groups.", show_default="estimated")
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same groups.")]
Depth = Annotated[
    Literal["quick", "full"],
    Option(
        metavar="quick|full",
        help="Train small heads on cached features, or the whole network.",
        rich_help_panel=ADVANCED,
    ),
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="NAME=VALUE",
        help="A setting of the method. Repeatable.",
        rich_help_panel=ADVANCED,
    ),
]
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Spread the work over a Ray cluster.", rich_help_panel=ADVANCED),
]

TextColumn = Annotated[
    str | None, _reading(metavar="NAME", text="The column of texts, or none for a plain table.")
]
Label = Annotated[
    list[str] | None,
    _reading("--label", "--label-columns", metavar="NAME", text="A column of reference labels."),
]
Ignore = Annotated[list[str] | None, _reading(metavar="NAME", text="A column not to group by.")]
Keep = Annotated[
    list[str] | None, _reading(metavar="NAME", text="A column to use although it looks like an id.")
]
Sheet = Annotated[str | None, _reading(metavar="NAME", text="The sheet of a workbook.")]
Encoding = Annotated[str | None, _reading(metavar="NAME", text="Such as utf-8 or cp1252.")]
Delimiter = Annotated[str | None, _reading(metavar="CHAR", text="What separates the cells.")]
HeaderRow = Annotated[
    int | None, _reading(metavar="N", text="The row of column names, from 1; 0 for none.")
]
Decimal = Annotated[str | None, _reading(metavar=".|,", text="The decimal mark.")]
DayFirst = Annotated[
    bool | None,
    _reading("--day-first/--month-first", metavar=None, text="How to read 01/02/2024."),
]


def reading_options(context: Context) -> dict[str, Any]:
    """Those of a command's options that are fields of `Source`, as far as they were given."""
    from clustering_core.data.source import Source

    return {
        name: value
        for name, value in context.params.items()
        if name in Source.model_fields and value not in (None, (), [])
    }


def request_options(context: Context) -> dict[str, Any]:
    """A command's options as the arguments of `read_request`, apart from the method."""
    given = context.params
    settings = {}
    for setting in given["settings"] or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set needs NAME=VALUE, not {setting!r}.")
        settings[name.strip().replace("-", "_")] = value.strip()
    plain = {name: given[name] for name in ("examples", "discover", "k", "seed", "depth")}
    return plain | {"by": given["by"] or (), "options": settings}
