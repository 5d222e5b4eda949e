"""A table of text as a collection: of texts where one column is prose, or else of rows."""

import re

import pandas as pd

from clustering_core.data import limits
from clustering_core.data.collection import (
    Collection,
    find_label_columns,
    require_columns,
    usable_rows,
)
from clustering_core.data.columns import read_column
from clustering_core.data.grid import Sheet
from clustering_core.data.items import Table, Texts
from clustering_core.data.numbers import find_decimal
from clustering_core.data.roles import choose_text_column, earlier_results, is_identifier
from clustering_core.data.source import NO_TEXT, Source
from clustering_core.data.wording import counted, listing
from clustering_core.errors import InputError

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale|合计|合計):?", re.IGNORECASE)


def table_collection(
    name: str, sheet: Sheet, source: Source, like: Collection | None = None
) -> Collection:
    """With `like`, the columns get the roles and types that they have in that collection."""
    rows = sheet.rows
    if len(rows) == 0:
        raise InputError(f"{name} holds no items.")
    labels = find_label_columns(rows, source)
    require_columns(rows, source.ignore + source.keep)
    free = [column for column in rows.columns if column not in labels + source.ignore]
    wanted = (*source.keep, source.text_column)
    earlier = [c for c in earlier_results(rows.columns) if c in free and c not in wanted]
    if like is None and len(earlier) < len(free):
        free = [column for column in free if column not in earlier]
    if not free:
        raise InputError(f"{name} has no column to group by besides labels and ignored ones.")
    text_column = _text_column(rows[free], labels, source, like)
    notes, remarks = dict(sheet.notes), list(sheet.remarks)
    if earlier and earlier[0] not in free:
        remarks.append(f"Left out the results of an earlier grouping: {listing(earlier)}.")
    others = [column for column in free if column != text_column]
    decimal = source.decimal or find_decimal(rows[others]) or sheet.decimal
    if decimal is None and like is not None:
        decimal = like.decimal
    items: Texts | Table
    if text_column is None:
        notes |= _total_row(rows)
        frame = _typed_frame(
            rows[free].drop(index=list(notes)), source.reading(decimal), like, remarks
        )
        notes |= dict.fromkeys(frame.index[frame.isna().all(axis=1)], "The row has no values.")
        used = usable_rows(name, rows.index, notes)
        items = Table(frame.drop(index=list(notes), errors="ignore").reset_index(drop=True))
    else:
        texts = tidy_texts(rows[text_column])
        notes = text_notes(texts) | notes
        used = usable_rows(name, rows.index, notes)
        items = Texts(tuple(texts.iloc[used].tolist()))
        if others and source.text_column is None and text_column.lower() != "text":
            remarks.append(f'Took the column "{text_column}" as the text to group.')
        remarks += _doubts(rows[others], source.reading(decimal))
    return Collection(
        name, source, rows, notes, items, used, labels, text_column, tuple(remarks), decimal
    )


def tidy_texts(texts: pd.Series) -> pd.Series:
    """Without the differences that nobody can see, so that equal texts are equal."""
    visible = texts.str.replace("[\\x00\u200b\ufeff]", "", regex=True).str.replace("\u00a0", " ")
    return visible.str.replace("\r\n", "\n").str.strip().str.normalize("NFC")


def text_notes(texts: pd.Series) -> dict[str, str]:
    """Id to reason for the tidy texts that cannot be used."""
    blank = texts.index[texts == ""]
    long = texts.index[texts.str.len() > limits.TEXT.most]
    too_long = f"The text is over the limit of {limits.TEXT}."
    return dict.fromkeys(blank, "The text is blank.") | dict.fromkeys(long, too_long)


def _text_column(
    free: pd.DataFrame, labels: tuple[str, ...], source: Source, like: Collection | None
) -> str | None:
    chosen = source.text_column
    if chosen is None and like is not None:
        if like.kind == "table":
            return None
        if like.text_column in free.columns:
            return like.text_column
    if chosen is None:
        return choose_text_column(free)
    if chosen == NO_TEXT and chosen not in free.columns:
        return None
    if chosen in labels + source.ignore:
        raise InputError(f'The column "{chosen}" cannot be both the text and a label or ignored.')
    require_columns(free, [chosen])
    return chosen


def _total_row(rows: pd.DataFrame) -> dict[str, str]:
    """A note for a last row that sums up the others, which would be a group of its own."""
    if len(rows) < 3:
        return {}
    for name, cell in rows.iloc[-1].items():
        if _TOTAL.fullmatch(cell.strip()) and (rows[name] == cell).sum() == 1:
            return {rows.index[-1]: "The row is a total of the others."}
    return {}


def _typed_frame(
    rows: pd.DataFrame, source: Source, like: Collection | None, remarks: list[str]
) -> pd.DataFrame:
    """The columns that describe the rows, typed. Adds to `remarks` what was left out."""
    kinds: dict[str, str | None] = dict.fromkeys(rows.columns)
    if like is not None and isinstance(like.items, Table):
        kinds = {name: dtype.kind for name, dtype in like.items.frame.dtypes.items()}
        require_columns(rows, kinds)
    kept, identifiers, empty = {}, [], []
    for name, kind in kinds.items():
        column = read_column(rows[name], source, kind)
        if kind is None and column.values.isna().all():
            empty.append(name)
        elif not (kind or name in source.keep) and is_identifier(name, rows[name], column.values):
            identifiers.append(name)
        else:
            kept[name] = column.values
            if len(column.misfits):
                remarks.append(
                    f'Took {counted(len(column.misfits), "cell")} of the column "{name}" as '
                    f"missing: {listing(dict.fromkeys(column.misfits), 3)}."
                )
    for names, what in ((identifiers, "identifier"), (empty, "empty")):
        if names:
            remarks.append(f"Left out the {what} column{'s' * (len(names) > 1)} {listing(names)}.")
    if not kept and len(rows):
        raise InputError(
            "The table has no text column, and its other columns are identifiers or empty; "
            "name one in the text-column or keep option to use it anyway."
        )
    return pd.DataFrame(kept, index=rows.index)


def _doubts(rows: pd.DataFrame, source: Source) -> list[str]:
    """An unclear spelling beside the texts does not change the groups, so it is only a remark."""
    doubts = []
    for name in rows.columns:
        try:
            read_column(rows[name], source)
        except InputError as error:
            doubts.append(str(error))
    return doubts
