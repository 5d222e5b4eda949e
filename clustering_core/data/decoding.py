"""Bytes to text."""

from charset_normalizer import from_bytes

from clustering_core.errors import InputError

# What Excel, Notepad and their like write. Rarer encodings would only add wrong guesses.
_TEXT_ENCODINGS = ["utf_16", "utf_32", "cp1252", "cp1250", "cp1251", "cp1253", "cp1255", "cp1256"]
_NAME_ENCODINGS = ["cp850", "cp866"]
_ASIAN_ENCODINGS = ["gb18030", "cp950", "cp932", "cp949"]


def decode_text(data: bytes, encoding: str | None, subject: str) -> tuple[str, str | None]:
    """The text without its byte-order mark, and the encoding's name where it was a guess."""
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff"), None
    except LookupError:
        raise InputError(f'There is no encoding called "{encoding}".') from None
    except UnicodeError:
        if encoding:
            raise InputError(f"{subject} is not in the encoding {encoding}.") from None
    match = from_bytes(data, cp_isolation=_TEXT_ENCODINGS + _ASIAN_ENCODINGS).best()
    if match is None:
        raise InputError(f"{subject} is not text in a known encoding; set the encoding option.")
    return str(match), None if match.bom else match.encoding


def guess_remark(subject: str, encoding: str) -> str:
    """The sentence that owns up to a guessed encoding."""
    return f"Read {subject} as {encoding}; set the encoding option if letters look wrong."


def decode_names(names: list[bytes]) -> list[str]:
    """The names of an archive's members, which share one encoding."""
    try:
        return [name.decode() for name in names]
    except UnicodeError:
        match = from_bytes(b" ".join(names), cp_isolation=_NAME_ENCODINGS + _ASIAN_ENCODINGS).best()
        return [name.decode(match.encoding if match else "cp437", "replace") for name in names]
