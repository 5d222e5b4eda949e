"""Everything on disk, with no background work: what a worker or a command needs."""

from contextlib import suppress

from clustering_core.errors import InputError
from clustering_core.paths import home
from clustering_core.workspace.collections import Collections
from clustering_core.workspace.database import Database
from clustering_core.workspace.edits import Editor
from clustering_core.workspace.files import folder_size, remove_abandoned
from clustering_core.workspace.results import Results
from clustering_core.workspace.runs import Runs


class Store:
    """The workspace at `paths.home()`. Any number may be open, in any threads and processes."""

    def __init__(self) -> None:
        self.root = home().resolve()
        database = Database(self.root)
        self.collections = Collections(self.root, database)
        self.runs = Runs(self.root, database)
        self.results = Results(database, self.runs)

    def edit(self, run_id: str, name: str) -> Editor:
        """The editor of one clustering."""
        return Editor(self.results, run_id, name)

    def delete_collection(self, collection_id: str) -> None:
        """Remove a collection's copy, cached features and runs. The user's own files stay."""
        from clustering_core.data.picture_checks import forget_checks
        from clustering_core.encoding import cache

        for run in self.runs.all(collection_id):
            self.runs.delete(run.id)
        for reading in self.collections.readings(collection_id):
            with suppress(InputError):  # A copy that no longer reads must still be deletable.
                items = self.collections.open(reading.id).items
                if items.kind in ("images", "texts"):
                    cache.forget(items.keys)
                    forget_checks(items.keys)
        self.collections.remove(collection_id)

    def sweep(self) -> None:
        """Remove the files that no collection or run owns any longer."""
        known = {run.id for run in self.runs.all()} | {c.content for c in self.collections.all()}
        remove_abandoned(self.root, known)

    def size(self) -> int:
        """The bytes that the workspace takes on disk."""
        return folder_size(self.root)
