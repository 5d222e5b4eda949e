"""Texts through a sentence encoder: chunked where long, and batched by length."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice, tee
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from clustering_core.arrays import Floats, group_means, unit_rows
from clustering_core.data.items import Texts
from clustering_core.encoding import device, hub
from clustering_core.encoding.backends import Batch
from clustering_core.encoding.encode import Encoded, Job, infer, through_cache
from clustering_core.encoding.languages import needs_multilingual
from clustering_core.encoding.models import (
    ANY_LANGUAGE,
    CPU_TOKENS,
    ENGLISH,
    ENTAILMENT,
    USUAL_CHARACTERS,
    Network,
)
from clustering_core.progress import Progress

GPU_TOKENS = 32_768
FEELINGS = ("The writer is happy.", "The writer is unhappy.")

Pieces = list[list[int]]
"""Rows of token ids."""


def sentence_network(texts: Texts) -> Network:
    """The small English encoder, or the multilingual one where the texts need it."""
    return ANY_LANGUAGE if needs_multilingual(texts.texts) else ENGLISH


def encode_texts(
    texts: Texts, network: Network, progress: Progress, originals: Texts | None = None
) -> Floats:
    """(texts, width) unit rows."""

    def read(lots: Iterator[Pieces]) -> Iterator[Floats]:
        return map(unit_rows, _run(network, lots, progress))

    return unit_rows(_by_pieces(texts, network, read, progress, originals))


def encode_feeling(texts: Texts, progress: Progress, originals: Texts | None = None) -> Floats:
    """(texts, 2) log odds that the writer is happy, and unhappy, by an entailment model."""

    def read(lots: Iterator[Pieces]) -> Iterator[Floats]:
        tokenizer = load_tokenizer(hub.model_folder(ENTAILMENT.model), ENTAILMENT.size)
        claims = [tokenizer.encode(claim).ids[1:] for claim in FEELINGS]
        claimed = ([piece + claim for piece in lot for claim in claims] for lot in lots)
        for logits in _run(ENTAILMENT, claimed, progress):
            yield (logits[:, 1] - logits[:, 0]).reshape(-1, len(claims))

    return _by_pieces(texts, ENTAILMENT, read, progress, originals)


def _by_pieces(
    texts: Texts,
    network: Network,
    read: Callable[[Iterator[Pieces]], Iterator[Floats]],
    progress: Progress,
    originals: Texts | None,
) -> Floats:
    """A long text is the mean of its pieces, weighted by their length.

    Altered texts are cached under their `originals`, so that they are forgotten together.
    """

    def compute(missing: list[int]) -> Encoded:
        tokenizer = load_tokenizer(hub.model_folder(network.model), network.size)

        def cut(rows: list[int]) -> list[tuple[int, list[int]]]:
            whole = tokenizer.encode_batch([texts.texts[row] for row in rows])
            return [(at, p.ids) for at, e in enumerate(whole) for p in (e, *e.overflowing)]

        lots, ahead = tee(
            (rows, cut(rows)) for rows in _lots(texts.texts, missing, network, tokenizer)
        )
        outputs = read([ids for _, ids in pieces] for _, pieces in ahead)
        for (rows, pieces), values in zip(lots, outputs, strict=True):
            owners = np.array([at for at, _ in pieces])
            lengths = np.array([[len(ids)] for _, ids in pieces], np.float32)
            weighted = group_means(values * lengths, owners, len(rows))
            yield rows, [weighted / group_means(lengths, owners, len(rows))]

    variant = hashlib.sha256("".join(texts.keys).encode()).hexdigest()[:16] if originals else ""
    keys = (originals or texts).keys
    job = Job(network=network, keys=keys, stage="Reading the texts", variant=variant)
    return through_cache(job, network.outputs[0], compute, progress)


def _run(network: Network, lots: Iterator[Pieces], progress: Progress) -> Iterator[Floats]:
    """The network's output for each lot. It goes on with the next lot while one is handed over."""
    batched, ahead = tee(map(_batched, lots))
    outputs = infer(network, (batch for _, batches in ahead for batch in batches), progress)
    for order, batches in batched:
        parts = []
        for (part,) in islice(outputs, len(batches)):
            parts.append(part)
            progress.advance(0)
        yield np.concatenate(parts)[np.argsort(order)]
    next(outputs, None)  # At its end it reports a change of device.


def _batched(rows: Pieces) -> tuple[list[int], list[Batch]]:
    """The rows' order from long to short, and padded batches in that order."""
    order = sorted(range(len(rows)), key=lambda at: -len(rows[at]))
    budget = GPU_TOKENS if device.has_gpu() else CPU_TOKENS
    batches: list[Batch] = []
    for width, [*alike] in groupby((rows[at] for at in order), _padded_length):
        ids, mask = np.zeros((2, len(alike), width), np.int64)
        for line, row in enumerate(alike):
            ids[line, : len(row)], mask[line, : len(row)] = row, 1
        step = budget // width
        batches += [(ids[at : at + step], mask[at : at + step]) for at in range(0, len(ids), step)]
    return order, batches


def _padded_length(row: list[int]) -> int:
    """Up to an eighth longer. Padding changes the rounding, so it must not depend on other rows."""
    step = 2 ** max(len(row).bit_length() - 4, 0)
    return -(-len(row) // step) * step


@cache
def load_tokenizer(folder: Path, size: int) -> Tokenizer:
    """A tokenizer that keeps what lies beyond `size` tokens as overflowing pieces."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(size)
    return tokenizer


def _lots(
    texts: Sequence[str], rows: list[int], network: Network, tokenizer: Tokenizer
) -> Iterator[list[int]]:
    """The rows from few tokens to many, in lots of about a second's work."""
    parts = ([texts[row] for row in rows[at : at + 1000]] for at in range(0, len(rows), 1000))
    tokens = [len(one) for part in parts for one in tokenizer.encode_batch_fast(part)]
    lot: list[int] = []
    characters = 0
    for _, row in sorted(zip(tokens, rows, strict=True)):
        lot.append(row)
        characters += len(texts[row])
        if characters >= network.per_second * USUAL_CHARACTERS:
            yield lot
            lot, characters = [], 0
    if lot:
        yield lot
