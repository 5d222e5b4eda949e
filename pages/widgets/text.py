"""Wording that pages share, and the escaping that keeps users' text as text."""

import re
import string
from collections.abc import Mapping
from typing import TypeVar

from clustering_core.data.wording import NOUNS, counted, numbered_repeats

K = TypeVar("K")

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
# Streamlit looks for emoji codes, icons and addresses after it has removed the backslashes.
_SHORTCUT = re.compile(r"([:@]|www)(?=\S)", re.IGNORECASE)
JOINER = "\u2060"


def plain(text: object) -> str:
    """The text on one line, such that Markdown shows it as it is."""
    line = _SHORTCUT.sub(rf"\1{JOINER}", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def items(count: int, kind: str) -> str:
    """Such as "2,400 pictures"."""
    return counted(count, NOUNS[kind])


def duration(seconds: float) -> str:
    """In the largest unit that needs no decimals."""
    if seconds < 100:
        return counted(max(round(seconds), 1), "second")
    if seconds < 100 * 60:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")


def size(count: int) -> str:
    """A number of bytes."""
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:,.0f} MB"


def distinct(names: Mapping[K, str]) -> dict[K, str]:
    """Options for a widget. The browser reports a choice by its text, so repeats are numbered."""
    return dict(zip(names, numbered_repeats(names.values()), strict=True))
