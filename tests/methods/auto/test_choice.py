import numpy as np
import pytest

from clustering_core.analysis.terrain import Terrain
from clustering_core.methods.auto import choice


@pytest.mark.parametrize(
    ("items", "gains", "winner"),
    [
        (2000, (-0.02, 0.013, 0.015), 0),
        (10_000, (0.018, 0.011, 0.001), 1),
        (2000, (-0.2, -0.1, 0.09), 0),
        (2000, (-0.02, 0, 0.045), 3),
        (200, (0.04, 0.04, 0.05), 0),
    ],
    ids=["near tie", "many items", "one cheap cut", "clear gain", "few items"],
)
def test_the_favourite_yields_only_to_a_clear_gain(monkeypatch, items, gains, winner):
    terrain = Terrain(np.random.default_rng(0).random((items, 2), np.float32), 5, 4, 0)
    # The second group of each option has one more member than its position.
    options = [(np.arange(items) <= at).astype(int) for at in range(4)]
    monkeypatch.setattr(choice, "challengers", lambda *_: options[1:])
    monkeypatch.setattr(choice, "refined", lambda _, labels, *__: labels)
    monkeypatch.setattr(choice, "cost", lambda _, labels: -(0, *gains)[labels.sum() - 1])
    assert np.array_equal(choice.best(terrain, options[0], None), options[winner])
