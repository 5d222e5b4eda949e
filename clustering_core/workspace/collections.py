"""The collections in a workspace: an input's private copy and the options that read it."""

import hashlib
import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Json

from clustering_core.data.source import Source
from clustering_core.errors import InputError
from clustering_core.workspace.database import Database
from clustering_core.workspace.files import explaining_full_disk
from clustering_core.workspace.inputs import Upload, content_digest, copy_input, write_uploads
from clustering_core.workspace.picture_index import read_index, write_index

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection

MOST_OPEN = 4


class CollectionInfo(BaseModel):
    """What is known of a collection without reading it."""

    model_config = ConfigDict(frozen=True)

    id: str
    """Names the content together with its reading options, so what it names never changes."""
    content: str
    """Shared by all readings of the same files."""
    name: str
    kind: str
    items: int
    stored_as: str | None
    """The private copy's name in its folder; None for a collection that loads by name."""
    source: Json[Source]
    """The reading options, and the location as the user gave it."""
    added: float
    alike: str | None
    """The collection whose column roles and types it was read with."""


class Collections:
    """Adding the same thing twice stores it once.

    `options` are the fields of `Source`. `like` is the id of a collection to read the input
    like, as new items for that collection's groups must be.
    """

    def __init__(self, root: Path, database: Database) -> None:
        self._root = root
        self._inputs = root / "inputs"
        self._database = database
        self._opened: dict[str, Collection] = {}
        self._lock = threading.Lock()

    def add(self, location: str, like: str | None = None, **options: Any) -> CollectionInfo:
        """Add a file, a folder or "demo:NAME"."""
        collection = self._load(location, like, options)
        return self.keep(collection, like)

    def add_uploads(
        self, uploads: Iterable[Upload], like: str | None = None, **options: Any
    ) -> CollectionInfo:
        """Add one uploaded file, or several as a folder."""
        with self._staging() as folder:
            path = write_uploads(uploads, folder)
            content = content_digest(path)
            is_new = self._install(path, content)
        stored_as = self._stored_as(content)
        try:
            collection = self._load(str(self._inputs / content / stored_as), like, options)
        except BaseException:
            if is_new:
                shutil.rmtree(self._inputs / content, ignore_errors=True)
            raise
        info = self._record(_shown_as(collection, path.name, path.name), content, stored_as, like)
        self._remember(info.id, _shown_as(collection, info.name, info.source.location))
        return info

    def keep(self, collection: "Collection", like: str | None = None) -> CollectionInfo:
        """Add a collection that was loaded from a file, a folder or a name."""
        path = Path(collection.source.location)
        if not path.is_absolute():
            return self._record(collection, _digest(collection.source.location), None, like)
        content = content_digest(path)
        if not (self._inputs / content).exists():
            with self._staging() as folder:
                copy_input(path, folder / path.resolve().name)
                self._install(folder / path.resolve().name, content)
        return self._record(collection, content, self._stored_as(content), like)

    def reread(self, collection_id: str, **options: Any) -> CollectionInfo:
        """The same files under changed options. Earlier runs keep the reading that they used."""
        info = self.get(collection_id)
        collection = self._read(info, None, options)
        changed = self._record(collection, info.content, info.stored_as, None)
        self._remember(changed.id, collection)
        return changed

    def all(self) -> list[CollectionInfo]:
        """The latest reading of each input, newest first."""
        latest: dict[str, CollectionInfo] = {}
        for row in self._database.read("SELECT * FROM collections ORDER BY added DESC"):
            latest.setdefault(row["content"], CollectionInfo(**row))
        return list(latest.values())

    def get(self, collection_id: str) -> CollectionInfo:
        """Raises `InputError` for one that is unknown or deleted."""
        rows = self._database.read("SELECT * FROM collections WHERE id = ?", collection_id)
        if not rows:
            raise InputError("This collection is no longer in the workspace.")
        return CollectionInfo(**rows[0])

    def open(self, collection_id: str) -> "Collection":
        """The collection itself. The last few stay in memory."""
        info = self.get(collection_id)
        collection = self._opened.get(info.id)
        if collection is None:
            collection = self._read(info, info.alike, {})
            if len(collection) != info.items:
                raise InputError(
                    f"The workspace's copy of {info.name} has changed: delete it and add it again."
                )
        self._remember(info.id, collection)
        return collection

    def readings(self, collection_id: str) -> list[CollectionInfo]:
        """Every reading of the same input, this one included."""
        query = "SELECT * FROM collections WHERE content = ?"
        rows = self._database.read(query, self.get(collection_id).content)
        return [CollectionInfo(**row) for row in rows]

    def remove(self, collection_id: str) -> None:
        """Remove every reading and the copy. `Store.delete_collection` does the rest."""
        content = self.get(collection_id).content
        with self._lock:
            self._opened.clear()
        # Files first: on a full disk, the database needs their space to record the deletion.
        shutil.rmtree(self._inputs / content, ignore_errors=True)
        self._index(content).unlink(missing_ok=True)
        self._database.write("DELETE FROM collections WHERE content = ?", content)

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        try:
            with explaining_full_disk():
                self._inputs.mkdir(exist_ok=True)
                with TemporaryDirectory(".partial", ".", self._inputs) as folder:
                    yield Path(folder)
        except OSError as error:
            reason = error.strerror or error
            raise InputError(
                f"The files cannot be copied into the workspace ({reason})."
            ) from error

    def _install(self, staged: Path, content: str) -> bool:
        """Make a staged file or folder the copy of `content` in one step, unless there is one."""
        with self._staging() as folder:
            (folder / content).mkdir()
            staged.rename(folder / content / staged.name)
            try:
                (folder / content).rename(self._inputs / content)
            except OSError:
                if (self._inputs / content).exists():
                    return False
                raise
        return True

    def _stored_as(self, content: str) -> str:
        return next((self._inputs / content).iterdir()).name

    def _index(self, content: str) -> Path:
        return self._inputs / f"{content}.json"

    def _record(
        self, collection: "Collection", content: str, stored_as: str | None, like: str | None
    ) -> CollectionInfo:
        if stored_as:
            write_index(self._index(content), collection.items)
        source = collection.source
        reading = f"{content} {like} {source.model_dump_json(exclude={'location'})}"
        collection_id = _digest(reading)[:10]
        self._database.write(
            "INSERT INTO collections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
            "SET name = excluded.name, source = excluded.source, added = excluded.added",
            *(collection_id, content, collection.name, collection.kind, len(collection)),
            *(stored_as, source.model_dump_json(), time.time(), like),
        )
        return self.get(collection_id)

    def _remember(self, collection_id: str, collection: "Collection") -> None:
        with self._lock:
            self._opened.pop(collection_id, None)
            self._opened[collection_id] = collection
            if len(self._opened) > MOST_OPEN:
                del self._opened[next(iter(self._opened))]

    def _read(
        self, info: CollectionInfo, like: str | None, changes: dict[str, Any]
    ) -> "Collection":
        location = info.source.location
        if info.stored_as:
            location = str(self._inputs / info.content / info.stored_as)
        options = info.source.model_dump(exclude={"location"}) | changes
        collection = self._load(location, like, options, info.content)
        return _shown_as(collection, info.name, info.source.location)

    def _load(
        self, location: str, like: str | None, options: dict[str, Any], content: str | None = None
    ) -> "Collection":
        from clustering_core.data.load import load_checked

        checked = read_index(self._index(content)) if content else {}
        return load_checked(location, self.open(like) if like else None, options, checked)


def _shown_as(collection: "Collection", name: str, location: str) -> "Collection":
    """Pages and recipes speak of the user's file, not of the private copy."""
    source = collection.source.model_copy(update={"location": location})
    return replace(collection, name=name, source=source)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
