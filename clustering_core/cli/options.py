"""The arguments and options that several commands share."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from clustering_core.errors import InputError

Command = Callable[..., None]


def _advanced(*names: str, metavar: str, text: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel="Advanced")


def _reading(*names: str, metavar: str | None, text: str) -> Any:
    return Option(
        *names, metavar=metavar, help=text, rich_help_panel="Reading the input", show_default=False
    )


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

Depth = Annotated[
    Literal["quick", "full"],
    _advanced(
        metavar="quick|full", text="Train small heads on cached features, or the whole network."
    ),
]


def asking(
    by: Annotated[
        list[str] | None,
        Option(
            metavar="INTEREST",
            help="What to group by, such as color, shape:6, suit=clubs,hearts or other. "
            "Repeatable.",
        ),
    ] = None,
    examples: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table of ids and their groups, filled for a few items."),
    ] = None,
    discover: Annotated[
        int, Option(metavar="N", help="Find N different groupings unprompted.")
    ] = 0,
    k: Annotated[
        int | None,
        Option("-k", metavar="N", help="The number of groups.", show_default="estimated"),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same groups.")] = 0,
    depth: Depth = "quick",
    encoder: Annotated[
        str | None, _advanced(metavar="NAME", text="With no --by: see `regroup encoders`.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        _advanced("--set", metavar="NAME=VALUE", text="A setting of the method. Repeatable."),
    ] = None,
    ray: Annotated[
        str | None, _advanced(metavar="ADDRESS", text="Spread the work over a Ray cluster.")
    ] = None,
) -> None:
    """The options that say what to make, and where."""


def roles(
    ignore: Annotated[
        list[str] | None, _reading(metavar="NAME", text="A column to leave out.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        _reading(metavar="NAME", text="A column to use although it looks like an id."),
    ] = None,
) -> None:
    """The reading options that `apply` takes from its run instead."""


def reading(
    text_column: Annotated[
        str | None, _reading(metavar="NAME", text="The column of texts, or none for a plain table.")
    ] = None,
    label_columns: Annotated[
        list[str] | None,
        _reading(
            "--label", "--label-columns", metavar="NAME", text="A column of reference labels."
        ),
    ] = None,
    sheet: Annotated[str | None, _reading(metavar="NAME", text="The sheet of a workbook.")] = None,
    encoding: Annotated[
        str | None, _reading(metavar="NAME", text="Such as utf-8 or cp1252.")
    ] = None,
    delimiter: Annotated[
        str | None, _reading(metavar="CHAR", text="What separates the cells.")
    ] = None,
    header_row: Annotated[
        int | None, _reading(metavar="N", text="The row of column names, from 1; 0 for none.")
    ] = None,
    decimal: Annotated[str | None, _reading(metavar=".|,", text="The decimal mark.")] = None,
    day_first: Annotated[
        bool | None,
        _reading("--day-first/--month-first", metavar=None, text="How to read 01/02/2024."),
    ] = None,
) -> None:
    """The options that say how the input is written."""


def taking(*groups: Command) -> Callable[[Command], Command]:
    """Give a command the options of these functions, which arrive in its last, `**` parameter.

    Typer reads a command's signature and has no way of its own to share options.
    """

    def extend(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        shared = [each for group in groups for each in signature(group).parameters.values()]
        vars(command)["__signature__"] = Signature([*own, *shared])
        return command

    return extend


def reading_options(given: dict[str, Any]) -> dict[str, Any]:
    """Those of the shared options that are fields of `Source`, as far as they were given."""
    from clustering_core.data.source import Source

    return {
        name: value
        for name, value in given.items()
        if name in Source.model_fields and value is not None
    }


def request_options(given: dict[str, Any]) -> dict[str, Any]:
    """The shared options as the arguments of `read_request`, apart from the method."""
    from clustering_core.request import Request

    settings = {}
    for setting in given["settings"] or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set needs NAME=VALUE, not {setting!r}.")
        settings[name.strip().replace("-", "_")] = value.strip()
    fields = {name: value for name, value in given.items() if name in Request.model_fields}
    return fields | {"examples": given["examples"], "options": settings}
