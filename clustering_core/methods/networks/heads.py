"""Small dense networks."""

from itertools import pairwise

from torch import Tensor, nn


def mlp(*widths: int) -> nn.Sequential:
    """Linear layers with a ReLU between them and none after the last."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [nn.Linear(before, after), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class Directions(nn.Module):
    """Centres embeddings and gives them all one length, which k-means separates better."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.centre = nn.BatchNorm1d(width, affine=False)

    def forward(self, embedding: Tensor) -> Tensor:
        return nn.functional.rms_norm(self.centre(embedding), embedding.shape[1:])


class Adapter(nn.Module):
    """A learnt correction to frozen features that starts as none, so training starts from them."""

    def __init__(self, width: int, hidden: int = 256) -> None:
        super().__init__()
        self.correction = mlp(width, hidden, width)
        for parameter in self.correction[-1].parameters():
            nn.init.zeros_(parameter)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.correction(features)
