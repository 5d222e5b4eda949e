"""Small pieces of the sentences and names that every interface shows."""

from collections.abc import Iterable, Sequence

NOUNS = {"images": "picture", "texts": "text", "table": "row", "vectors": "vector"}
"""What one item of each kind of data is called."""
SCORE_NAMES = {"acc": "ACC", "nmi": "NMI", "ari": "ARI", "jaccard": "Pair Jaccard"}
"""The heading of each field of `metrics.Scores`."""


def listed(words: Sequence[str]) -> str:
    """Such as "colour, shape and pose"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def listing(names: Iterable[str], most: int = 8) -> str:
    """Quoted names on one line, such as '"a", "b" and 3 more'."""
    every = list(names)
    shown = [f'"{" ".join(name.split())[:60]}"' for name in every[:most]]
    if len(every) > most:
        shown.append(f"{len(every) - most:,} more")
    return listed(shown)


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def numbered_repeats(names: Iterable[str]) -> list[str]:
    """The names, with " (2)", " (3)" and so on after those that came before."""
    every = list(names)
    taken, repeats, result = set(every), dict[str, int](), []
    for name in every:
        new = name
        while name in repeats and new in taken:
            repeats[name] += 1
            new = f"{name} ({repeats[name]})"
        repeats.setdefault(name, 1)
        taken.add(new)
        result.append(new)
    return result
