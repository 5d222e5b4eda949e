"""Proving at load that each picture decodes, so that none can fail in the middle of a run."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from clustering_core.data import limits
from clustering_core.data.files import File
from clustering_core.data.items import content_key
from clustering_core.data.pictures import decode_picture
from clustering_core.paths import home

Checked = Mapping[tuple[str, int], str]
"""The content keys of pictures that have passed, by file name and size."""

_SIDE = 8
# A photo takes ten to a hundred times longer to decode than to hash.
_REMEMBERED_BYTES = 200_000


def check_picture(file: File) -> str:
    """The content key of a picture that decodes to its end. Raises InputError for any other."""
    data = file.read(limits.ITEM_FILE)
    key = content_key(data)
    if len(data) < _REMEMBERED_BYTES:
        decode_picture(data, _SIDE)
    elif not (marker := _folder() / key).exists():
        decode_picture(data, _SIDE)
        with suppress(OSError):  # Without the marker the next load is only slower.
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
    return key


def forget_checks(keys: Iterable[str]) -> None:
    """Remove the record that these items were ever seen."""
    gone = set(keys)
    for marker in _folder().glob("*"):
        if marker.name in gone:
            marker.unlink(missing_ok=True)


def _folder() -> Path:
    return home() / "checked"
