"""Private copies of the user's files, so that runs survive the originals moving."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from clustering_core.data.file_names import safe_path
from clustering_core.data.files import folder_files
from clustering_core.errors import InputError

Upload = tuple[str, IO[bytes]]
"""A file's name, which may hold folders, and its content."""


def write_uploads(uploads: Iterable[Upload], folder: Path) -> Path:
    """Write the uploads below `folder`; return the one file, or the folder that holds them."""
    top = folder / "upload"
    top.mkdir(parents=True)
    for name, stream in uploads:
        path = _unused(top / safe_path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        stream.seek(0)
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
    entries = list(top.iterdir())
    if not entries:
        raise InputError("No file was uploaded.")
    return entries[0] if len(entries) == 1 else top


def content_digest(path: Path) -> str:
    """The same for the same file or folder, wherever it lies and whatever it is called."""
    digest = hashlib.sha256(b"" if path.is_dir() else path.suffix.lower().encode())
    for name, file in _files(path).items():
        digest.update(name.encode() + b"\0")
        if file:
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:24]


def copy_input(path: Path, target: Path) -> None:
    """Copy a file or folder. A file that cannot be read becomes an empty one, to keep its row."""
    for name, file in _files(path).items():
        copy = target / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if file:
            shutil.copyfile(file, copy)
        else:
            copy.touch()


def _files(path: Path) -> dict[str, Path | None]:
    """The files that `load` sees, by their names below `path`; None for an unreadable one."""
    if path.is_file():
        return {"": path}
    return {
        file.name: file.path if file.path and os.access(file.path, os.R_OK) else None
        for file in folder_files(path)
    }


def _unused(path: Path) -> Path:
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem} ({number})")
    return candidate
