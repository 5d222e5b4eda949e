"""Which column is the text to group, and which ones only identify a row."""

import re
from collections.abc import Iterable

import pandas as pd

from clustering_core.arrays import sample_rows
from clustering_core.data.columns import is_gap

_TEXT_NAMES = {"text", "message", "body", "content", "review", "tweet", "sentence", "document"}
_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|idx|row|#|unnamed: 0)$)|[a-z](Id|ID)$"
)
_CLUSTER_NAME = re.compile(r"cluster(|_.+)")
# Emoji and scripts without spaces count up to two characters as a word.
_WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u9fff\U0001f300-\U0001faff]{1,2}|(?<!\S)[^\w\s]*[^\W\d_]"
)
_NOT_NUMERIC = re.compile(r"[^\d\s.,eE+-]")
_SAMPLE = 300
_PROSE_WORDS = 5
_ENOUGH_ROWS = 10


def choose_text_column(rows: pd.DataFrame) -> str | None:
    """The column of prose among `rows`, or None where they are better grouped as a table.

    Names and addresses have a few words too, so the more other columns there are, the more
    words a column needs. One that is called "text" or the like needs only one.
    """
    sample = rows.iloc[sample_rows(len(rows), _SAMPLE)]
    names = [name for name in rows.columns if not _IDENTIFIER_NAME.search(name)]
    needed = min(_PROSE_WORDS, len(names) - 0.5)
    scores = {}
    for name in names:
        cells = sample[name]
        if name.lower() == "text":
            return name
        if not _NOT_NUMERIC.search("".join(cells.tolist())):
            continue
        filled = cells[~is_gap(cells)].tolist()
        words = sum(len(_WORD.findall(cell[:1000])) for cell in filled) / max(len(filled), 1)
        varied = len(names) == 1 or len(set(filled)) > min(len(filled) / 2, 30)
        common = len(names) <= 2 or 2 * len(filled) >= len(cells)
        named = name.lower() in _TEXT_NAMES
        if common and varied and words >= (0.5 if named else needed):
            scores[name] = (named, words)
    return max(scores, key=lambda name: scores[name], default=None)


def earlier_results(names: Iterable[str]) -> list[str]:
    """The columns that an export added: `cluster*` with its `confidence*`, and then `note`."""
    every = list(names)
    endings = [found[1] for name in every if (found := _CLUSTER_NAME.fullmatch(name))]
    pairs = [(f"cluster{ending}", f"confidence{ending}") for ending in endings]
    added = [name for pair in pairs if pair[1] in every for name in pair]
    return added + ["note"] * bool(added and every[-1] == "note")


def is_identifier(name: str, cells: pd.Series, values: pd.Series) -> bool:
    """Whether a column names rows instead of describing them. `values` are the typed `cells`."""
    if _IDENTIFIER_NAME.search(name):
        return True
    if values.dtype.kind == "f" and (values.to_numpy() % 1 > 0).any():
        return False
    present = values.dropna()
    if len(present) < _ENOUGH_ROWS or values.dtype.kind == "M":
        return False
    if present.nunique() < 0.9 * len(present):
        return False
    if values.dtype.kind == "O":
        return True
    counts_rows = present.is_unique and present.max() - present.min() == len(present) - 1
    digits = cells[present.index].str.strip()
    is_code = digits.str.match(r"0\d").any() or digits.str.len().min() >= 12
    return bool(digits.str.isdigit().all() and (counts_rows or is_code))
