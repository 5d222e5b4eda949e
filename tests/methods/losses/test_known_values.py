"""Values that can be worked out by hand."""

import math

import pytest
import torch
from pytest import approx
from torch.nn import functional as F

from clustering_core.methods.fixed_centres import even_centres
from clustering_core.methods.losses import assignment, distances, information
from clustering_core.methods.losses.centres import alignment_loss
from clustering_core.methods.losses.contrastive import info_nce
from clustering_core.methods.losses.discrepancy import discrepancy_loss, kernel_discrepancy
from clustering_core.methods.losses.hard_negatives import negative_losses
from clustering_core.methods.losses.neighbour import neighbour_loss
from clustering_core.methods.losses.redundancy import redundancy_loss
from clustering_core.methods.losses.triplet import triplet_loss, variance_loss

ORTHOGONAL = torch.tensor([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


def normal(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


def test_triplet_is_the_margin_for_equal_views_and_zero_beyond_it():
    anchors, views = normal(5, 3), normal(5, 3, seed=1)
    assert triplet_loss(anchors, views, views, 0.7) == approx(0.7)
    assert triplet_loss(anchors, anchors, anchors + 1, 0.7) == 0


def test_variance_of_identical_anchors():
    assert variance_loss(torch.ones(6, 4) / 2) == approx(0.49)


def test_soft_assignment_at_squared_distances_zero_and_one():
    soft = assignment.log_soft_assign(torch.zeros(1, 1), torch.tensor([[0.0], [1.0]])).exp()
    assert soft[0].tolist() == approx([2 / 3, 1 / 3])


def test_a_uniform_assignment_is_its_own_target():
    uniform = torch.full((5, 4), 0.25)
    torch.testing.assert_close(assignment.sharpened(uniform), uniform)
    assert assignment.divergence(uniform, uniform.log()) == approx(0)


def test_info_nce_of_identical_vectors():
    assert info_nce(torch.ones(6, 3), torch.ones(6, 3), 0.5) == approx(math.log(11))


def test_alignment_of_centres_one_away():
    reference = normal(5, 4)
    assert alignment_loss(reference + F.normalize(normal(3, 5, 4), dim=2), reference) == approx(3)


def test_neighbour_loss_of_uniform_assignments():
    loss = neighbour_loss(torch.full((3, 6, 4), 0.25), torch.full((3, 6, 3, 4), 0.25))
    assert loss == approx(9 * math.log(4))


def test_mutual_information_of_identity_and_of_independence():
    assert information.mutual_information(torch.eye(5)) == approx(math.log(5))
    independent = torch.outer(normal(4).exp(), normal(3).exp())
    assert information.mutual_information(independent) == approx(0, abs=1e-6)


def test_feature_information_of_orthogonal_and_identical_columns():
    assert information.feature_information_loss(ORTHOGONAL) == approx(-math.log(3))
    assert information.feature_information_loss(normal(8, 1).repeat(1, 3)) == approx(0, abs=1e-6)


def test_without_special_negatives_both_losses_are_info_nce():
    first, second = normal(6, 4), normal(6, 4, seed=1)
    losses = negative_losses(first, second, torch.zeros(6), 0.7, special=0)
    assert list(map(float, losses)) == approx([float(info_nce(first, second, 0.7))] * 3, rel=1e-5)


def test_a_cold_temperature_does_not_overflow():
    losses = negative_losses(normal(6, 4), normal(6, 4, seed=1), torch.arange(6) % 2, 1e-3, 3)
    assert torch.stack(losses).isfinite().all()


def test_distances_of_equal_orthogonal_and_opposite_vectors():
    cosines = torch.tensor([1.0, 0, -1])
    assert distances.cosine(cosines).tolist() == [0, 2, 4]
    assert distances.euclidean(cosines).tolist() == approx([0, 2**0.5, 2], abs=1e-3)
    assert distances.squared_cosine(cosines).tolist() == [0, 1, 4]


@pytest.mark.parametrize("distance", distances.DISTANCES.values())
def test_no_discrepancy_on_the_centres_and_none_added_by_rotation(distance):
    centres, shares = even_centres(3, 4), torch.full((3,), 1 / 3)
    on_centres = centres[[2, 0, 1, 1, 0, 2]]
    assert discrepancy_loss(on_centres, centres, shares, distance) == approx(0, abs=2e-3)
    points, turn = F.normalize(normal(6, 4), dim=1), torch.linalg.qr(normal(4, 4)).Q
    turned = discrepancy_loss(points @ turn, centres @ turn, shares, distance)
    assert turned == approx(float(discrepancy_loss(points, centres, shares, distance)), abs=2e-3)


def test_discrepancy_of_everything_on_one_of_two_centres():
    pooled = even_centres(2, 3)[[0, 0, 0, 0, 0, 1]]
    signed = torch.tensor([0.25] * 4 + [-0.5] * 2)
    loss = kernel_discrepancy(distances.cosine(pooled @ pooled.T), signed, [4.0])
    assert loss == approx(0.31606, abs=1e-5)


def test_redundancy_of_uncorrelated_and_of_opposed_views():
    assert redundancy_loss(ORTHOGONAL, ORTHOGONAL, 0.1) == approx(0)
    assert redundancy_loss(ORTHOGONAL, -ORTHOGONAL, 0.1) == approx(4)
