import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from clustering_core.analysis import merging
from clustering_core.analysis.metrics import accuracy


@pytest.mark.parametrize(
    ("rule", "method"), [(merging.by_variance, "ward"), (merging.by_distance, "average")]
)
@settings(max_examples=20)
@given(seed=st.integers(0, 1000), k=st.integers(1, 15))
def test_weighted_fragments_merge_as_their_items_would_in_scipy(rule, method, seed, k):
    rng = np.random.default_rng(seed)
    centres, sizes = rng.random((15, 3)), rng.integers(1, 5, 15)
    expected = fcluster(linkage(np.repeat(centres, sizes, axis=0), method), k, "maxclust")
    found = merging.cut(rule(centres, sizes.astype(float)), k)
    assert accuracy(expected, np.repeat(found, sizes)) == 1


@settings(max_examples=20)
@given(seed=st.integers(0, 1000))
def test_links_merge_as_an_exhaustive_search_would(seed):
    links = np.random.default_rng(seed).random((10, 10)) ** 4
    links += links.T
    groups = [[i] for i in range(10)]
    while len(groups) > 3:
        a, b = max(
            ((a, b) for a in groups for b in groups if a < b),
            key=lambda pair: links[np.ix_(*pair)].sum() / np.prod([links[g].sum() for g in pair]),
        )
        groups = [g for g in groups if g not in (a, b)] + [a + b]
    found = merging.cut(merging.by_links(links), 3)
    assert sorted(np.flatnonzero(found == g).tolist() for g in range(3)) == sorted(
        map(sorted, groups)
    )
