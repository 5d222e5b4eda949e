"""The topic lens. Sentence encoders are trained to see topics, so `auto` itself finds them."""

from clustering_core.interests.question import Question, Space
from clustering_core.methods.auto import fit_auto
from clustering_core.methods.task import Task


def topic(question: Question) -> Space:
    """The same groups as one clustering with no interest."""
    features = question.features
    task = Task(
        features=features,
        basis=question.basis,
        k=question.k,
        seed=question.seed,
        progress=features.progress,
        name=question.name,
    )
    fit = fit_auto(task)
    return Space(values=fit.space, basis=fit.basis, labels=fit.labels, notes=fit.notes)
