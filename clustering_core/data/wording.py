"""Small pieces of the sentences that the readers write."""

from collections.abc import Iterable


def listing(names: Iterable[str], most: int = 8) -> str:
    """Quoted names on one line, such as '"a", "b" and 3 more'."""
    every = list(names)
    shown = [f'"{" ".join(name.split())[:60]}"' for name in every[:most]]
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
