"""The keys of a stored input's pictures, so that opening it need not read them all again."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from clustering_core.data.files import File
from clustering_core.data.items import Images, Items
from clustering_core.data.picture_checks import Checked
from clustering_core.workspace.files import write_whole

_ENTRIES = TypeAdapter(list[tuple[str, int, str]])


def write_index(file: Path, items: Items) -> None:
    """Only pictures have one."""
    if isinstance(items, Images):
        pairs = zip(items.pictures, items.keys, strict=True)
        entries = [(one.name, one.size, key) for one, key in pairs if isinstance(one, File)]
        write_whole(file, _ENTRIES.dump_json(entries))


def read_index(file: Path) -> Checked:
    """Without a readable index, opening is only slower."""
    try:
        return {(name, size): key for name, size, key in _ENTRIES.validate_json(file.read_bytes())}
    except (OSError, ValidationError):
        return {}
