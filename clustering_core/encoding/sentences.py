"""Texts through a sentence encoder: chunked where long, and batched by length."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from clustering_core.arrays import Floats, group_means, unit_rows
from clustering_core.data.items import Texts
from clustering_core.encoding import device, hub
from clustering_core.encoding.backends import Batch
from clustering_core.encoding.encode import Encoded, Job, infer, through_cache
from clustering_core.encoding.languages import needs_multilingual
from clustering_core.encoding.models import ANY_LANGUAGE, CPU_TOKENS, ENGLISH, ENTAILMENT, Network
from clustering_core.progress import Progress

CHARACTERS_A_STEP = 160_000
FEELINGS = ("The writer is happy.", "The writer is unhappy.")


def sentence_network(texts: Texts) -> Network:
    """The small English encoder, or the multilingual one where the texts need it."""
    return ANY_LANGUAGE if needs_multilingual(texts.texts) else ENGLISH


def encode_texts(
    texts: Texts, network: Network, progress: Progress, originals: Texts | None = None
) -> Floats:
    """(texts, width) unit rows."""

    def read(pieces: list[list[int]]) -> Floats:
        return unit_rows(run_tokens(network, pieces, progress))

    return unit_rows(_by_pieces(texts, network, read, progress, originals))


def encode_feeling(texts: Texts, progress: Progress, originals: Texts | None = None) -> Floats:
    """(texts, 2) log odds that the writer is happy, and unhappy, by an entailment model."""

    def read(pieces: list[list[int]]) -> Floats:
        tokenizer = load_tokenizer(hub.model_folder(ENTAILMENT.model), ENTAILMENT.size)
        claims = [tokenizer.encode(claim).ids[1:] for claim in FEELINGS]
        logits = run_tokens(ENTAILMENT, [p + claim for p in pieces for claim in claims], progress)
        return (logits[:, 1] - logits[:, 0]).reshape(len(pieces), len(claims))

    return _by_pieces(texts, ENTAILMENT, read, progress, originals)


def _by_pieces(
    texts: Texts,
    network: Network,
    read: Callable[[list[list[int]]], Floats],
    progress: Progress,
    originals: Texts | None,
) -> Floats:
    """A long text is the mean of its pieces, weighted by their length.

    Altered texts are cached under their `originals`, so that they are forgotten together.
    """

    def compute(missing: list[int]) -> Encoded:
        tokenizer = load_tokenizer(hub.model_folder(network.model), network.size)
        for rows in _steps(texts.texts, missing):
            whole = tokenizer.encode_batch([texts.texts[row] for row in rows])
            pieces = [(at, p.ids) for at, e in enumerate(whole) for p in (e, *e.overflowing)]
            owners = np.array([at for at, _ in pieces])
            lengths = np.array([[len(ids)] for _, ids in pieces], np.float32)
            weighted = group_means(read([ids for _, ids in pieces]) * lengths, owners, len(rows))
            yield rows, [weighted / group_means(lengths, owners, len(rows))]

    variant = hashlib.sha256("".join(texts.keys).encode()).hexdigest()[:16] if originals else ""
    keys = (originals or texts).keys
    job = Job(network=network, keys=keys, stage="Reading the texts", variant=variant)
    return through_cache(job, network.outputs[0], compute, progress)


def run_tokens(network: Network, rows: list[list[int]], progress: Progress) -> Floats:
    """The network's output for each row of token ids. Like lengths share a batch."""
    order = sorted(range(len(rows)), key=lambda at: -len(rows[at]))
    budget = 32_768 if device.has_gpu() else CPU_TOKENS

    def batches() -> Iterator[Batch]:
        start = 0
        while start < len(order):
            width = len(rows[order[start]])
            some = order[start : start + max(1, budget // width)]
            ids, mask = np.zeros((2, len(some), width), np.int64)
            for line, at in enumerate(some):
                ids[line, : len(rows[at])], mask[line, : len(rows[at])] = rows[at], 1
            start += len(some)
            yield ids, mask

    outputs = []
    for (output,) in infer(network, batches(), progress):
        outputs.append(output)
        progress.advance(0)
    return np.concatenate(outputs)[np.argsort(order)]


@cache
def load_tokenizer(folder: Path, size: int) -> Tokenizer:
    """A tokenizer that keeps what lies beyond `size` tokens as overflowing pieces."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(size)
    return tokenizer


def _steps(texts: Sequence[str], rows: list[int]) -> Iterator[list[int]]:
    """The rows from short to long, in lots of about equal work."""
    step: list[int] = []
    characters = 0
    for row in sorted(rows, key=lambda row: len(texts[row])):
        step.append(row)
        characters += len(texts[row])
        if characters >= CHARACTERS_A_STEP:
            yield step
            step, characters = [], 0
    if step:
        yield step
