"""The parts of TCSS, MIKAN, ICBPC and CMClusts that are not losses."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.interpolate import BSpline
from torch.nn import functional as F

from clustering_core.methods.boosting import reliable_rows
from clustering_core.methods.cmclusts import refine_centres
from clustering_core.methods.fixed_centres import even_centres
from clustering_core.methods.networks.kan import KanLayer, spline_bases
from clustering_core.methods.networks.stacked import stacked_mlp
from clustering_core.methods.stages import Groups, find_groups
from clustering_core.methods.structure import dynamic_omega, first_centres, shared_neighbours
from clustering_core.methods.tag_bank import TagBank
from clustering_core.methods.tcss import halving
from clustering_core.methods.transport import transport_plan


def normal(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(0))


def omega(first, second):
    points = torch.tensor([*first, *second], dtype=torch.float32)[:, None]
    labels = torch.tensor([0] * len(first) + [1] * len(second))
    centres = torch.stack([points[labels == group].mean(dim=0) for group in (0, 1)])
    return float(dynamic_omega(points, Groups(labels, centres)))


def test_centres_are_refined_outwards_by_the_separation():
    refined = refine_centres(torch.tensor([[-1.0], [1.0]]), 0.1)
    assert refined.flatten().tolist() == approx([-1.1, 1.1], abs=2e-3)


def test_omega_ignores_scale_and_duplication():
    assert omega([-1, 1], [3, 5]) == omega([-7, 7], [21, 35]) == omega([-1, 1] * 3, [3, 5] * 3)
    assert omega([-1, 1], [3, 5]) == 1 / 16


def test_omega_is_clipped():
    assert omega([-1, 1], [-2, 2]) == omega([0, 0], [0, 0]) == 1
    assert omega([0, 0], [5, 5]) == approx(1e-3)


def test_the_first_centres_keep_neighbours_together_where_the_squared_error_would_not():
    wide = torch.linspace(-4, 4, 60)
    points = torch.cat([wide, wide / 20 + 9, wide / 20 + 11.5])[:, None]
    assert (find_groups(points, 3, 0).centres < 4).sum() == 2
    assert sorted(first_centres(points, points.numpy(), 3, 0, 40).flatten().tolist()) == approx(
        [0, 9, 11.5], abs=0.1
    )


def test_shared_neighbours_have_the_least_sum_of_distances():
    streams = normal(2, 13, 3)
    sums = torch.cdist(streams, streams).sum(dim=0).fill_diagonal_(math.inf)
    assert torch.equal(shared_neighbours(streams, 3), sums.argsort(dim=1)[:, :3])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=12))
def test_no_negative_shares_its_anchors_tag(stored):
    tags = torch.tensor(stored)
    bank = TagBank(len(tags), 4, 4)
    bank.store(torch.arange(len(tags)), F.one_hot(tags, 4).float(), tags)
    where, vectors = bank.replacements(tags, torch.Generator().manual_seed(0))
    negatives = torch.where(where, vectors.argmax(dim=1), tags)
    assert (negatives != tags[:, None]).all() if len(set(stored)) > 1 else not where.any()


def test_the_rate_halves_every_300_epochs_after_the_first_100():
    assert [halving(epoch) for epoch in (0, 399, 400, 700)] == [1, 1, 0.5, 0.25]


def test_a_label_that_its_neighbours_contradict_is_unreliable():
    labels = torch.arange(80) // 40
    points = normal(80, 2) + 20 * labels[:, None]
    labels[0] = 1
    reliable = reliable_rows(points, labels, 2)
    assert not reliable[0] and reliable[40:].all()


def test_splines_sum_to_one_and_match_scipy():
    x = torch.linspace(-1, 1, 57, dtype=torch.float64)
    expected = BSpline.design_matrix(x.numpy(), np.arange(-8, 9) / 5, 3).toarray()
    assert spline_bases(x, 10).numpy() == approx(expected)
    assert spline_bases(x, 10).sum(dim=1).numpy() == approx(1)
    at_knot = spline_bases(torch.zeros(1), 10)
    assert at_knot[at_knot > 0].tolist() == approx([1 / 6, 2 / 3, 1 / 6])


@torch.no_grad()
def test_a_kan_layer_sums_one_function_per_connection():
    layer, x = KanLayer(3, 2, grid=5), normal(1, 3)
    layer.coefficients.copy_(normal(2, 3, 8))
    squashed = F.layer_norm(x, (3,)).tanh()[0]
    for j in range(2):
        slow = sum(
            layer.base.weight[j, i] * F.silu(value)
            + layer.scales[j, i] * layer.coefficients[j, i] @ spline_bases(value, 5)
            for i, value in enumerate(squashed)
        )
        assert layer(x)[0, j] == approx(float(slow), abs=1e-5)


def test_transport_spans_from_the_predictions_to_equal_groups():
    log_soft = (normal(60, 3) + torch.tensor([2.0, 0, 0])).log_softmax(dim=1)
    assert torch.equal(transport_plan(log_soft, 0.1, 0).argmax(dim=1), log_soft.argmax(dim=1))
    assert transport_plan(log_soft, 0.1, math.inf).mean(dim=0).numpy() == approx(1 / 3, abs=1e-4)


def test_transport_matches_the_plain_iteration():
    soft = normal(20, 3).softmax(dim=1)
    kernel, v = soft.double().numpy() ** (1 / 0.5), np.ones(3)
    for _ in range(200):
        v = (1 / 3 / (kernel.T @ (1 / 20 / (kernel @ v)))) ** (0.3 / 0.8)
    expected = kernel * v / (kernel @ v)[:, None]
    assert transport_plan(soft.log(), 0.5, 0.3).numpy() == approx(expected, abs=1e-5)


@pytest.mark.parametrize(("k", "width"), [(2, 1), (4, 3), (10, 60)])
def test_centres_form_a_regular_simplex(k, width):
    centres = even_centres(k, width)
    expected = (torch.eye(k) * k - 1) / (k - 1)
    torch.testing.assert_close(centres @ centres.T, expected)
    torch.testing.assert_close(centres.sum(dim=0), torch.zeros(width))


def test_six_centres_in_three_dimensions_repel_into_an_octahedron():
    centres = even_centres(6, 3)
    cosines = (centres @ centres.T).sort(dim=1).values.numpy()
    assert cosines == approx(np.tile([-1, 0, 0, 0, 0, 1], (6, 1)), abs=0.02)


def test_stacked_networks_are_independent():
    network = stacked_mlp(3, 4, 5, 2)
    network(normal(6, 4))[1].sum().backward()
    touched = network[0].weight.grad.abs().sum(dim=(1, 2)) > 0
    assert touched.tolist() == [False, True, False]
