"""Splitting CSV and TSV text into records."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from clustering_core.data import limits

_DELIMITERS = "\t;,|"
_SAMPLE_CHARACTERS = 1_000_000
_SAMPLE_RECORDS = 200

csv.field_size_limit(limits.TABLE_FILE.most)


def split_records(text: str, delimiter: str) -> Iterator[list[str]]:
    """The cells of each record.

    A quotation mark that is never closed is kept as a character, so that it cannot swallow the
    rows below it.
    """
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, strict=True)
    while True:
        start = stream.tell()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            stream.seek(start)
            yield stream.readline().rstrip("\r\n").split(delimiter)


def find_delimiter(text: str) -> str | None:
    """The delimiter that splits the first records most evenly; None for a single column.

    `csv.Sniffer` is no use here: on a column of prose it picks a letter or the space.
    """
    scores = {mark: _evenness(text[:_SAMPLE_CHARACTERS], mark) for mark in _DELIMITERS}
    best = max(scores, key=lambda mark: scores[mark])
    return best if scores[best] > 0 else None


def _evenness(text: str, delimiter: str) -> float:
    """The share of the records that are as wide as the header, or 0 without such a header."""
    records = islice(filter(None, split_records(text, delimiter)), _SAMPLE_RECORDS)
    widths = [len(record) for record in records]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0
    usual = split.most_common(1)[0][0]
    if widths[0] > 1:
        return (split[widths[0]] + split[usual]) / 2 / len(widths)
    # Lines above the header are a title only if a regular table follows them.
    body = widths[widths.index(usual) :]
    regular = body.count(usual) >= max(2, 0.9 * (len(body) - 1), len(widths) / 2)
    return split[usual] / len(widths) if regular else 0
