"""The files of a folder or ZIP, read where they are. Nothing is ever unpacked to disk."""

import io
import os
import re
import threading
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from clustering_core.data import limits
from clustering_core.data.decoding import OF_NAMES, encoding_of
from clustering_core.data.wording import numbered_repeats
from clustering_core.errors import InputError

_COMPANIONS = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "@eadir"}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass(frozen=True)
class File:
    """One file, on disk or in an archive."""

    name: str
    """Its path inside the folder or ZIP, with forward slashes."""
    size: int
    reader: Callable[[], bytes]
    path: Path | None = None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self, limit: limits.Limit, subject: str = "The file") -> bytes:
        """All its bytes. `subject` begins the sentence that says why they cannot be had."""
        limit.check(self.size, subject)
        try:
            return self.reader()
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"{subject} cannot be read ({error.strerror or error}).") from None


def on_disk(path: Path, name: str | None = None) -> File:
    """The file at `path`; a broken link fails only once it is read."""
    size = path.stat().st_size if path.exists() else 0
    return File(_printable(name or path.name), size, path.read_bytes, path)


def folder_files(folder: Path) -> list[File]:
    """The visible files at any depth, sorted by name. Links to folders are not followed."""
    return _in_order(_walk(folder))


def archive_files(archive: File) -> list[File]:
    """The visible files of a ZIP, sorted by name, under names that cannot lead out of a folder."""
    opened = open_archive(archive.path or io.BytesIO(archive.read(limits.UPLOAD)), archive.name)
    members = opened.infolist()
    limits.ITEMS.check(len(members), archive.name)
    limits.UNPACKED.check(sum(m.file_size for m in members), f"Unpacked, {archive.name}")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise InputError(f"{archive.name} is protected by a password; unpack it first.")
    lock = threading.Lock()
    files = []
    for member, name in zip(members, _member_names(members), strict=True):
        parts = [part for part in re.split(r"^[A-Za-z]:|[/\\]", name) if part.strip(".")]
        if parts and not name.endswith(("/", "\\")) and not any(map(_is_hidden, parts)):
            reader = partial(_read_member, opened, member, lock)
            files.append(File(_printable("/".join(parts)), member.file_size, reader))
    return _in_order(files)


def open_archive(where: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """Read a ZIP's directory, and nothing else yet."""
    try:
        return zipfile.ZipFile(where)
    except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError):
        raise InputError(f"{name} is damaged, cut short or not what its name says.") from None


def _walk(folder: Path) -> Iterator[File]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        count += len(names)
        limits.ITEMS.check(count, folder.name)
        inside = Path(parent).relative_to(folder).parts
        for name in names:
            path = Path(parent, name)
            # Reading a pipe or a device would never end.
            if not _is_hidden(name) and (path.is_file() or not path.exists()):
                yield on_disk(path, "/".join((*inside, name)))


def _in_order(files: Iterable[File]) -> list[File]:
    ordered = sorted(files, key=lambda file: file.name)
    names = numbered_repeats(file.name for file in ordered)
    return [f if f.name == n else replace(f, name=n) for f, n in zip(ordered, names, strict=True)]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _COMPANIONS


def _printable(name: str) -> str:
    """Composed as on Windows and Linux, and without bytes that are not text."""
    return unicodedata.normalize("NFC", name).encode(errors="replace").decode()


def _member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """zipfile takes unmarked names as code page 437, but macOS and Windows write their own."""
    unmarked = {
        member: member.orig_filename.encode("cp437")
        for member in members
        if not member.flag_bits & _UTF8_NAME and not member.filename.isascii()
    }
    encoding = encoding_of(b"\n".join(unmarked.values()), OF_NAMES) or "cp437"
    return [
        unmarked[member].decode(encoding, "replace") if member in unmarked else member.filename
        for member in members
    ]


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, lock: "threading.Lock"
) -> bytes:
    try:
        with lock, archive.open(member) as stream:
            # With a size, no more is inflated than the directory declared and the limits allowed.
            return stream.read(member.file_size + 1)
    except NotImplementedError:
        raise InputError("The file is packed in an unusual way; unpack the ZIP first.") from None
    except Exception:  # Each compression method has exceptions of its own.
        raise InputError("The file is damaged inside the ZIP.") from None
