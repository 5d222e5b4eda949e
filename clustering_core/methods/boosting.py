"""TCSS' optional last stage, after SPICE (Niu et al. 2022): learn from the surest labels."""

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from clustering_core.analysis.neighbours import neighbours
from clustering_core.methods.inputs.base import Inputs
from clustering_core.methods.stages import Terms, as_array

NEIGHBOURS, AGREEMENT, CONFIDENCE = 100, 0.99, 0.95
LEAST_RELIABLE = 0.25


def reliable_rows(embedding: Tensor, labels: Tensor, k: int) -> Tensor:
    """(items,) whether nearly all of an item's neighbours share its label.

    The best quarter of every group counts as reliable too, or a diffuse group would die out.
    """
    count = max(1, min(NEIGHBOURS, len(labels) // (2 * k)))
    near = torch.as_tensor(neighbours(as_array(embedding), count).indices, device=labels.device)
    agreement = (labels[near] == labels[:, None]).float().mean(dim=1)
    bars = agreement.new_full((k,), AGREEMENT)
    for group in labels.unique():
        bars[group] = agreement[labels == group].quantile(1 - LEAST_RELIABLE).clamp(max=AGREEMENT)
    return agreement >= bars[labels]


class Booster(nn.Module):
    """A linear classifier over the encoder's embeddings, with the labels that it learns from."""

    def __init__(self, count: int, width: int, k: int) -> None:
        super().__init__()
        self.classifier = nn.Linear(width, k)
        self.labels = nn.Buffer(torch.zeros(count, dtype=torch.long))
        self.reliable = nn.Buffer(torch.zeros(count, dtype=torch.bool))

    def start(self, embedding: Tensor, labels: Tensor, centres: Tensor) -> None:
        """Begin as the nearest of the (groups, width) centres, which is what the labels are."""
        self.labels.copy_(labels)
        self.reliable.copy_(reliable_rows(embedding, labels, len(centres)))
        sharpness = 4 / embedding.var(dim=0).sum().clamp_min(1e-8)
        self.classifier.weight.copy_(2 * sharpness * centres)
        self.classifier.bias.copy_(-sharpness * centres.square().sum(dim=1))

    def terms(
        self, encoder: nn.Module, inputs: Inputs, rows: Tensor, generator: Generator
    ) -> Terms:
        """Reliable items teach their weak view; confident weak views teach the strong one."""
        batch = torch.cat([inputs.view(name, rows, generator) for name in ("weak", "strong")])
        weak, strong = self.classifier(encoder(batch)).chunk(2)
        confidence, guesses = weak.detach().softmax(dim=1).max(dim=1)
        reliable = self.reliable[rows]
        taught = F.cross_entropy(weak, self.labels[rows], reduction="none")
        guessed = F.cross_entropy(strong, guesses, reduction="none")
        return {
            "reliable": (taught * reliable).sum() / reliable.sum().clamp_min(1),
            "confident": (guessed * (~reliable & (confidence > CONFIDENCE))).mean(),
        }

    def assign(self, embedding: Tensor) -> Tensor:
        """(items,) labels."""
        return self.classifier(embedding).argmax(dim=1)
