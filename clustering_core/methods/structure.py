"""What TCSS reads off the embeddings once an epoch: degrees of freedom and neighbours."""

import torch
from torch import Tensor
from torch.nn import functional as F

from clustering_core.analysis.neighbours import neighbours
from clustering_core.methods.stages import Groups, as_array

LEAST_OMEGA = 1e-3
CANDIDATES = 4


def dynamic_omega(points: Tensor, groups: Groups, separated: bool = True) -> Tensor:
    """(spread within groups / gap between the closest two centres) squared, from 0.001 to 1.

    Well separated groups thus get heavy tails. Without `separated` the gap counts as one.
    """
    distances = (points - groups.centres[groups.labels]).norm(dim=1)
    sizes = groups.labels.bincount(minlength=len(groups.centres))
    sums = distances.new_zeros(len(sizes)).index_add(0, groups.labels, distances)
    within = (sums / sizes)[sizes > 0].mean()
    gap = F.pdist(groups.centres).min() if separated else torch.ones_like(within)
    return (within / gap).square().nan_to_num(1.0).clamp(LEAST_OMEGA, 1)


def shared_neighbours(streams: Tensor, count: int) -> Tensor:
    """(items, count) other items with the least sum of distances over (streams, items, width).

    The index finds candidates by the sum of squared distances; those are then ranked exactly.
    """
    joined = as_array(streams.transpose(0, 1).flatten(1))
    found = torch.as_tensor(neighbours(joined, CANDIDATES * count).indices, device=streams.device)
    sums = [(streams - streams[:, column]).norm(dim=2).sum(dim=0) for column in found.T]
    return found.gather(1, torch.stack(sums, dim=1).topk(count, largest=False).indices)
