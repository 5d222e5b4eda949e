"""Pretrained networks that go on learning at full depth, and the model that rewords texts."""

from pathlib import Path

from torch import Tensor, nn
from transformers import AutoModel, AutoModelForMaskedLM, PreTrainedModel
from transformers.utils import logging

from clustering_core.encoding.device import autocast
from clustering_core.methods.inputs.texts import PADDING

# Loading a network without its classifier would list the classifier's weights as unexpected.
logging.set_verbosity_error()
logging.disable_progress_bar()


class PretrainedResNet(nn.Module):
    """CMClusts' ResNet-50: scaled pictures to (pictures, width)."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.resnet = AutoModel.from_pretrained(folder)
        self.width: int = self.resnet.config.hidden_sizes[-1]

    def forward(self, pictures: Tensor) -> Tensor:
        return self.resnet(pictures).pooler_output.flatten(1)


class SentenceNetwork(nn.Module):
    """MIKAN's encoder: (texts, tokens) padded ids to the (texts, width) mean of their states."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.transformer = AutoModel.from_pretrained(folder)
        self.width: int = self.transformer.config.hidden_size

    def forward(self, ids: Tensor) -> Tensor:
        present = ids != PADDING
        # Given as (texts, tokens), the mask would be read back from the GPU in every step.
        mask = present[:, None, None]
        with autocast(ids.device):
            states = self.transformer(ids.clamp_min(0), mask).last_hidden_state
        return (states.float() * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)


def masked_language_model(folder: Path) -> PreTrainedModel:
    """In evaluation mode."""
    return AutoModelForMaskedLM.from_pretrained(folder)
