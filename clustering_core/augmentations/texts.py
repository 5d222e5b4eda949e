"""Recipes applied to texts, word by word."""

import re
import unicodedata
from collections.abc import Sequence

from numpy.random import Generator

from clustering_core.augmentations.registry import Recipe, steps

# Chinese and Japanese are written without spaces, so there each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_NEEDLESS_SPACE = re.compile(rf"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")


def augment_texts(texts: Sequence[str], recipe: Recipe, rng: Generator) -> list[str]:
    """A changed copy of each text, never an empty one.

    A strength is the share of words that are dropped (at most half), substituted or shuffled, or
    the share of texts that lose their capitals or punctuation. Substitutes come from `texts`.
    """
    active = steps(recipe, "texts")
    originals = [_WORD.findall(text) for text in texts]
    vocabulary = [word for words in originals for word in words]
    changed = []
    for text, original in zip(texts, originals, strict=True):
        words = original
        for name, strength in active:
            words = _apply(name, strength, words, vocabulary, rng) or words
        changed.append(text if words == original else _NEEDLESS_SPACE.sub("", " ".join(words)))
    return changed


def _apply(
    name: str, strength: float, words: list[str], vocabulary: list[str], rng: Generator
) -> list[str]:
    if name == "lowercase":
        return [word.lower() for word in words] if rng.random() < strength else words
    if name == "strip_punctuation":
        bare = ("".join(c for c in word if unicodedata.category(c)[0] != "P") for word in words)
        return [word for word in bare if word] if rng.random() < strength else words
    draws = rng.random(len(words))
    if name == "drop_words":
        return [word for word, draw in zip(words, draws, strict=True) if draw >= strength / 2]
    places = (draws < strength).nonzero()[0]
    if name == "substitute":
        incoming = [vocabulary[rng.integers(len(vocabulary))] for _ in places]
    else:
        incoming = [words[place] for place in rng.permutation(places)]
    replaced = dict(zip(places.tolist(), incoming, strict=True))
    return [replaced.get(place, word) for place, word in enumerate(words)]
