"""Which networks lie behind feature blocks, and how long they will take."""

from collections.abc import Iterable

from clustering_core.arrays import sample_rows
from clustering_core.data.items import Images, Items, Texts
from clustering_core.encoding import backends, cache, device, hub
from clustering_core.encoding.encode import Job
from clustering_core.encoding.models import (
    ENCODERS,
    ENTAILMENT,
    PICTURE_NETWORKS,
    USUAL_CHARACTERS,
    Network,
)
from clustering_core.encoding.sentences import sentence_network
from clustering_core.progress import SILENT

GPU_GAIN = 10
"""A guess: decoding pictures on the CPU limits a GPU."""
SLOWNESS = {"bf16": 1, "int8": 2.5, "f32": 4}
"""The time that a CPU takes in each precision."""
PREPARING_SECONDS = 20


def networks_behind(items: Items, blocks: Iterable[str]) -> set[Network]:
    """The pretrained networks that these blocks come from."""
    if isinstance(items, Texts):
        networks = ENCODERS["texts"] | {"meaning": sentence_network(items), "feeling": ENTAILMENT}
    else:
        networks = PICTURE_NETWORKS
    return {networks[block] for block in blocks if block in networks}


def encoding_seconds(items: Items, blocks: Iterable[str]) -> float:
    """A rough time to encode the items that the cache lacks, judged from a sample."""
    if not isinstance(items, Images | Texts):
        return 0
    sample = items.take(sample_rows(len(items), 200))
    work = float(len(items))
    if isinstance(sample, Texts):
        work *= sum(map(len, sample.texts)) / len(sample) / USUAL_CHARACTERS
    return sum(
        work * _share_missing(network, set(sample.keys)) / _per_second(network)
        for network in networks_behind(items, blocks)
    )


def preparing_seconds(items: Items, blocks: Iterable[str]) -> float:
    """A rough time for converting the networks that this computer has not run before."""
    return PREPARING_SECONDS * sum(map(backends.needs_preparing, networks_behind(items, blocks)))


def _per_second(network: Network) -> float:
    if device.has_gpu():
        return network.per_second * GPU_GAIN
    return network.per_second / SLOWNESS[backends.precision(network)]


def _share_missing(network: Network, keys: set[str]) -> float:
    if not hub.is_on_disk(network.model):
        return 1
    encoding = Job(network=network, keys=(), stage="").encoding(network.outputs[0], SILENT)
    return 1 - len(cache.read(encoding, list(keys))) / len(keys)
