"""A loaded input: its items, and everything about them that a fit must not see."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clustering_core.arrays import Ints
from clustering_core.data.columns import as_categories, is_gap, read_column, tidy_cells
from clustering_core.data.items import Items, Kind, Table
from clustering_core.data.source import Source
from clustering_core.data.wording import NOUNS, counted, listing
from clustering_core.errors import InputError

LABEL_PREFIX = "label_"
_LABEL_NAME = re.compile(r"label([_ -]|$)", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Item i is row `used[i]` of `rows`; every other row has its reason in `notes`."""

    name: str
    source: Source
    rows: pd.DataFrame
    """The input's own columns as text, exactly as typed, in input order and indexed by id."""
    notes: Mapping[str, str]
    """Id to the reason why that row was left out."""
    items: Items
    used: Ints
    label_columns: tuple[str, ...] = ()
    text_column: str | None = None
    remarks: tuple[str, ...] = ()
    """Sentences on the choices that were made while reading."""
    decimal: str | None = None
    """The decimal mark that the table was found to use."""

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        facts = [counted(len(self), NOUNS[self.kind])]
        if isinstance(self.items, Table):
            facts[0] += f" of {counted(self.items.frame.shape[1], 'column')}"
        if self.notes:
            facts.append(f"{len(self.notes):,} left out (see .notes)")
        if self.label_columns:
            facts.append(f"reference labels {listing(self.label_columns)}")
        return "\n".join([f"<Collection {self.name}: {'; '.join(facts)}>", *self.remarks])

    @property
    def kind(self) -> Kind:
        return self.items.kind

    @cached_property
    def ids(self) -> list[str]:
        """The id of each item."""
        return self.rows.index[self.used].tolist()

    def column(self, name: str) -> pd.Series:
        """One of the input's columns as typed, per item and indexed 0..n-1."""
        require_columns(self.rows, [name])
        return self.rows[name].iloc[self.used].reset_index(drop=True)

    def typed(self, name: str) -> pd.Series:
        """Like `column`, as floats or dates where it clearly holds them, or else as categories."""
        cells = self.column(name)
        with suppress(InputError):
            return read_column(cells, self.source.reading(self.decimal)).values
        return as_categories(cells)

    def reference(self, name: str) -> NDArray[np.object_]:
        """Each item's class in a column of reference labels, or None where it has none."""
        classes = tidy_cells(self.column(name))
        return np.where(is_gap(classes), np.array(None), classes.to_numpy(object))

    @cached_property
    def date_columns(self) -> tuple[str, ...]:
        return tuple(name for name, kind in self._column_kinds.items() if kind == "M")

    @cached_property
    def text_candidates(self) -> tuple[str, ...]:
        """The columns that could be chosen as the text to group."""
        if self.text_column is None and self.kind != "table":
            return ()
        return tuple(
            name
            for name, kind in self._column_kinds.items()
            if name == self.text_column or (kind == "O" and name not in self.label_columns)
        )

    @cached_property
    def _column_kinds(self) -> dict[str, str]:
        """NumPy's letter for each column's type: f, M or O."""
        known = getattr(self.items, "frame", {})
        return {
            name: (known[name] if name in known else self.typed(name)).dtype.kind
            for name in self.rows.columns
        }


def require_columns(rows: pd.DataFrame, names: Iterable[str]) -> None:
    """Refuse the first name that is not a column, listing those that are."""
    for name in names:
        if name not in rows.columns:
            known = f"the columns are {listing(rows.columns)}" if rows.shape[1] else "it has none"
            raise InputError(f'The data has no column "{name}"; {known}.')


def find_label_columns(rows: pd.DataFrame, source: Source) -> tuple[str, ...]:
    """The columns that are reference labels by their name or by the user's choice."""
    require_columns(rows, source.label_columns)
    exempt = (source.text_column, *source.keep)
    return tuple(
        name
        for name in rows.columns
        if name in source.label_columns or (_LABEL_NAME.match(name) and name not in exempt)
    )


def numbered(count: int) -> pd.Index:
    """The ids "1" to `count`. Arrow makes a million of them in milliseconds."""
    return (
        pd.Index(np.arange(1, count + 1), dtype="int64[pyarrow]", name="id")
        .astype("string[pyarrow]")
        .astype("str")
    )


def usable_rows(name: str, ids: pd.Index, notes: Mapping[str, str]) -> Ints:
    """The positions of the rows without a note, of which there must be one."""
    if len(notes) == len(ids):
        reason = notes[ids[0]]
        raise InputError(f"Nothing in {name} can be used: {reason[0].lower()}{reason[1:]}")
    return np.flatnonzero(~ids.isin(list(notes))) if notes else np.arange(len(ids))
