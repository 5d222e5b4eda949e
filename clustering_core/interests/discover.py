"""Proposing the distinct groupings that a collection holds."""

from collections.abc import Iterator

from clustering_core.errors import InputError
from clustering_core.interests.question import Question, Space


def discover(question: Question, most: int) -> Iterator[tuple[str, Question, Space]]:
    """Up to `most` groupings, each with a title."""
    raise InputError("Discover is not built yet.")
