"""A ZIP of the pictures, sorted into one folder per group."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import IO

from PIL import Image

from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.file_names import safe_name
from clustering_core.data.items import Images
from clustering_core.errors import InputError


def write_sorted_zip(
    collection: Collection, clusterings: Sequence[Clustering], file: IO[bytes]
) -> None:
    """Write the original files, unchanged. Those that were set aside get a folder too.

    Of several clusterings, each gets a folder that holds its groups.
    """
    images = collection.items
    if not isinstance(images, Images):
        raise InputError("Only pictures can be sorted into folders; export a table instead.")
    paths = [PurePosixPath(name) for name in collection.ids]
    suffixes = [
        f".{safe_name(path.suffix or _picture_format(images.read_bytes(row)))}"
        for row, path in enumerate(paths)
    ]
    tops = _apart((safe_name(f"By {each.title}"), "/") for each in clusterings)
    with zipfile.ZipFile(file, "w") as archive:
        for top, clustering in zip(tops if len(tops) > 1 else [""], clusterings, strict=True):
            folders = _apart((safe_name(name), "") for name in (*clustering.groups, "Set aside"))
            members = _apart(
                (f"{top}{folders[label]}/{safe_name(path.stem)}", suffix)
                for label, path, suffix in zip(clustering.labels, paths, suffixes, strict=True)
            )
            for row, member in enumerate(members):
                archive.writestr(member, images.read_bytes(row))


def _picture_format(data: bytes) -> str:
    return str(Image.open(io.BytesIO(data)).format).lower()


def _apart(names: Iterable[tuple[str, str]]) -> list[str]:
    """Join each stem and suffix, numbering those that a case-blind file system would confuse."""
    last: dict[str, int] = {}
    result = []
    for stem, suffix in names:
        name = stem + suffix
        key = name.casefold()
        while name.casefold() in last:
            last[key] += 1
            name = f"{stem} ({last[key]}){suffix}"
        last[name.casefold()] = 1
        result.append(name)
    return result
