"""Each loss against slow loops written from its formula, since a wrong loss often still trains."""

from itertools import combinations, product
from statistics import fmean

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import exp, log
from numpy.linalg import norm
from pytest import approx

from clustering_core.arrays import unit_rows
from clustering_core.methods.losses import (
    assignment,
    centres,
    consistency,
    contrastive,
    discrepancy,
    distances,
    hard_negatives,
    information,
    neighbour,
    redundancy,
    triplet,
)

WIDTH, GROUPS = 4, 3
T = torch.tensor


def cases(test):
    """Gives the test a number of items and a source of (rows, WIDTH) unit vectors."""

    @settings(max_examples=8, deadline=None, derandomize=True)
    @given(st.integers(3, 7), st.integers(0, 10**6))
    def run(count, seed):
        rng = np.random.default_rng(seed)
        test(count, lambda rows=count: unit_rows(rng.normal(size=(rows, WIDTH))))

    return run


def softmax(x):
    return exp(x) / exp(x).sum(axis=-1, keepdims=True)


def slow_information(joint):
    joint = joint / joint.sum()
    return sum(
        p * log(p / joint[a].sum() / joint[:, b].sum()) for (a, b), p in np.ndenumerate(joint)
    )


@cases
def test_triplet(count, draw):
    a, p, n = draw(), draw(), draw()
    slow = fmean(max(0, norm(a[i] - p[i]) - norm(a[i] - n[i]) + 0.3) for i in range(count))
    assert triplet.triplet_loss(T(a), T(p), T(n), 0.3) == approx(slow)


@cases
def test_variance(count, draw):
    a = draw() * [1, 0.1, 0.2, 1]
    slow = fmean(max(0, 0.5 - (WIDTH * column.var() + 1e-4) ** 0.5) for column in a.T)
    assert triplet.variance_loss(T(a)) == approx(slow)


@cases
def test_centres(count, draw):
    z, c, labels = draw(), draw(GROUPS), np.arange(count) % 2
    within = fmean(fmean(norm(one - c[g]) ** 2 for one in z[labels == g]) for g in (0, 1))
    between = fmean(norm(a - b) for a, b in combinations(c, 2))
    assert centres.centre_loss(T(z), T(labels), T(c), 0.1) == approx(within - 0.1 * between)


@cases
def test_alignment(count, draw):
    streams, reference = np.stack([draw(), draw(), draw()]), draw()
    slow = sum(norm(own[j] - reference[j]) for own in streams for j in range(count)) / count
    assert centres.alignment_loss(T(streams), T(reference)) == approx(slow)


@cases
def test_soft_assignment_target_and_divergence(count, draw):
    z, mu, omega = draw(), draw(GROUPS), 0.3
    q = np.array([[(1 + norm(a - b) ** 2 / omega) ** (-(omega + 1) / 2) for b in mu] for a in z])
    q /= q.sum(axis=1, keepdims=True)
    p = np.array([[q[i, j] ** 2 / q[:, j].sum() for j in range(GROUPS)] for i in range(count)])
    p /= p.sum(axis=1, keepdims=True)
    slow = sum(value * log(value / q[at]) for at, value in np.ndenumerate(p)) / count
    log_soft = assignment.log_soft_assign(T(z), T(mu), omega)
    assert log_soft.exp().numpy() == approx(q)
    assert assignment.divergence(assignment.sharpened(log_soft.exp()), log_soft) == approx(slow)


@cases
def test_neighbour(count, draw):
    q = softmax(draw(3 * count)).reshape(3, count, WIDTH)
    near = softmax(draw(6 * count)).reshape(3, count, 2, WIDTH)
    places = product(range(3), range(count), range(2))
    slow = sum(-log(q[v, i] @ near[v, i, n]) for v, i, n in places) / count
    assert neighbour.neighbour_loss(T(q), T(near)) == approx(slow)


