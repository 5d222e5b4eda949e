"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import chardet

from clustering_core.errors import InputError

_EVERYWHERE = ("utf-8", "gb18030", "big5", "cp932", "cp949")
OF_TEXTS = (
    *_EVERYWHERE,
    *("utf-8-sig", "utf-16", "utf-32", "mac-roman", "cp874"),
    *(f"cp125{i}" for i in range(7)),
)
"""What Excel and Notepad write. Rarer encodings would only add wrong guesses."""
OF_NAMES = (*_EVERYWHERE, "cp850", "cp852", "cp866", "cp1252")
"""What ZIP tools write."""
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_TELLING_LINES = 2_000
_CONTEXT_BYTES = 1_000


class Decoded(NamedTuple):
    """A text without its byte-order mark, and its encoding where that was a guess."""

    text: str
    guess: str | None


def encoding_of(data: bytes, among: tuple[str, ...]) -> str | None:
    """chardet's answer. It reads only the start, where plain ASCII would drown what tells."""
    if not data.startswith(_WIDE_MARKS):  # Cutting these into lines would cut through characters.
        data = b"".join(islice(_telling_lines(data), _TELLING_LINES))
    return chardet.detect(data, include_encodings=among)["encoding"]


def decode_text(data: bytes, encoding: str | None, subject: str) -> Decoded:
    """`encoding` is the user's, if any. `subject` begins the sentence of a refusal."""
    used = encoding or encoding_of(data, OF_TEXTS)
    if used is None:
        raise InputError(f"{subject} is not text in a known encoding; set the encoding option.")
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f'There is no encoding called "{used}".') from None
    except UnicodeError:
        raise InputError(
            f"{subject} is not in the encoding {used}; name its own in the encoding option."
        ) from None
    return Decoded(text, None if encoding or used.lower().startswith("utf") else used)


def guess_remark(subject: str, encoding: str) -> str:
    """The sentence that owns up to a guessed encoding."""
    return f"Read {subject} as {encoding}; set the encoding option if letters look wrong."


def _telling_lines(data: bytes) -> Iterator[bytes]:
    for line in io.BytesIO(data):
        if not line.isascii() and (first := _BEYOND_ASCII.search(line)):
            yield line[max(first.start() - _CONTEXT_BYTES, 0) :]
