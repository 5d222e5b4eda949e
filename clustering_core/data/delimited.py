"""Splitting CSV and TSV text into records."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from clustering_core.data import limits

_DELIMITERS = "\t;,|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SAMPLE_CHARACTERS = 1_000_000
_SAMPLE_RECORDS = 200

csv.field_size_limit(limits.TABLE_FILE.most)


def split_records(text: str, delimiter: str) -> Iterator[list[str]]:
    """The cells of each record.

    A quotation mark that is never closed is kept as a character, so that it cannot swallow the
    rows below it.
    """
    position = 0

    def next_line() -> str:
        nonlocal position
        line = _LINE.match(text, position)
        position = line.end() if line else position
        return line[0] if line else ""

    while position < len(text):
        start = position
        try:
            for record in csv.reader(iter(next_line, ""), delimiter=delimiter, strict=True):
                yield record
                start = position
        except csv.Error:
            position = start
            yield next_line().rstrip("\r\n").split(delimiter)


def find_delimiter(text: str) -> str | None:
    """The delimiter that splits the first records most evenly; None for a single column.

    `csv.Sniffer` is misled by delimiters and line breaks inside quoted cells.
    """
    scores = {mark: _evenness(text[:_SAMPLE_CHARACTERS], mark) for mark in _DELIMITERS}
    best = max(scores, key=lambda mark: scores[mark])
    return best if scores[best] > 0 else None


def _evenness(text: str, delimiter: str) -> float:
    """The share of the records that are as wide as the header, or 0 without such a header."""
    records = list(islice(filter(None, split_records(text, delimiter)), _SAMPLE_RECORDS))
    widths = [len(record) for record in records]
    split = Counter(width for width in widths if width > 1)
    if not split or records[0] == ["text"]:
        return 0
    usual = split.most_common(1)[0][0]
    if widths[0] > 1:
        return (split[widths[0]] + split[usual]) / 2 / len(widths)
    # Lines above are a title only if a regular table with names for its columns follows them.
    header = widths.index(usual)
    regular = split[usual] >= max(2, 0.9 * (len(widths) - header - 1), len(widths) / 2)
    named = any(map(str.isalpha, "".join(records[header])))
    return split[usual] / len(widths) if regular and named else 0
