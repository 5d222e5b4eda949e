"""Names that Windows, macOS and Linux all accept for a file, and that lead nowhere else."""

import re
from pathlib import Path, PurePosixPath

LONGEST_BYTES = 120
_LONGEST_STEM_BYTES = 200
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """Any words as the name of one file or folder, which is never a hidden one."""
    return _legal(_cut(name, LONGEST_BYTES).lstrip(". "))


def safe_path(name: str) -> Path:
    """A file's name as a relative path, with its folders and its ending."""
    parts = [PurePosixPath(_legal(part)) for part in re.split(r"[/\\]", name) if part.strip(". ")]
    short = [_legal(_cut(part.stem, _LONGEST_STEM_BYTES) + part.suffix[:10]) for part in parts]
    return Path(*short or ["file"])


def _cut(name: str, most_bytes: int) -> str:
    return name.encode(errors="replace")[:most_bytes].decode(errors="ignore")


def _legal(name: str) -> str:
    name = _FORBIDDEN.sub("_", name).rstrip(". ")
    return f"_{name}" if not name or _DEVICE.match(name) else name
