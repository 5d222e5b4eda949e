"""Rough training times, from the arithmetic that each method's settings imply.

The rates were measured on a CPU with bf16. Those of a GPU are a guess from the papers' times.
"""

from typing import NamedTuple

from clustering_core.methods import settings as s
from clustering_core.request import Depth

QUICK_EPOCH_STEPS = (8, 40)
"""The least and the most steps, so that a million items train no longer than ten thousand."""
ROUND_STEPS = 50
"""MIKAN renews its pseudo-labels this often, and its record counts such a round as an epoch."""

CPU_RATE, GPU_RATE = 4e10, 4e12
"""Multiply-adds of the forward pass per second of training."""
STEP_SECONDS = 0.003
SECONDS_AN_ITEM = 1e-4


class Work(NamedTuple):
    """The number of steps, and the multiply-adds of one step's forward pass."""

    steps: float
    operations: float


def training_seconds(
    settings: s.Settings, kind: str, count: int, depth: Depth, gpu: bool, side: int | None
) -> float:
    """`side` is the pictures' own, where it is known."""
    work = _work(settings, kind if depth == "full" else "features", count, depth, side)
    step = STEP_SECONDS + work.operations / (GPU_RATE if gpu else CPU_RATE)
    return 1 + work.steps * step + count * SECONDS_AN_ITEM


def _work(settings: s.Settings, kind: str, count: int, depth: Depth, side: int | None) -> Work:
    if isinstance(settings, s.MIKANSettings):
        each = 3 * 1.1e7 * settings.tokens if kind == "texts" else 3e6
        steps = ROUND_STEPS * (settings.warm_up + settings.rounds)
        return Work(steps, each * min(settings.batch_size, count))
    if not isinstance(
        settings, s.CMClustsSettings | s.TCSSSettings | s.ICBPCSettings | s.DCFSCESettings
    ):
        return Work(0, 0)
    batch = max(1, min(settings.batch_size, count))
    least, most = QUICK_EPOCH_STEPS
    epoch = count // batch if depth == "full" else max(least, min(count // batch, most))
    if isinstance(settings, s.DCFSCESettings):
        each = settings.pool * (6e6 if settings.network == "paper" else 1e5)
        return Work(settings.pretrain * epoch + settings.steps / 2, each * batch)
    side = min(settings.side, side or settings.side)
    if isinstance(settings, s.TCSSSettings):
        epochs = settings.warm_up + 1.3 * settings.epochs + settings.boost * settings.boost_epochs
        each = 3 * side**2 * (1.1e6 if side <= 64 else 7.3e4)
    elif isinstance(settings, s.ICBPCSettings):
        epochs, each = settings.pretrain / 3 + settings.epochs, 6 * side**2 * 2e4
    else:
        epochs, each = settings.epochs, 3 * settings.side**2 * 8.2e4
    heads = 3e6 if isinstance(settings, s.TCSSSettings) else 5e5
    return Work(epochs * epoch, (each if kind == "images" else heads) * batch)
