"""Bytes to text."""

import io
from itertools import islice

import chardet

from clustering_core.errors import InputError

# What Excel, Notepad and ZIP tools write. Rarer encodings would only add wrong guesses.
_ASIAN = ["gb18030", "big5", "cp932", "cp949"]
_OF_TEXTS = ["utf-16", "utf-32", "mac-roman", "cp874", *(f"cp125{i}" for i in range(7)), *_ASIAN]
_OF_NAMES = ["cp850", "cp852", "cp866", "cp1252", *_ASIAN]
_TELLING_LINES = 2_000


def decode_text(data: bytes, encoding: str | None, subject: str) -> tuple[str, str | None]:
    """The text without its byte-order mark, and the encoding's name where it was a guess."""
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff"), None
    except LookupError:
        raise InputError(f'There is no encoding called "{encoding}".') from None
    except UnicodeError:
        if encoding:
            raise InputError(f"{subject} is not in the encoding {encoding}.") from None
    guess = _guess(data, _OF_TEXTS)
    if guess is None:
        raise InputError(f"{subject} is not text in a known encoding; set the encoding option.")
    return data.decode(guess, "replace"), None if guess.lower().startswith("utf") else guess


def guess_remark(subject: str, encoding: str) -> str:
    """The sentence that owns up to a guessed encoding."""
    return f"Read {subject} as {encoding}; set the encoding option if letters look wrong."


def decode_names(names: list[bytes]) -> list[str]:
    """The names of an archive's members, which share one encoding."""
    try:
        return [name.decode() for name in names]
    except UnicodeError:
        guess = _guess(b"\n".join(names), _OF_NAMES) or "cp437"
        return [name.decode(guess, "replace") for name in names]


def _guess(data: bytes, encodings: list[str]) -> str | None:
    """Plain ASCII lines say nothing about the encoding, and would drown the lines that do."""
    telling = islice((line for line in io.BytesIO(data) if not line.isascii()), _TELLING_LINES)
    found = chardet.detect(
        b"".join(telling), include_encodings=encodings, empty_input_encoding=None
    )
    return found["encoding"]
