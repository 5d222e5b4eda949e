"""The user's words as vectors that can be compared with the items."""

from collections.abc import Sequence

import numpy as np

from clustering_core.arrays import Floats, unit_rows
from clustering_core.data.items import Images, Items, Texts
from clustering_core.encoding import hub
from clustering_core.encoding.encode import Encoded, Job, infer, through_cache
from clustering_core.encoding.models import CAPTION_PHRASES
from clustering_core.encoding.sentences import encode_texts, load_tokenizer, sentence_network
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress

_STEP = 16


def search_block(items: Items) -> str:
    """The feature block that `embed_phrases` is comparable with."""
    return "captions" if isinstance(items, Images) else "meaning"


def embed_phrases(items: Items, phrases: Sequence[str], progress: Progress = SILENT) -> Floats:
    """(phrases, width) unit rows."""
    if isinstance(items, Texts):
        return encode_texts(Texts(tuple(phrases)), sentence_network(items), progress)
    if not isinstance(items, Images):
        raise InputError("Words can be matched with pictures and texts, but not with numbers.")
    network = CAPTION_PHRASES
    lowered = Texts(tuple(phrase.lower() for phrase in phrases))  # As the model was trained.

    def compute(missing: list[int]) -> Encoded:
        tokenizer = load_tokenizer(hub.model_folder(network.model), network.size)
        ids = np.zeros((len(missing), network.size), np.int64)
        for line, at in zip(ids, missing, strict=True):
            tokens = tokenizer.encode(lowered.texts[at]).ids
            line[: len(tokens)] = tokens
        parts = [slice(start, start + _STEP) for start in range(0, len(missing), _STEP)]
        outputs = infer(network, ([ids[part]] for part in parts), progress)
        return zip((missing[part] for part in parts), outputs, strict=True)

    job = Job(network=network, keys=lowered.keys, stage="Reading the words")
    return unit_rows(through_cache(job, "phrases", compute, progress))
