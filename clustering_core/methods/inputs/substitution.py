"""Contextual word substitution: a masked language model proposes other words that fit."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer

from clustering_core.encoding.device import autocast
from clustering_core.methods.networks.pretrained import masked_language_model
from clustering_core.progress import Progress

CANDIDATES = 10
BATCH = 32


class Substitution:
    """Replaces a share of each text's words, and at least one. Needs a WordPiece model."""

    def __init__(
        self, folder: Path, share: float, tokens: int, device: torch.device, progress: Progress
    ) -> None:
        self.share, self.device, self.progress = share, device, progress
        self.model = masked_language_model(folder).to(device)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(tokens)
        self.tokenizer.enable_padding()
        vocabulary = self.tokenizer.get_vocab()
        self.mask = vocabulary["[MASK]"]
        self.words = sorted(vocabulary, key=vocabulary.__getitem__)
        # Pieces of words begin with "##", and special tokens with "[".
        self.is_word = torch.tensor([word.isalpha() for word in self.words], device=device)

    def __call__(self, texts: Sequence[str], draw: int) -> list[str]:
        rng = np.random.default_rng(draw)
        self.progress.stage("Rewording the texts", len(texts))
        changed: list[str] = []
        for start in range(0, len(texts), BATCH):
            changed += self._reword(list(texts[start : start + BATCH]), rng)
            self.progress.advance(len(changed) - start)
        return changed

    @torch.no_grad()
    def _reword(self, texts: list[str], rng: np.random.Generator) -> list[str]:
        encoded = self.tokenizer.encode_batch(texts)
        places = [(row, at) for row, e in enumerate(encoded) for at in self._chosen(e, rng)]
        if not places:
            return texts
        ids = torch.tensor([e.ids for e in encoded], device=self.device)
        attended = torch.tensor([e.attention_mask for e in encoded], device=self.device)
        where = tuple(torch.tensor(places, device=self.device).T)
        originals = ids[where]
        ids[where] = self.mask
        with autocast(self.device):
            logits = self.model(input_ids=ids, attention_mask=attended).logits[where].float()
        logits = logits.masked_fill(~self.is_word, -torch.inf)
        best, words = logits.scatter(1, originals[:, None], -torch.inf).topk(CANDIDATES)
        # The largest of logit plus Gumbel noise is a draw from the softmax.
        picks = (best.cpu().numpy() + rng.gumbel(size=best.shape)).argmax(axis=1)
        # From the end of each text, so that earlier offsets stay true.
        for (row, at), options, pick in reversed(
            [*zip(places, words.tolist(), picks, strict=True)]
        ):
            start, end = encoded[row].offsets[at]
            texts[row] = texts[row][:start] + self.words[options[pick]] + texts[row][end:]
        return texts

    def _chosen(self, encoded: Encoding, rng: np.random.Generator) -> list[int]:
        """Sorted positions of tokens that are a word by themselves."""
        tokens = encoded.tokens
        whole = [
            at
            for at, token in enumerate(tokens)
            if token.isalpha() and not tokens[at + 1].startswith("##")
        ]
        count = max(1, round(self.share * len(whole)))
        return sorted(rng.permutation(whole)[:count].tolist())
