"""How long work reports on itself, with no interface code in the core."""

from collections.abc import Mapping


class Progress:
    """Ignores everything. The command line and the worker subclass it.

    Any method may raise to cancel the work, so loops call one at least every second or so.
    """

    def stage(self, name: str, total: int | None = None, unit: str = "items") -> None:
        """A new stage begins, of `total` steps where that is known. `unit` may be "bytes"."""

    def advance(self, steps: int = 1) -> None:
        """More steps of the current stage are done."""

    def loss(self, curve: str, step: int, terms: Mapping[str, float]) -> None:
        """One point of the named training curve."""

    def device(self, description: str) -> None:
        """Where the work runs, such as "CPU (OpenVINO, bf16)"."""

    def note(self, sentence: str) -> None:
        """Something that the user should know about this run."""

    def should_finish(self) -> bool:
        """Whether the user asked to end training early and keep the result so far."""
        return False


SILENT = Progress()
