"""The workspace's SQLite file, which any number of threads and processes share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from clustering_core.errors import InputError
from clustering_core.workspace.files import explaining_full_disk

FORMAT_VERSION = 1
BUSY_SECONDS = 60

_TABLES = (
    """CREATE TABLE collections (
        id TEXT PRIMARY KEY, content TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
        items INTEGER NOT NULL, stored_as TEXT, source TEXT NOT NULL, added REAL NOT NULL,
        alike TEXT REFERENCES collections ON DELETE SET NULL)""",
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY, name TEXT NOT NULL,
        collection TEXT NOT NULL REFERENCES collections ON DELETE CASCADE,
        request TEXT NOT NULL, applies TEXT, comparison TEXT, created REAL NOT NULL,
        state TEXT NOT NULL, wish TEXT, status TEXT NOT NULL DEFAULT '{}', error TEXT,
        seconds REAL NOT NULL DEFAULT 0)""",
    """CREATE TABLE losses (
        run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        curve TEXT NOT NULL, term TEXT NOT NULL, step INTEGER NOT NULL, value REAL,
        PRIMARY KEY (run, curve, term, step))""",
    """CREATE TABLE clusterings (
        run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
        name TEXT NOT NULL, head INTEGER NOT NULL, provisional INTEGER NOT NULL,
        PRIMARY KEY (run, name))""",
    """CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, name TEXT NOT NULL, edit TEXT,
        outcome TEXT NOT NULL, FOREIGN KEY (run, name) REFERENCES clusterings ON DELETE CASCADE)""",
    "CREATE INDEX steps_of_clustering ON steps (run, name)",
)


class Database:
    """Opens a connection for each use, so it can be handed to any thread."""

    def __init__(self, root: Path) -> None:
        self._path = root / "workspace.sqlite"
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            version = self.read("PRAGMA user_version")[0][0] or self._create()
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"The workspace in {root} cannot be opened ({error}): "
                "set REGROUP_HOME to another folder."
            ) from error
        if version > FORMAT_VERSION:
            raise InputError(
                f"The workspace in {root} was written by a newer Regroup (format {version}): "
                "upgrade Regroup, or set REGROUP_HOME to another folder."
            )

    def read(self, query: str, *values: object) -> list[sqlite3.Row]:
        """The rows of one query."""
        with closing(self._connect()) as connection:
            return connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> int:
        """Commit one statement, and return the number of rows that it changed."""
        with self.transaction() as connection:
            return connection.execute(statement, values).rowcount

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, with every other writer kept waiting."""
        with explaining_full_disk(), closing(self._connect()) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=BUSY_SECONDS, isolation_level=None)
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    def _create(self) -> int:
        with self.transaction() as connection:
            # Another process may have got here first.
            if version := connection.execute("PRAGMA user_version").fetchone()[0]:
                return version
            for statement in _TABLES:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return FORMAT_VERSION
