"""A pretrained sentence encoder that goes on learning, for MIKAN at full depth."""

from pathlib import Path

from torch import Tensor, nn
from transformers import AutoModel

from clustering_core.encoding.device import autocast
from clustering_core.methods.inputs.texts import PADDING


class SentenceNetwork(nn.Module):
    """(texts, tokens) padded ids to the (texts, width) mean of the tokens' states."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.transformer = AutoModel.from_pretrained(folder)
        self.width: int = self.transformer.config.hidden_size

    def forward(self, ids: Tensor) -> Tensor:
        present = ids != PADDING
        with autocast(ids.device):
            states = self.transformer(ids.clamp_min(0), present).last_hidden_state
        return (states.float() * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
