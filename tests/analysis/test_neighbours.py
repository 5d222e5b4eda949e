from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from clustering_core.analysis import neighbours

POINTS, QUERIES = np.random.default_rng(0).standard_normal((2, 60, 5), np.float32)
ROOMY = 8 * 1024**3


@pytest.mark.parametrize("has_faiss", {neighbours.HAS_FAISS, False})
@pytest.mark.parametrize("k", [1, 7, 100])
def test_both_searches_find_the_nearest_points(monkeypatch, has_faiss, k):
    monkeypatch.setattr(neighbours, "HAS_FAISS", has_faiss)
    indices, distances = neighbours.search(POINTS, QUERIES, k)
    every = cdist(QUERIES, POINTS)
    assert indices.tolist() == every.argsort()[:, :k].tolist()
    assert distances == pytest.approx(np.sort(every)[:, :k], abs=1e-4)
    assert (indices.dtype, distances.dtype) == (np.int64, np.float32)


@pytest.mark.parametrize(
    ("capability", "free", "queries", "moved"),
    [
        ((8, 6), ROOMY, 60, True),
        ((8, 6), ROOMY, 1, False),
        ((8, 6), 10**9, 60, False),
        ((6, 1), ROOMY, 60, False),
        ((12, 0), ROOMY, 60, False),
    ],
)
def test_only_a_large_search_on_a_fit_card_moves(monkeypatch, capability, free, queries, moved):
    faiss, asked = pytest.importorskip("faiss"), []
    monkeypatch.setattr(neighbours, "GPU_LEAST_PAIRS", 1000)
    monkeypatch.setattr(neighbours, "device", SimpleNamespace(has_gpu=lambda: True))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (free, ROOMY))
    monkeypatch.setattr(faiss, "get_num_gpus", lambda: asked.append("count") or 1)
    monkeypatch.setattr(faiss, "index_cpu_to_all_gpus", lambda i, ngpu: asked.append("move") or i)
    neighbours.search(POINTS, QUERIES[:queries], 3)
    assert asked == ["count", "move"] * moved
