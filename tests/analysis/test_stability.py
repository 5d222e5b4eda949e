import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import make_blobs, make_moons

from clustering_core.analysis.kmeans import kmeans
from clustering_core.analysis.stability import stability
from clustering_core.methods.auto import Auto


@pytest.mark.parametrize(
    "sample",
    [
        make_blobs(400, 8, centers=4, random_state=0),
        make_blobs([900, 60, 20], 8, cluster_std=2, random_state=1),
        make_moons(600, noise=0.05, random_state=0),
        (np.repeat(np.eye(3), 20, axis=0), np.repeat(range(3), 20)),
    ],
    ids=["even", "uneven", "curved", "repeated"],
)
def test_real_groups_are_solid(sample):
    found = stability(*sample)
    assert set(found.verdicts) == {"solid"}
    assert found.verdict.endswith("groups are solid.")


@pytest.mark.parametrize("width", [2, 10, 100])
@pytest.mark.parametrize("draw", ["random", "standard_normal"])
def test_noise_is_unstable(width, draw):
    x = getattr(np.random.default_rng(0), draw)((600, width))
    model = Auto(4).fit(x)
    for space, labels in ((model.embedding_, model.labels_), (x, kmeans(x, 4).labels)):
        found = stability(space, labels)
        assert "solid" not in found.verdicts
        assert found.verdict.startswith("This grouping is unstable")


def test_only_the_halves_of_a_split_group_dissolve():
    x, labels = make_blobs(900, 8, centers=3, random_state=0)
    labels[(labels == 2) & (x[:, 0] > np.median(x[labels == 2, 0]))] = 3
    found = stability(x, labels)
    assert found.verdicts == ("solid", "solid", "unstable", "unstable")
    assert found.verdict == "Of the 4 groups, 2 are solid and 2 are unstable."


@settings(max_examples=40)
@given(
    arrays(
        np.int64,
        st.tuples(st.integers(1, 60), st.just(3)),
        elements=st.integers(-1, 5),
        fill=st.nothing(),
    ),
    st.integers(1, 7),
)
def test_any_labelling_gets_one_score_a_label(table, values):
    found = stability((table[:, 1:] % values).astype(np.float32), table[:, 0])
    assert len(found.scores) == len(found.verdicts) == table[:, 0].max() + 1
    assert ((found.scores >= 0) & (found.scores <= 1)).all()


@pytest.mark.parametrize("count", [50, 100])
@pytest.mark.parametrize("width", [10, 50, 384])
def test_a_little_noise_is_unstable_and_as_few_real_items_are_solid(count, width):
    """So few items now and then fall into loose groups by chance, but never into solid ones."""
    noises = np.random.default_rng(0).standard_normal((4, count, width))
    models = [Auto(k).fit(noise) for noise in noises for k in (2, 3, 4)]
    found = [stability(model.embedding_, model.labels_) for model in models]
    assert sum(one.verdict.startswith("This grouping is unst") for one in found) >= 11
    assert not any("solid" in one.verdicts for one in found)
    real = stability(*make_blobs(count, width, centers=3, cluster_std=2, random_state=0))
    assert real.verdict == "All 3 groups are solid."
