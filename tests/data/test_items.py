import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from clustering_core.data.load import load
from clustering_core.errors import InputError

INPUTS = {
    "images": np.array([1, 2, 1], np.uint8)[:, None, None] * np.ones((3, 5, 5), np.uint8),
    "texts": ["one", "two", "one"],
    "table": pd.DataFrame({"x": [1.5, 2, 1.5], "kind": ["a", "b", "a"]}),
    "vectors": np.array([[1, 2], [3, 4], [1, 2]]),
}


@pytest.mark.parametrize("kind", INPUTS)
def test_keys_follow_the_content_through_take_and_joined(kind):
    items = load(INPUTS[kind]).items
    first, second, third = items.keys
    assert items.kind == kind
    assert first == third != second
    assert items.take([1]).joined(items.take(np.array([2, 1]))).keys == (second, first, second)


def test_only_fitting_items_join():
    vectors, table = load(INPUTS["vectors"]).items, load(INPUTS["table"]).items
    with pytest.raises(InputError, match="table instead of vectors"):
        vectors.joined(table)
    with pytest.raises(InputError, match="3 numbers each"):
        vectors.joined(load(np.eye(3)).items)
    with pytest.raises(InputError, match='no column "kind"'):
        table.joined(load(INPUTS["table"][["x"]]).items)


def test_pixels_have_a_file_too():
    png = load(INPUTS["images"]).items.read_bytes(1)
    np.testing.assert_array_equal(Image.open(io.BytesIO(png)), INPUTS["images"][1])


def test_a_vector_file_is_mapped_not_copied(tmp_path):
    np.save(tmp_path / "v.npy", np.eye(3, dtype=np.float32))
    loaded = load(tmp_path / "v.npy")
    assert loaded.ids == ["1", "2", "3"]
    assert isinstance(loaded.items.values.base.base, np.memmap)


def test_vectors_that_are_not_finite_keep_their_row():
    loaded = load(np.array([[1, 2], [np.nan, 0], [np.inf, -np.inf], [1e300, 0], [3, 4]]))
    assert loaded.items.values.tolist() == [[1, 2], [3, 4]]
    assert loaded.items.values.dtype == np.float32
    assert list(loaded.notes) == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([{"a": 1}]), "not a plain NumPy array"),
        (np.array(["a"]), "not real numbers"),
        (np.zeros((2, 2, 2)), r"shape \(2, 2, 2\)"),
        (np.zeros((0, 2)), "holds no items"),
    ],
)
def test_other_arrays_are_refused(tmp_path, array, cause):
    np.save(tmp_path / "v.npy", array)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "v.npy")
