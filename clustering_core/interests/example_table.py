"""Examples as people save them: from a spreadsheet, from pandas, or cut from an exported table."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from clustering_core.errors import InputError
from clustering_core.request import Interest, Request

if TYPE_CHECKING:
    import pandas as pd

    from clustering_core.data.collection import Collection

_ID_COLUMNS = ("id", "file")
_INDEX = re.compile(r"column 1|Unnamed: 0")
_EXPORTED = re.compile(r"cluster(_.*)?")
_BESIDE_EXPORTED = re.compile(r"confidence(_.*)?|note|input_.*")


def example_columns(
    examples: "pd.DataFrame | Mapping[str, Mapping[str, str]] | None",
) -> dict[str, dict[str, str]]:
    """{column: {id: group}} of the filled cells. Groups that differ only in case are one."""
    if examples is None:
        return {}
    if isinstance(examples, Mapping):
        if not all(isinstance(given, Mapping) for given in examples.values()):
            raise InputError('Examples need their grouping\'s name, as in {"kind": {"1": "red"}}.')
        return {
            name: {str(i): str(g) for i, g in given.items()} for name, given in examples.items()
        }
    table = examples.convert_dtypes().astype("string").fillna("")
    table = table.rename(columns=lambda name: str(name).strip())
    id_column = _id_column(list(table.columns))
    columns: dict[str, dict[str, str]] = {}
    for name in _group_columns(list(table.columns.drop(id_column))):
        spellings: dict[str, str] = {}
        for item, cell in zip(table[id_column].str.strip(), table[name].str.strip(), strict=True):
            if cell and not item:
                raise InputError(f'An example of "{cell}" in the column "{name}" has no id.')
            if cell:
                group = spellings.setdefault(cell.casefold(), cell)
                _put(columns.setdefault(name, {}), item, group, name)
    if not columns:
        raise InputError('The examples name no group: fill a column beside "id" for a few items.')
    return columns


def with_matched_examples(request: Request, collection: "Collection") -> Request:
    """The request with the ids spelt as in the collection; unknown ones are left to the check.

    Columns that only repeat the input's own are there for the reader, unless there are no others.
    """
    by = [_matched(interest, collection) for interest in request.by]
    meant = [interest for interest in by if not _repeats_input(interest, collection)]
    if any(interest.examples for interest in meant):
        by = meant
    return request.model_copy(update={"by": tuple(by)})


def _id_column(names: list[str]) -> str:
    for wanted in _ID_COLUMNS:
        for name in names:
            if name.lower() == wanted:
                return name
    raise InputError('The examples need a column "id" that says which item each row is.')


def _group_columns(names: list[str]) -> list[str]:
    if any(map(_EXPORTED.fullmatch, names)):
        names = [name for name in names if not _BESIDE_EXPORTED.fullmatch(name)]
    return names[1:] if len(names) > 1 and _INDEX.fullmatch(names[0]) else names


def _put(examples: dict[str, str], item: str, group: str, name: str) -> None:
    if examples.setdefault(item, group) != group:
        raise InputError(f'The examples put "{item}" into two groups of "{name}".')


def _matched(interest: Interest, collection: "Collection") -> Interest:
    from clustering_core.data.file_labels import match_names

    ids, typed = collection.rows.index, list(interest.examples)
    if all(item in ids for item in typed):
        return interest
    found: list[str | None]
    if ids[0].isdigit() and ids[-1].isdigit():
        found = [re.sub(r"[.,]0+$", "", item) for item in typed]
    else:
        found = match_names(typed, ids.tolist())
    examples: dict[str, str] = {}
    for item, match in zip(typed, found, strict=True):
        _put(examples, match or item, interest.examples[item], interest.name)
    return interest.model_copy(update={"examples": examples})


def _repeats_input(interest: Interest, collection: "Collection") -> bool:
    """Whether these are cells of a mostly filled input column. A spreadsheet respells dates."""
    if interest.kind != "examples" or interest.name not in collection.rows.columns:
        return False
    own = collection.rows[interest.name]
    cells = own.reindex(list(interest.examples)).str.strip().str.casefold()
    same = cells == [group.casefold() for group in interest.examples.values()]
    copied = same.mean() >= 0.5 or interest.name in collection.date_columns
    return bool(copied and (own != "").mean() > 0.5)
