"""MIKAN's pseudo-labels: optimal transport with soft limits on the groups' sizes."""

import math

import torch
from torch import Tensor

ROUNDS, TOLERANCE = 1000, 1e-6


def transport_plan(log_soft: Tensor, epsilon: float, rho: float) -> Tensor:
    """(items, groups) rows that sum to one, from the logarithms of the predictions.

    `rho` 0 leaves the predictions' ranking alone, and infinity makes the groups equally large.
    """
    count, k = log_soft.shape
    kernel = log_soft.cpu().double() / epsilon  # Apple's GPUs have no float64.
    power = 1.0 if math.isinf(rho) else rho / (rho + epsilon)
    log_v = kernel.new_zeros(k)
    for _ in range(ROUNDS):
        log_u = -math.log(count) - (kernel + log_v).logsumexp(dim=1, keepdim=True)
        previous, log_v = log_v, power * (-math.log(k) - (kernel + log_u).logsumexp(dim=0))
        if not (log_v - previous).abs().max() >= TOLERANCE:
            break
    return (kernel + log_v).softmax(dim=1).to(log_soft.device, torch.float32)
