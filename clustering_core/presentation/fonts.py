"""Finding an installed font that can draw a given text."""

from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry
from matplotlib.ft2font import FT2Font

PREFERRED = ("Noto Sans", "Segoe UI", "Helvetica Neue", "DejaVu Sans")
"""The last comes with Matplotlib, so that Latin, Greek and Cyrillic never lack a font."""


def font_for(text: str) -> FontEntry | None:
    """The plainest font that has every character of `text`, if there is one."""
    needed = {ord(character) for character in text if not character.isspace()}
    return next((font for font in _fonts() if needed <= _characters(font.fname)), None)


@cache
def _fonts() -> list[FontEntry]:
    def plainness(font: FontEntry) -> tuple[int, bool, int, str]:
        rank = PREFERRED.index(font.name) if font.name in PREFERRED else len(PREFERRED)
        weight = int(font_manager.weight_dict.get(str(font.weight), font.weight))
        return rank, "Sans" not in font.name, abs(weight - 600), font.fname

    # "Last Resort" claims every character, and draws each as a box.
    usable = (
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and "lastresort" not in font.name.lower().replace(" ", "")
    )
    return sorted(usable, key=plainness)


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # Removed since Matplotlib listed it.
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
