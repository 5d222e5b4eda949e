"""Features of texts that need no model: which words they use, and how they are written."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import scale
from sklearn.utils.extmath import randomized_svd

from clustering_core.arrays import Floats
from clustering_core.encoding.languages import FUNCTION_WORDS
from clustering_core.encoding.tokens import STOP_WORDS, tokenize

_HABITS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        *(r"!", r"\?", r",", r"\.(\s|$)", r"[;:]", r"\.\.\.|…", r"[()\[\]]", r"[\"“”]", r"\d+"),
        *(r"\w['’]\w", r"\b[A-Z]{3,}\b", r"\b[A-Z][a-z]", r"(^|[.!?] )[a-z]", r"[#@]\w", r"\n"),
        *(
            r"\b\w{1,3}\b",
            r"\b\w{9,}\b",
            r"[\U0001f300-\U0001faff]|[:;]-?[()D]",
            r"(?i)\b(i|my|me)\b",
        ),
        *(r"(?i)\byour?\b", r"(?i)\b(we|our)\b", r"(?i)\b(the|of|which)\b", r"\w(ed|tion|ment)\b"),
    )
]


def content_words(text: str) -> list[str]:
    """The text's words without stop words."""
    return [word for word in tokenize(text) if word not in STOP_WORDS]


def term_counts(
    texts: Sequence[str], analyzer: Callable[[str], list[str]] = content_words
) -> csr_matrix:
    """Sparse (texts, words) counts of the words that more than one text uses."""
    vectorizer = CountVectorizer(
        # The empty word keeps the vocabulary from being empty.
        analyzer=lambda text: analyzer(text) or [""],
        max_features=30_000,
        dtype=np.float32,
    )
    counts = vectorizer.fit_transform(texts)
    shared = counts.getnnz(axis=0) > 1
    return counts[:, shared] if shared.any() else counts


def usage(texts: Sequence[str]) -> Floats:
    """Like `terms` with the stop words too, which tell kinds of text apart, in 128 columns."""
    return latent(term_counts(texts, tokenize), 128)


def terms(texts: Sequence[str]) -> Floats:
    """Latent semantic analysis of the words: up to 256 columns, by falling singular value."""
    return latent(term_counts(texts), 256)


def spelling(texts: Sequence[str]) -> Floats:
    """Letters, letter pairs and function words, which tell languages apart whatever the topic."""

    def marks(text: str) -> list[str]:
        words = tokenize(text[:2000])
        letters = f" {' '.join(word for word in words if word.isalpha())} "
        common = [f"<{name}>" for w in words for name, own in FUNCTION_WORDS.items() if w in own]
        # Unicode keeps each script in its own range; Chinese characters span many such blocks.
        scripts = [f"<{min(ord(c) >> 7, 0x62)}>" for c in letters if ord(c) > 0x24F]
        return [*map(str.__add__, letters, letters[1:]), *common, *scripts]

    return latent(term_counts(texts, marks), 32, weighted=False)


def style(texts: Sequence[str]) -> Floats:
    """Length, and the rates of punctuation marks, capitals, pronouns and long and short words."""
    sizes = np.array([max(len(text.split()), 1) for text in texts])[:, None]
    counts = np.array([[len(habit.findall(text)) for habit in _HABITS] for text in texts])
    columns = np.hstack([np.log(sizes), np.sqrt(counts / sizes)])
    return scale(columns).clip(-3, 3).astype(np.float32)


def latent(counts: csr_matrix, width: int, weighted: bool = True) -> Floats:
    """(texts, at most width) leading singular directions of the counts, by default of TF-IDF."""
    matrix = TfidfTransformer(sublinear_tf=weighted, use_idf=weighted).fit_transform(counts)
    _, _, axes = randomized_svd(
        matrix, min(width, *matrix.shape), n_iter=2, random_state=0, transpose=False
    )
    return np.asarray(matrix @ axes.T, np.float32)
