"""The feature cache: one vector for each item's content hash and each way of encoding it."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from clustering_core.arrays import Floats
from clustering_core.paths import home

T = TypeVar("T")

STORED = np.float16
_KEYS_A_QUERY = 900
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS vectors (
    item TEXT, encoding TEXT, vector BLOB, checksum INTEGER, UNIQUE (item, encoding));
"""


def read(encoding: str, keys: Sequence[str]) -> dict[str, Floats]:
    """The cached vectors among `keys`. A damaged one is left out, and so computed again."""

    def select(db: sqlite3.Connection) -> dict[str, Floats]:
        found = {}
        for start in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[start : start + _KEYS_A_QUERY]
            rows = db.execute(
                "SELECT item, vector, checksum FROM vectors "
                f"WHERE encoding = ? AND item IN ({','.join('?' * len(some))})",
                (encoding, *some),
            )
            for key, blob, checksum in rows:
                if isinstance(blob, bytes) and zlib.crc32(blob) == checksum:
                    found[key] = np.frombuffer(blob, STORED)
        return found

    return _transact(select)


def write(keys: Sequence[str], encoded: Mapping[str, Floats]) -> None:
    """Store, under each encoding, one row of its vectors for each key."""
    rows = [
        (key, encoding, vector.tobytes(), zlib.crc32(vector.tobytes()))
        for encoding, vectors in encoded.items()
        for key, vector in zip(keys, vectors.astype(STORED), strict=True)
    ]
    _transact(lambda db: db.executemany("REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows))


def forget(keys: Iterable[str]) -> None:
    """Remove everything that was computed from these items, their augmented views included."""
    rows = [(key,) for key in keys]
    _transact(lambda db: db.executemany("DELETE FROM vectors WHERE item = ?", rows))


def _transact(work: Callable[[sqlite3.Connection], T]) -> T:
    file = home() / "features" / "vectors.sqlite"
    file.parent.mkdir(parents=True, exist_ok=True)

    def attempt() -> T:
        with closing(sqlite3.connect(file, timeout=60)) as db, db:
            db.executescript(_SCHEMA)
            return work(db)

    try:
        return attempt()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
    for part in file.parent.glob(f"{file.name}*"):
        part.unlink(missing_ok=True)
    return attempt()
