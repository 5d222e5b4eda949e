import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from clustering_core.encoding.quantising import Int8Linear, PaddedInt8Linear, quantise


def linear(seed, width=32, bias=True):
    torch.manual_seed(seed)
    return nn.Linear(width, 24, bias).requires_grad_(False)


@given(st.integers(0, 999), st.booleans(), st.floats(-3, 3))
def test_each_token_keeps_its_precision_beside_a_huge_one(seed, bias, shift):
    layer = linear(seed, bias=bias)
    x = torch.randn(2, 5, 32) + shift
    x[:, 0] *= 10_000
    error = (Int8Linear(layer)(x) - layer(x)).norm(dim=2) / layer(x).norm(dim=2)
    assert error.max() < 0.03


@given(st.integers(0, 999))
def test_adjacent_products_fit_sixteen_bits(seed):
    pairs = Int8Linear(linear(seed)).weight.int().reshape(24, -1, 2)
    assert 255 * pairs.clamp(min=0).sum(2).max() < 2**15
    assert 255 * pairs.clamp(max=0).sum(2).min() >= -(2**15)


@given(st.integers(1, 16), st.integers(1, 32))
def test_padding_changes_no_token(rows, tokens):
    layer, x = linear(0), torch.randn(rows, tokens, 32)
    assert torch.allclose(PaddedInt8Linear(layer)(x), Int8Linear(layer)(x), atol=1e-5)


def test_a_layer_that_eight_bits_would_spoil_is_left():
    network = nn.Sequential(linear(0), linear(1, 24))
    network[0].bias[0], network[1].weight[:, 0] = 1000, 0
    x = torch.randn(2, 5, 32)
    right = network(x)
    quantise(network, (x,), Int8Linear)
    assert [type(layer) for layer in network] == [Int8Linear, nn.Linear]
    assert torch.allclose(network(x), right, atol=0.05)
