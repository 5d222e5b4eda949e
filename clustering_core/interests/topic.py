"""The topic lens. Sentence encoders are trained to see topics, so `auto` itself finds them."""

from clustering_core.interests.question import Question, Space
from clustering_core.methods.auto import fit_auto


def topic(question: Question) -> Space:
    """The same groups as one clustering with no interest."""
    return Space.of(fit_auto(question.task()))
