"""ICBPC's predefined, evenly distributed centres on the unit sphere."""

import torch
from torch import Tensor
from torch.nn import functional as F

REPULSION_STEPS, PUSH, DAMPING = 200, 0.01, 0.9


def even_centres(k: int, width: int) -> Tensor:
    """(k, width) unit rows: a regular simplex where it fits, else points that repel each other."""
    if k <= width + 1:
        corners = torch.eye(k, dtype=torch.float64) - 1 / k
        span = torch.linalg.qr(corners[:, : k - 1]).Q
        return F.pad(F.normalize(corners @ span, dim=1), (0, width - k + 1)).float()
    points = F.normalize(torch.randn(k, width, generator=torch.Generator().manual_seed(0)), dim=1)
    velocity = torch.zeros_like(points)
    for _ in range(REPULSION_STEPS):
        # The floor stops a close pair from being flung round the sphere.
        weights = torch.cdist(points, points).clamp_min(0.1).pow(-3).fill_diagonal_(0)
        force = weights.sum(dim=1, keepdim=True) * points - weights @ points
        force -= (force * points).sum(dim=1, keepdim=True) * points
        velocity = DAMPING * velocity + PUSH * force / max(1, k / 20)
        points = F.normalize(points + velocity, dim=1)
    return points
