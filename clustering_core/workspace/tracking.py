"""Turning the calls of `Progress` into a status that another thread or process can show."""

import time
from collections.abc import Callable

from pydantic import BaseModel, ConfigDict

from clustering_core.progress import Progress

PUBLISH_SECONDS = 0.25


class Status(BaseModel):
    """How far a piece of work is."""

    model_config = ConfigDict(frozen=True)

    stage: str = "Waiting to start"
    done: int = 0
    total: int | None = None
    unit: str = "items"
    seconds_left: float | None = None
    """In this stage, at its pace so far."""
    device: str = ""
    notes: tuple[str, ...] = ()

    @property
    def fraction(self) -> float:
        """The share of this stage that is done, from 0 to 1."""
        return min(self.done / self.total, 1.0) if self.total else 0.0


class Tracker(Progress):
    """Publishes each new stage at once, and steps within it a few times a second."""

    def __init__(self, publish: Callable[[Status], None]) -> None:
        self._publish = publish
        self.status = Status()
        self._done = 0
        self._began = self._published = time.monotonic()

    def stage(self, name: str, total: int | None = None, unit: str = "items") -> None:
        self._done, self._began = 0, time.monotonic()
        self._update(stage=name, total=total and int(total), unit=unit)

    def advance(self, steps: int = 1) -> None:
        self._done += int(steps)
        if time.monotonic() - self._published >= PUBLISH_SECONDS:
            self._update()

    def device(self, description: str) -> None:
        if description != self.status.device:
            self._update(device=description)

    def note(self, sentence: str) -> None:
        if sentence not in self.status.notes:
            self._update(notes=(*self.status.notes, sentence))

    def _update(self, **changes: object) -> None:
        self._published = time.monotonic()
        status = self.status.model_copy(update=changes)
        left = None
        if status.total and self._done:
            pace = (self._published - self._began) / self._done
            left = pace * max(status.total - self._done, 0)
        self.status = status.model_copy(update={"done": self._done, "seconds_left": left})
        self._publish(self.status)
