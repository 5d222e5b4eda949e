import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

from clustering_core.analysis import projections, survey
from clustering_core.analysis.neighbours import neighbours
from clustering_core.analysis.projections import project
from clustering_core.errors import InputError
from clustering_core.progress import Progress

METHODS = list(projections.PROJECTIONS)


def clouds(count, width=12):
    labels = np.arange(count) % 4
    noise = np.random.default_rng(0).normal(size=(count, width))
    return (10 * np.eye(width)[labels] + noise).astype(np.float32), labels


@pytest.mark.parametrize("method", METHODS)
def test_neighbours_stay_neighbours_and_a_seed_repeats_the_map(method):
    digits = load_digits().data[:400].astype(np.float32)
    xy = project(digits, method, seed=3)
    assert trustworthiness(digits, xy) > 0.98
    np.testing.assert_array_equal(xy, project(digits, method, seed=3))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 3, 9, 10, 11, 40])
@pytest.mark.parametrize("width", [1, 5])
def test_each_distinct_item_has_one_spot_of_its_own(method, count, width):
    items = np.random.default_rng(0).normal(size=(count, width)).astype(np.float32)
    xy = project(np.tile(items, (3, 1)), method)
    assert np.isfinite(xy).all()
    np.testing.assert_array_equal(xy, np.tile(xy[:count], (3, 1)))
    assert len(np.unique(xy, axis=0)) == count


def test_the_order_of_the_rows_does_not_matter():
    space, _ = clouds(80)
    np.testing.assert_array_equal(project(space[::-1], "tsne")[::-1], project(space, "tsne"))


def test_items_beyond_the_sample_are_placed_inside_their_groups(monkeypatch):
    monkeypatch.setattr(survey, "MOST_LANDMARKS", 200)
    monkeypatch.setattr(survey, "CHUNK", 700)
    space, labels = clouds(2000)
    xy = project(space, "tsne")
    assert (labels[neighbours(xy, 5).indices] == labels[:, None]).all()
    assert len(np.unique(xy, axis=0)) > 1900


def test_progress_can_cancel_a_map():
    class Cancelling(Progress):
        def advance(self, steps=1):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        project(clouds(50)[0], "tsne", progress=Cancelling())


def test_an_unknown_map_is_refused():
    with pytest.raises(InputError, match="tsne or umap"):
        project(clouds(5)[0], "pca")
