"""The largest inputs that are accepted. Each is checked before the memory for it is taken."""

from dataclasses import dataclass

from clustering_core.errors import InputError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limit:
    """At most `most` of `unit`."""

    most: int
    unit: str

    def __str__(self) -> str:
        if self.unit == "bytes":
            return f"{self.most / MEGABYTE:,.0f} MB"
        return f"{self.most:,} {self.unit}"

    def check(self, amount: int, subject: str) -> None:
        """Refuse an amount past the limit. `subject` begins the sentence."""
        if amount > self.most:
            raise InputError(f"{subject} is over the limit of {self}.")


UPLOAD = Limit(2_000 * MEGABYTE, "bytes")
UNPACKED = Limit(100_000 * MEGABYTE, "bytes")
TABLE_FILE = Limit(2_000 * MEGABYTE, "bytes")
ITEM_FILE = Limit(250 * MEGABYTE, "bytes")
ITEMS = Limit(5_000_000, "items")
COLUMNS = Limit(50_000, "columns")
CELLS = Limit(100_000_000, "cells")
PIXELS = Limit(210_000_000, "pixels")
TEXT = Limit(10_000_000, "characters")
