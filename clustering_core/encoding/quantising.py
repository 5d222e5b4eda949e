"""Linear layers in eight bits, for processors that lack bf16.

Each token is scaled by its own range as it passes. So nothing is calibrated on anyone's pictures,
and the few huge tokens that vision transformers make cannot flatten the rest.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from clustering_core.encoding.models import CPU_TOKENS

MOST_ERROR = 0.05
"""A layer that eight bits would change by more than this share of its output stays in fp32."""
FIRST_OF_VISION = ".0.mlp."
"""So do these: all patches of a plain ground get one error here, which later blocks add up."""


class Int8Linear(nn.Module):
    """Stands for `linear` on (batch, tokens, width). Torch only imitates it; OpenVINO runs it."""

    weight: Tensor
    scale: Tensor
    totals: Tensor
    bias: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        # AVX2 adds the products of two adjacent weights in 16 bits, which must not overflow.
        pairs = linear.weight.unflatten(1, (-1, 2))
        reach = torch.maximum(pairs.sum(2).abs(), pairs.abs().amax(2)).amax(1, keepdim=True)
        scale = reach.clamp_min(1e-9) / 127
        weight = (linear.weight / scale).round()
        self.register_buffer("weight", weight.to(torch.int8)[..., None])
        self.register_buffer("scale", scale[..., None])
        self.register_buffer("totals", (weight * scale).sum(1))
        self.register_buffer("bias", linear(torch.zeros(linear.in_features)))

    def forward(self, x: Tensor) -> Tensor:
        low = x.amin(2, keepdim=True)
        span = x.amax(2, keepdim=True) - low + 1e-6
        steps = torch.fake_quantize_per_tensor_affine((x - low) * (1 / span), 1 / 255, 0, 0, 255)
        # On AVX2, OpenVINO's int8 convolution takes half the time of its int8 matrix product.
        product = F.conv1d(steps.transpose(1, 2), self.weight.float() * self.scale).transpose(1, 2)
        return product * span + low * self.totals + self.bias


class PaddedInt8Linear(Int8Linear):
    """For batches of any shape. OpenVINO takes a quarter less time once their size is fixed."""

    def forward(self, x: Tensor) -> Tensor:
        count, (outputs, inputs, _) = x.shape[0] * x.shape[1], self.weight.shape
        padded = F.pad(x.flatten(0, 1), (0, 0, 0, CPU_TOKENS - count))
        result = super().forward(padded.reshape(1, CPU_TOKENS, inputs))
        return result[0, :count].reshape(x.shape[0], x.shape[1], outputs)


def quantise(module: nn.Module, example: tuple[Tensor, ...], kind: type[Int8Linear]) -> None:
    """Exchange each linear layer that works on many tokens, and bears it on the example."""
    layers = {
        one: name
        for name, one in module.named_modules()
        if type(one) is nn.Linear and FIRST_OF_VISION not in name
    }
    exchanges = {}

    def try_out(linear: nn.Linear, inputs: tuple[Tensor], right: Tensor) -> None:
        if right.ndim == 3 and right.shape[1] > 1:
            other = kind(linear)
            if ((other(*inputs) - right).norm(dim=2) / right.norm(dim=2)).mean() <= MOST_ERROR:
                exchanges[layers[linear]] = other

    hooks = [linear.register_forward_hook(try_out) for linear in layers]
    module(*example)
    for hook in hooks:
        hook.remove()
    for name, other in exchanges.items():
        module.set_submodule(name, other)
