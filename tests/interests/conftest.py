import pytest

import clustering_core as cc
from clustering_core.analysis.metrics import nmi


@pytest.fixture(scope="session")
def shapes():
    return cc.load("demo:shapes")


@pytest.fixture(scope="session")
def tickets():
    return cc.load("demo:tickets")


@pytest.fixture
def score():
    """The NMI of a one-clustering result against a collection's reference label."""
    return lambda result, collection, label: nmi(collection.reference(label), result.labels)
