"""Checking, before any work is done, that a result can go where the user wants it."""

import os
from collections.abc import Collection as Choices
from pathlib import Path
from typing import TYPE_CHECKING

from clustering_core.errors import InputError

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection


def checked_output(path: str | Path, suffixes: Choices[str], *inputs: str | Path | None) -> Path:
    """The file to write, with links followed. It may exist, but not as one of `inputs`."""
    suffix, out = Path(path).suffix.lower(), Path(path).expanduser().resolve()
    if suffix not in suffixes:
        raise InputError(f"The output file's name must end in {' or '.join(suffixes)}.")
    if out.is_dir():
        raise InputError(f"The output {path} is a folder; name a file.")
    if not out.parent.is_dir():
        raise InputError(f"The output's folder {out.parent} does not exist.")
    if not os.access(out.parent, os.W_OK) or (out.exists() and not os.access(out, os.W_OK)):
        raise InputError(f"You have no permission to write {path}.")
    for given in (Path(each).expanduser() for each in inputs if each):
        if out.exists() and given.exists() and out.samefile(given):
            raise _overwrites_input(path)
    return out


def check_outside(out: Path, collection: "Collection") -> None:
    """Refuse a file of the input's folder, unless the collection has left it out.

    That allows a second `--out groups.csv` in a folder of pictures, but protects `labels.csv`.
    """
    folder = Path(collection.source.location)
    if not (out.exists() and folder.is_absolute() and out.is_relative_to(folder.resolve())):
        return
    if out.relative_to(folder.resolve()).as_posix() not in collection.notes:
        raise _overwrites_input(out)


def _overwrites_input(path: str | Path) -> InputError:
    return InputError(f"The output {path} would overwrite the input; choose another name.")
