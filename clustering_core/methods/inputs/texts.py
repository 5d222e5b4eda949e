"""Texts as training data: token ids on the device, with two views drawn before training."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Generator, Tensor

from clustering_core.arrays import Ints, sample_rows
from clustering_core.data.items import Texts
from clustering_core.methods.inputs.base import Inputs

MOST_TRAINED = 200_000
PADDING = -1
Rewrite = Callable[[Sequence[str], int], Sequence[str]]
"""Alters texts; the integer tells the draws apart."""


class TextInputs(Inputs):
    """`data` is (texts, tokens) ids, cut to `tokens` and filled with `PADDING`."""

    def __init__(
        self, texts: Texts, folder: Path, tokens: int, rewrite: Rewrite, device: torch.device
    ) -> None:
        self.texts, self.folder = texts.texts, folder
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(tokens)
        self.tokenizer.enable_padding(length=tokens)
        unique = np.unique(texts.keys, return_index=True)[1]
        super().__init__(len(texts), unique[sample_rows(len(unique), MOST_TRAINED)], device)
        trained = [self.texts[item] for item in self.members]
        self.drawn = {
            name: self._ids(rewrite(trained, draw)) for draw, name in enumerate(("weak", "strong"))
        }

    def load(self, items: Ints) -> Tensor:
        return self._ids([self.texts[item] for item in items])

    def altered(self, name: str, rows: Tensor, generator: Generator) -> Tensor:
        return self.drawn[name][rows]

    def _ids(self, texts: Sequence[str]) -> Tensor:
        encoded = self.tokenizer.encode_batch(list(texts))
        ids = np.where([e.attention_mask for e in encoded], [e.ids for e in encoded], PADDING)
        return torch.as_tensor(ids, device=self.device)
