"""Writing files so that a reader, or a crash, never finds half of one."""

import errno
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from clustering_core.errors import InputError

ABANDONED_SECONDS = 6 * 3600


def new_id() -> str:
    """Short enough to type, and safe in file names and URLs."""
    return secrets.token_hex(4)


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    """Turn a full disk, whether a file or the database met it, into a plain sentence."""
    sentence = "The disk is full: free some space and try again (finished work is intact)."
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise InputError(sentence) from error
        raise
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise InputError(sentence) from error
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once all of it is on the disk."""
    partial = path.with_name(f".{new_id()}.partial")
    try:
        with explaining_full_disk(), partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """Write a file of the user's by `replacing`."""
    try:
        with replacing(path) as file:
            file.write(content)
    except PermissionError as error:  # Windows replaces no file that Excel, say, has open.
        raise InputError(
            f"{path} cannot be written: close any program that has it open, or choose another name."
        ) from error


def remove_abandoned(root: Path, known: Container[str]) -> None:
    """Remove half-written files, and the folders of copies and runs that are not `known`.

    Killed processes leave these, and so does deleting on Windows, which keeps files that are open.
    """
    folders = (*root.glob("inputs/*"), *root.glob("runs/*"))
    unknown = [folder for folder in folders if folder.name not in known]
    for path in (*unknown, *root.glob("runs/*/.*.partial")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def folder_size(folder: Path) -> int:
    """The bytes in all files below `folder`, which other processes may be changing."""
    total = 0
    for path in folder.rglob("*"):
        try:
            total += path.stat().st_size if path.is_file() else 0
        except FileNotFoundError:
            continue
    return total
