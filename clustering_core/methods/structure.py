"""What TCSS reads off the embeddings once an epoch: centres, degrees of freedom, neighbours."""

import numpy as np
import torch
from scipy.stats import entropy
from torch import Tensor

from clustering_core.analysis.kmeans import KMeansFit, kmeans
from clustering_core.analysis.neighbours import neighbours
from clustering_core.arrays import Floats, sample_rows
from clustering_core.methods.losses.centres import centre_gaps
from clustering_core.methods.stages import Groups, as_array

LEAST_OMEGA = 1e-3
CANDIDATES = 4
MOST_COMPARED = 5000


def dynamic_omega(points: Tensor, groups: Groups, separated: bool = True) -> Tensor:
    """(spread within groups / gap between the closest two centres) squared, from 0.001 to 1.

    Well separated groups thus get heavy tails. Without `separated` the gap counts as one.
    """
    distances = (points - groups.centres[groups.labels]).norm(dim=1)
    sizes = groups.labels.bincount(minlength=len(groups.centres))
    sums = distances.new_zeros(len(sizes)).index_add(0, groups.labels, distances)
    within = (sums / sizes)[sizes > 0].mean()
    gap = centre_gaps(groups.centres).min() if separated else torch.ones_like(within)
    return (within / gap).square().nan_to_num(1.0).clamp(LEAST_OMEGA, 1)


def first_centres(points: Tensor, features: Floats, k: int, seed: int, starts: int) -> Tensor:
    """The best (k, width) centres of several k-means runs, by a measure that needs no labels.

    It is the share of neighbours that stay together, times the effective number of groups. The
    squared error instead tends to prefer splitting one varied group and merging two tight ones.
    The neighbours are those in the points' `features`, since training makes knots of its own.
    """
    rows = sample_rows(len(points), max(MOST_COMPARED, 20 * k))
    x, near = as_array(points[rows]), neighbours(features[rows], 10).indices

    def merit(fit: KMeansFit) -> float:
        together = np.mean(fit.labels[near] == fit.labels[:, None])
        return together * np.exp(entropy(np.bincount(fit.labels)))

    best = max((kmeans(x, k, seed + start, restarts=1) for start in range(starts)), key=merit)
    return torch.as_tensor(np.resize(best.centres, (k, x.shape[1])), device=points.device)


def shared_neighbours(streams: Tensor, count: int) -> Tensor:
    """(items, count) other items with the least sum of distances over (streams, items, width).

    The index finds candidates by the sum of squared distances; those are then ranked exactly.
    """
    joined = as_array(streams.transpose(0, 1).flatten(1))
    found = torch.as_tensor(neighbours(joined, CANDIDATES * count).indices, device=streams.device)
    sums = [(streams - streams[:, column]).norm(dim=2).sum(dim=0) for column in found.T]
    return found.gather(1, torch.stack(sums, dim=1).topk(count, largest=False).indices)