@cases
def test_info_nce_with_replacements(count, draw):
    first, second, spare, tags = draw(), draw(), draw(), np.arange(count) % 2
    both, losses = np.vstack([first, second]), []
    for i, anchor in enumerate(both):
        positive = exp(anchor @ both[(i + count) % (2 * count)] / 0.5)
        negatives = [
            spare[j % count] if tags[j % count] == tags[i % count] else both[j]
            for j in range(2 * count)
            if j % count != i % count
        ]
        losses.append(-log(positive / (positive + sum(exp(anchor @ n / 0.5) for n in negatives))))
    replacements = contrastive.Replacements(T(tags[:, None] == tags), T(spare))
    assert contrastive.info_nce(T(3 * first), T(second), 0.5, replacements) == approx(fmean(losses))


@cases
def test_hard_and_false_negatives(count, draw):
    first, second, labels = draw(), draw(), np.arange(count) % 2
    both, losses = np.vstack([first, second]), []
    for i, anchor in enumerate(both):
        cos = {j: anchor @ both[j] for j in range(2 * count) if j % count != i % count}
        e = {j: exp(value / 0.8) for j, value in cos.items()}
        own = exp(anchor @ both[(i + count) % (2 * count)] / 0.8)
        special = sorted(cos, key=cos.get)[-3:]
        false = [j for j in special if labels[j % count] == labels[i % count]]
        ordinary = sum(e[j] for j in e if j not in special)
        hard = sum((1 + max(0, cos[j])) * e[j] for j in special if j not in false)
        pulled = fmean(e[j] ** 2 / sum(e.values()) for j in false) if false else 0
        ratios = [
            own / (own + sum(e.values())),
            own / (own + ordinary + hard),
            (own + pulled) / (own + pulled + ordinary),
        ]
        losses.append(-log(ratios))
    fast = hard_negatives.negative_losses(T(first), T(second), T(labels), 0.8, special=3)
    assert torch.stack(fast).numpy() == approx(np.mean(losses, axis=0))


@cases
def test_pair_information(count, draw):
    first, second = 3 * draw(), 3 * draw()
    joint = sum(np.outer(softmax(a), softmax(b)) for a, b in zip(first, second, strict=True))
    slow = -slow_information(joint + joint.T)
    assert information.pair_information_loss(T(first), T(second)) == approx(slow)


@cases
def test_feature_information(count, draw):
    m = draw()
    slow = -slow_information(np.corrcoef(m.T) ** 2)
    assert information.feature_information_loss(T(m)) == approx(slow)


@cases
def test_discrepancy_against_repeated_centres(count, draw):
    z, fixed = draw(4 * count), draw(GROUPS)
    repeated = fixed[np.tile([0, 0, 1, 2], count)]
    sigma = fmean(2 * (1 - a @ b) for a, b in combinations(np.vstack([z, repeated]), 2))

    def kernel(left, right):
        apart = np.array([2 * (1 - a @ b) for a, b in product(left, right)])
        return sum(exp(-apart / (m * sigma)).mean() for m in (0.25, 0.5, 1, 2, 4))

    slow = kernel(z, z) + kernel(repeated, repeated) - 2 * kernel(z, repeated)
    fast = discrepancy.discrepancy_loss(T(z), T(fixed), T([0.5, 0.25, 0.25]), distances.cosine)
    assert fast == approx(slow)


@cases
def test_view_consistency(count, draw):
    a, b, rows = draw(), draw(), range(count)
    apart = fmean(norm(a[i] - b[i]) ** 2 for i in rows)
    assert consistency.view_distance_loss(T(a), T(b), distances.cosine) == approx(apart)
    coordinates = fmean(abs(a[at] - b[at]) for at in np.ndindex(a.shape))
    assert consistency.coordinate_loss(T(a), T(b)) == approx(coordinates)
    pushed = fmean(max(0, 1.5 - norm(a[i] - b[i - 1])) ** 2 for i in rows)
    assert consistency.repulsion_loss(T(a), T(b), distances.cosine, 1.5) == approx(pushed)


@cases
def test_redundancy(count, draw):
    a, b = draw(), draw()
    correlations = np.ndenumerate(np.corrcoef(a.T, b.T)[:WIDTH, WIDTH:])
    slow = sum((1 - c) ** 2 if i == j else 0.05 * c**2 for (i, j), c in correlations) / WIDTH
    assert redundancy.redundancy_loss(T(a), T(b), 0.05) == approx(slow)
