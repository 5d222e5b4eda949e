"""From the user's words to how well each fits each item, so that nobody has to write prompts."""

import re
from collections.abc import Sequence

import numpy as np

from clustering_core.analysis.picture_words import vocabularies
from clustering_core.arrays import Floats
from clustering_core.encoding.phrases import embed_phrases
from clustering_core.interests.question import Question

COLORS = ("red", "yellow", "green", "blue", "black", "white")
NEUTRAL = "unknown"
_NEGATION = re.compile(r"(?:(?:no|not|without|non|other than)[\s_-]+)(?:an?\s+|any\s+)?(.+)", re.I)


def negated(word: str) -> str | None:
    """What "no sunglasses" or "without a hat" denies, or None where the word denies nothing."""
    match = _NEGATION.fullmatch(word)
    return match[1] if match else None


def picture_scores(question: Question) -> Floats:
    """(items, words) cosines with sentences that put each word in the collection's context."""
    context = common_subject(question)
    if context:
        forms = ["{w} {c}", "a {c} of {w}", "a {c} whose {n} is {w}"]
    else:
        # A model that has mostly seen red cherries needs telling that the colour is open.
        forms = [f"a {color} {{w}}" for color in COLORS]
    return _scores(question, question.features.block("captions"), forms, context)


def text_scores(question: Question) -> Floats:
    """(items, words) cosines with each text as a whole and with its opening."""
    features = question.features
    x = (features.block("meaning") + features.block("opening")) / 2
    return _scores(question, x, ["{w}", "{n}: {w}"], "")


def common_subject(question: Question) -> str:
    """What most of the pictures show, such as "playing card", or "" where they vary."""
    features = question.features
    sentence, subjects = max(vocabularies(), key=lambda vocabulary: len(vocabulary.words))
    phrases = [sentence.format(subject) for subject in subjects]
    vectors = embed_phrases(features.items, phrases, features.progress)
    wins = np.bincount((features.block("captions")[:1000] @ vectors.T).argmax(axis=1))
    subject = subjects[wins.argmax()]
    is_asked_for = any(subject in word.lower() for word in question.words)
    return subject if wins.max() > wins.sum() / 2 and not is_asked_for else ""


def _scores(question: Question, x: Floats, forms: Sequence[str], context: str) -> Floats:
    """Encoders do not understand "no": a denial is its word mirrored about a neutral one."""
    denied = [negated(word) for word in question.words]
    stated = [denial or word for word, denial in zip(question.words, denied, strict=True)]
    phrases = [f.format(w=w, c=context, n=question.name) for w in (*stated, NEUTRAL) for f in forms]
    vectors = embed_phrases(question.features.items, phrases, question.features.progress)
    scores = x @ vectors.reshape(len(stated) + 1, len(forms), -1).mean(axis=1).T
    mirrored = [denial is not None for denial in denied]
    return np.where(mirrored, 2 * scores[:, -1:] - scores[:, :-1], scores[:, :-1])
