"""MIKAN's two mutual-information terms, over the estimator of IIC (Ji et al. 2019)."""

from torch import Tensor
from torch.nn import functional as F

FLOOR = 1e-12


def mutual_information(joint: Tensor) -> Tensor:
    """In nats, of a matrix of weights that are not negative and need not sum to one."""
    joint = joint / joint.sum().clamp_min(FLOOR)
    independent = joint.sum(dim=1, keepdim=True) * joint.sum(dim=0, keepdim=True)
    return (joint * (joint.clamp_min(FLOOR).log() - independent.clamp_min(FLOOR).log())).sum()


def pair_information_loss(first: Tensor, second: Tensor) -> Tensor:
    """Lowest where two (items, width) views of an item are strong in the same dimension."""
    joint = first.softmax(dim=1).T @ second.softmax(dim=1)
    return -mutual_information(joint + joint.T)


def feature_information_loss(embedding: Tensor) -> Tensor:
    """Lowest where the columns of an (items, width) embedding are uncorrelated."""
    columns = F.normalize(embedding - embedding.mean(dim=0), dim=0)
    return -mutual_information((columns.T @ columns).square())
