"""Words for groups of pictures, from an image-text model and the lists in assets/vocabulary.

Each list covers one way in which pictures differ. Its first line is the sentence that the model
reads, with {} for the word; every other line is a word.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from clustering_core.analysis.notable import representative
from clustering_core.arrays import Floats, Ints, group_means
from clustering_core.clustering import Clustering
from clustering_core.data.items import Images
from clustering_core.encoding import hub
from clustering_core.encoding.features import Features
from clustering_core.encoding.models import CAPTIONS
from clustering_core.encoding.phrases import embed_phrases
from clustering_core.paths import ASSETS
from clustering_core.progress import Progress

LOOKED_AT = 64
"""About this many pictures are encoded in all, and from 4 to 12 of each group."""
SHARPNESS = 110.0
"""The factor by which the model turns cosines into logits."""
WEAKEST_CONTRAST = 0.4
SLACK = 0.04


class Vocabulary(NamedTuple):
    """Words that exclude one another, and the sentence in which the model reads them."""

    sentence: str
    words: list[str]


def vocabularies() -> list[Vocabulary]:
    """The lists that come with the product."""
    files = sorted((ASSETS / "vocabulary").glob("*.txt"))
    lines = (file.read_text(encoding="utf-8").splitlines() for file in files)
    return [Vocabulary(sentence, words) for sentence, *words in lines]


def picture_words(images: Images, clustering: Clustering, progress: Progress) -> list[list[str]]:
    """For each group, the words that set it apart, the best first.

    Names are not worth a download: without the model on disk there are no words.
    """
    k = len(clustering.groups)
    if not hub.is_on_disk(CAPTIONS.model) or np.count_nonzero(clustering.sizes) < 2:
        return [[] for _ in range(k)]
    each = int(np.clip(LOOKED_AT // k, 4, 12))
    rows = np.concatenate([representative(clustering, group, each) for group in range(k)])
    pictures = Features(images.take(rows), progress).block("captions")
    lists = vocabularies()
    sentences = [sentence.format(word) for sentence, words in lists for word in words]
    cosines = pictures @ embed_phrases(images, sentences, progress).T
    return contrasted(cosines, [words for _, words in lists], clustering.labels[rows], k)


def contrasted(cosines: Floats, lists: list[list[str]], labels: Ints, k: int) -> list[list[str]]:
    """Choose words from the (pictures, words of all lists) cosines.

    A word's contrast is how much likelier it is, within its list, for the group's pictures than
    for the other groups'. The list with the most contrast over all groups comes first, so that the
    names are of one kind: all colours for a grouping by colour.
    """
    present = np.bincount(labels, minlength=k) > 0
    best = cosines.max(axis=1, keepdims=True)
    options = []
    ends = np.cumsum([len(words) for words in lists])[:-1]
    for words, own in zip(lists, np.split(cosines, ends, axis=1), strict=True):
        # "None of these" competes too, or a list of poses would give every fruit a pose.
        chances = softmax(SHARPNESS * np.hstack([own, best - SLACK]), axis=1)[:, :-1]
        inside = group_means(chances, labels, k)
        contrast = inside - (inside.sum(axis=0) - inside) / max(present.sum() - 1, 1)
        options.append((np.take(words, contrast.argmax(axis=1)), contrast.max(axis=1)))
    options.sort(key=lambda option: -option[1][present].mean())
    return [
        [str(words[group]) for words, contrast in options if contrast[group] >= WEAKEST_CONTRAST]
        for group in range(k)
    ]
