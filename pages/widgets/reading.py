"""The options with which a collection's files are read."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import streamlit as st

from clustering_core.data.source import NO_TEXT, Source

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection

AUTOMATIC = "Automatic"
CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "delimiter": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}),
    "decimal": ("Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    "day_first": ("01/02/2024 is", {True: "1 February", False: "2 January"}),
}


def file_options(source: Source, key: str) -> dict[str, Any]:
    """The fields of `Source` that say how a table is written; None leaves one to the reader."""
    options: dict[str, Any] = {}
    with st.grid(3, min_column_width=140):
        for name, (label, choices) in CHOICES.items():
            now = getattr(source, name)
            texts = choices if now is None else {now: str(now)} | choices
            options[name] = st.selectbox(
                label,
                list(texts),
                index=None if now is None else 0,
                format_func=texts.__getitem__,
                placeholder=AUTOMATIC,
                key=f"{key}-{name}",
            )
        options["header_row"] = st.number_input(
            "Header row",
            min_value=0,
            value=source.header_row,
            placeholder=AUTOMATIC,
            help="Counted from 1. Use 0 where the columns have no names.",
            key=f"{key}-header",
        )
        for name in ("sheet", "encoding"):
            typed = st.text_input(
                name.title(),
                getattr(source, name) or "",
                placeholder=AUTOMATIC,
                key=f"{key}-{name}",
            )
            options[name] = typed or None
    return options


def column_roles(collection: Collection, key: str) -> dict[str, Any]:
    """The fields of `Source` in which the user's choice of columns differs from this reading."""
    columns, changes = list(collection.rows.columns), dict[str, Any]()
    with st.container(horizontal=True):
        if collection.text_candidates:
            choices = [*collection.text_candidates, NO_TEXT]
            now = collection.text_column or NO_TEXT
            chosen = st.selectbox(
                "Text to group",
                choices,
                index=choices.index(now),
                format_func=lambda name: "None: group whole rows" if name == NO_TEXT else name,
                key=f"{key}-text",
            )
            if chosen != now:
                changes["text_column"] = chosen
        marked = st.multiselect(
            "Known answers (reference labels)",
            [name for name in columns if name != collection.text_column],
            collection.label_columns,
            placeholder="None",
            help="Results are scored against these columns, which never influence the groups. "
            "Columns whose names begin with label\\_ always count.",
            key=f"{key}-labels",
        )
        if set(marked) != set(collection.label_columns):
            changes["label_columns"] = tuple(marked)
    return changes


def table_columns(collection: Collection, key: str) -> dict[str, Any]:
    """The fields of `Source` that take a table's columns out of the grouping or put them back."""
    labels = {"ignore": "Leave these columns out", "keep": "Use these, though they look like ids"}
    columns, source = list(collection.rows.columns), collection.source
    return {
        name: tuple(st.multiselect(label, columns, getattr(source, name), key=f"{key}-{name}"))
        for name, label in labels.items()
    }
