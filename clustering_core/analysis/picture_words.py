"""Words for groups of pictures, from an image-text model and the lists in assets/vocabulary.

Each list covers one way in which pictures differ. Its first line is the sentence that the model
reads, with {} for the word; every other line is a word. The files in its folder "kinds" hold
words alone: finer subjects, for a collection that keeps to one kind of thing.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from clustering_core.analysis.notable import representative
from clustering_core.arrays import Floats, Ints, group_means
from clustering_core.clustering import Clustering
from clustering_core.data.items import Images
from clustering_core.encoding import hub
from clustering_core.encoding.features import Features
from clustering_core.encoding.models import CAPTIONS, COLOUR_BASIS
from clustering_core.encoding.phrases import embed_phrases
from clustering_core.paths import ASSETS
from clustering_core.progress import Progress

FOLDER = ASSETS / "vocabulary"
LOOKED_AT = 64
"""About this many pictures are encoded in all, and from 4 to 12 of each group."""
SHARPNESS = 110.0
"""The factor by which the model turns cosines into logits."""
SLACK = 0.055
"""A word whose cosine is this far below the group's best does not describe the group at all."""
SMALLEST_GAP = 0.005
SHUFFLES = 100
WEAKEST_LIST, WEAKEST_LEADING_WORD, WEAKEST_OTHER_WORD = 0.25, 0.16, 0.55
ONE_KIND = 0.75
"""Pictures keep to one kind of thing when this share of them show it."""


class Vocabulary(NamedTuple):
    """Words that exclude one another, and the sentence in which the model reads them."""

    sentence: str
    words: list[str]


def vocabularies() -> list[Vocabulary]:
    """The lists that come with the product."""
    return [_read(file) for file in sorted(FOLDER.glob("*.txt"))]


def _read(file: Path) -> Vocabulary:
    sentence, *words = file.read_text(encoding="utf-8").splitlines()
    return Vocabulary(sentence, words)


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

    def cosines(vocabulary: Vocabulary) -> Floats:
        sentences = [vocabulary.sentence.format(word) for word in vocabulary.words]
        return pictures @ embed_phrases(images, sentences, progress).T

    if clustering.basis == COLOUR_BASIS:
        lists = [_read(FOLDER / "colours.txt")]
    else:
        subjects = _read(FOLDER / "subjects.txt")
        lists = [each for each in vocabularies() if each != subjects]
        seen = [subjects.words[best] for best in cosines(subjects).argmax(axis=1)]
        lists.append(Vocabulary(subjects.sentence, finer_subjects(seen) or subjects.words))
    scores = np.hstack([cosines(each) for each in lists])
    return contrasted(scores, [words for _, words in lists], clustering.labels[rows], k)


def finer_subjects(seen: list[str]) -> list[str]:
    """The words for the kind of thing that nearly all the subjects seen are, if there is one.

    Among fruit a grape is then no "ball", and among flowers a hyacinth is no "blueberry".
    """
    files = sorted((FOLDER / "kinds").glob("*.txt"))
    kinds = (file.read_text(encoding="utf-8").splitlines() for file in files)
    return next((words for words in kinds if np.isin(seen, words).mean() >= ONE_KIND), [])


class _Offer(NamedTuple):
    """One list's best word for each group. The arrays have one entry per group."""

    words: list[str]
    contrast: Floats
    """How much likelier the word is, within its list, for this group than for the others."""
    gap: Floats
    """The same difference in cosines, which can be compared between lists of any length."""
    cosine: Floats


def contrasted(cosines: Floats, lists: list[list[str]], labels: Ints, k: int) -> list[list[str]]:
    """Choose each group's words from the (pictures, words of all lists) cosines.

    The list that tells the groups apart best leads, so that the names are of one kind: all colours
    for a grouping by colour. Words of other lists follow, and must be much clearer.
    """
    present, labels = np.unique(labels, return_inverse=True)
    parts = np.split(cosines, np.cumsum([len(words) for words in lists])[:-1], axis=1)
    offers = [_offer(words, part, labels) for words, part in zip(lists, parts, strict=True)]
    best = group_means(cosines, labels, len(present)).max(axis=1)
    apt = [(each.cosine >= best - SLACK) & (each.gap >= SMALLEST_GAP) for each in offers]
    real = [[_beats_chance(words, part, labels)] for words, part in zip(lists, parts, strict=True)]
    contrast = np.array([each.contrast for each in offers]) * apt * real
    leader = (contrast * [each.gap for each in offers]).sum(axis=1).argmax()
    merit = np.where(contrast >= WEAKEST_OTHER_WORD, contrast, 0)
    if offers[leader].contrast.mean() >= WEAKEST_LIST:
        merit[leader] = 2 * (contrast[leader] >= WEAKEST_LEADING_WORD)
    found: list[list[str]] = [[] for _ in range(k)]
    for at, group in enumerate(present):
        found[group] = [offers[i].words[at] for i in np.argsort(-merit[:, at]) if merit[i, at]]
    return found


def _beats_chance(words: list[str], cosines: Floats, labels: Ints) -> bool:
    """A few pictures can share a colour by luck: no shuffle of them may suit a list better."""
    rng = np.random.default_rng(0)
    shuffled = (_offer(words, cosines, rng.permutation(labels)) for _ in range(SHUFFLES))
    to_beat = _offer(words, cosines, labels).contrast.mean() + 1e-6
    return all(each.contrast.mean() <= to_beat for each in shuffled)


def _offer(words: list[str], cosines: Floats, labels: Ints) -> _Offer:
    k = labels.max() + 1
    # The model favours some words throughout. Removing all of that would promote absurd ones.
    chances = softmax(SHARPNESS * (cosines - cosines.mean(axis=0) / 2), axis=1)
    means = group_means(cosines, labels, k)
    contrast, gap = (
        (inside - inside.mean(axis=0)) * k / (k - 1)
        for inside in (group_means(chances, labels, k), means)
    )
    chosen = np.arange(k), contrast.argmax(axis=1)
    return _Offer([words[i] for i in chosen[1]], contrast[chosen], gap[chosen], means[chosen])
