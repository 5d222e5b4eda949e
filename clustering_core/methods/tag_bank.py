"""TCSS' memory of every item's vector and group, which keeps false negatives out of InfoNCE."""

import torch
from torch import Generator, Tensor, nn

from clustering_core.methods.losses.contrastive import Replacements


class TagBank(nn.Module):
    """One unit vector and one tag, from 0 to k - 1, per training row."""

    def __init__(self, count: int, width: int, k: int) -> None:
        super().__init__()
        self.k = k
        self.vectors = nn.Buffer(torch.zeros(count, width))
        self.tags = nn.Buffer(torch.zeros(count, dtype=torch.long))

    def store(self, rows: Tensor, vectors: Tensor, tags: Tensor) -> None:
        """Refresh those rows."""
        self.vectors[rows] = nn.functional.normalize(vectors.detach(), dim=1)
        self.tags[rows] = tags

    def replacements(self, tags: Tensor, generator: Generator) -> Replacements:
        """For a batch's (items,) tags: a random row of another tag for each, where there is one.

        An item is replaced only for anchors that share its tag, so one draw serves them all.
        """
        sizes = self.tags.new_zeros(self.k).index_add(0, self.tags, torch.ones_like(self.tags))
        own, starts = sizes[tags], (sizes.cumsum(0) - sizes)[tags]
        others = len(self.tags) - own
        draws = (torch.rand(len(tags), generator=generator, device=tags.device) * others).long()
        # Among the rows sorted by tag, skip over the run of the item's own.
        places = (draws + own * (draws >= starts)).clamp(max=len(self.tags) - 1)
        rows = self.tags.argsort(stable=True)[places]
        return Replacements((tags[:, None] == tags) & (others > 0), self.vectors[rows])
