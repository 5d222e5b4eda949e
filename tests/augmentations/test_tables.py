import numpy as np
import pytest

from clustering_core.augmentations.tables import augment_rows

ROWS = np.arange(500, dtype=np.float32)[:, None] * np.array([1, 10, 100], np.float32)


def test_a_full_swap_takes_every_value_from_one_other_row():
    swapped = augment_rows(ROWS, {"swap": 1}, np.random.default_rng(0))
    np.testing.assert_array_equal(swapped[:, 1], 10 * swapped[:, 0])
    np.testing.assert_array_equal(swapped[:, 2], 10 * swapped[:, 1])
    assert (swapped[:, 1] != ROWS[:, 1]).all()


def test_jitter_follows_each_columns_spread():
    noise = augment_rows(ROWS, {"jitter": 1}, np.random.default_rng(0)) - ROWS
    assert noise.std(axis=0) / ROWS.std(axis=0) == pytest.approx([0.5] * 3, abs=0.05)


def test_a_single_row_stays():
    swapped = augment_rows(ROWS[7:8], {"swap": 1, "jitter": 1}, np.random.default_rng(0))
    np.testing.assert_array_equal(swapped, ROWS[7:8])
