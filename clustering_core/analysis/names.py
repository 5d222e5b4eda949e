"""Short, distinct names for groups, from whatever sets each apart."""

from collections import Counter
from collections.abc import Sequence

from clustering_core.clustering import Clustering
from clustering_core.data.items import Images, Items, Table, Texts
from clustering_core.progress import SILENT, Progress

LONGEST = 32
"""A name stops growing before it passes this many characters, unless another group has it too."""


def name_groups(
    items: Items, clustering: Clustering, progress: Progress = SILENT
) -> tuple[str, ...]:
    """One name per group; "Group 3" where nothing sets it apart. The user's own names stay."""
    if clustering.named:
        return clustering.groups
    progress.stage("Naming the groups")
    labels, k = clustering.labels, len(clustering.groups)
    if isinstance(items, Texts):
        from clustering_core.analysis.keywords import count_terms, keywords

        found = keywords(count_terms(items.texts), labels, k, most=12)
        return distinct_names([_varied(list(words)) for words in found], usual=3)
    if isinstance(items, Table):
        from clustering_core.analysis.traits import traits

        phrases = [[trait.phrase for trait in each] for each in traits(items.frame, labels, k)]
        return distinct_names(phrases, usual=2)
    if isinstance(items, Images):
        from clustering_core.analysis.picture_words import picture_words

        return distinct_names(picture_words(items, clustering, progress), usual=1)
    return distinct_names([[]] * k, usual=1)


def distinct_names(phrases: Sequence[Sequence[str]], usual: int) -> tuple[str, ...]:
    """Join each group's first `usual` phrases; namesakes take one more phrase, then a number."""
    lengths = [
        max((n for n in range(1, usual + 1) if len(", ".join(own[:n])) <= LONGEST), default=1)
        for own in phrases
    ]
    uses = Counter(frozenset(own[:n]) for own, n in zip(phrases, lengths, strict=True))
    names: list[str] = []
    for group, (own, n) in enumerate(zip(phrases, lengths, strict=True)):
        name = ", ".join(own[: n + (uses[frozenset(own[:n])] > 1)]) or f"Group {group + 1}"
        numbered = (f"{name} {number}" for number in range(2, len(phrases) + 2))
        names.append(name if name not in names else next(x for x in numbered if x not in names))
    return tuple(names)


def _varied(words: list[str]) -> list[str]:
    """Without words that only lengthen or shorten an earlier one, as a plural does."""
    kept: list[str] = []
    for word in words:
        if not any(word.startswith(other) or other.startswith(word) for other in kept):
            kept.append(word)
    return kept
