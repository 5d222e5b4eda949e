"""DCFSCE: a pool of deep embedded clusterings, selected and fused into a stabler one."""

from functools import partial

import numpy as np
import torch
from torch import Generator, Tensor, nn

from clustering_core.methods.ensemble import TransferCut, cluster_reliability, select_members
from clustering_core.methods.fitting import feature_inputs, fit_task
from clustering_core.methods.inputs.base import Inputs
from clustering_core.methods.inputs.features import FeatureInputs
from clustering_core.methods.losses.assignment import divergence, log_soft_assign, sharpened
from clustering_core.methods.networks.stacked import stacked_mlp
from clustering_core.methods.registry import read_settings
from clustering_core.methods.settings import DCFSCESettings
from clustering_core.methods.stages import (
    Labeller,
    NearestCentre,
    Stage,
    Terms,
    adam,
    embed_members,
    find_groups,
)
from clustering_core.methods.task import Fit, Record, Task
from clustering_core.methods.training import Trainer

HIDDEN = {"slim": (128, 64), "paper": (500, 500, 2000)}
IDEC_WEIGHT = 0.1
MOMENTUM = 0.9
LEAST_REFRESH, MOST_REFRESH = 20, 140


class Pool(nn.Module):
    """Independent auto-encoders with their centres, all trained in each step.

    An embedding is the members' codes side by side. Losses are means over the members.
    """

    def __init__(self, width: int, count: int, k: int, settings: DCFSCESettings) -> None:
        super().__init__()
        self.settings, self.k = settings, k
        size, widths = settings.pool, (width, *HIDDEN[settings.network], settings.width)
        self.encoder = stacked_mlp(size, *widths)
        self.decoder = stacked_mlp(size, *reversed(widths))
        self.centres = nn.Parameter(torch.zeros(size, k, settings.width))
        self.placed = nn.Buffer(torch.tensor(False))
        self.active = nn.Buffer(torch.ones(size, dtype=torch.bool))
        self.labels = nn.Buffer(torch.full((size, count), -1))
        self.target = nn.Buffer(torch.zeros(size, count, k), persistent=False)

    def forward(self, batch: Tensor) -> Tensor:
        return self.encoder(batch).transpose(0, 1).flatten(1)

    def codes(self, embedding: Tensor) -> Tensor:
        """(members, items, width) from what `forward` gives."""
        return embedding.unflatten(1, (-1, self.settings.width)).transpose(0, 1)

    def pretraining_terms(self, inputs: Inputs, rows: Tensor, generator: Generator) -> Terms:
        """The reconstruction error alone."""
        batch = inputs.raw(rows)
        return {"reconstruction": (self.decoder(self.encoder(batch)) - batch).square().mean()}

    def terms(self, inputs: Inputs, rows: Tensor, generator: Generator) -> Terms:
        """DEC's loss or IDEC's, of the members whose labels still change."""
        batch = inputs.raw(rows)
        codes = self.encoder(batch)
        losses = divergence(self.target[:, rows], log_soft_assign(codes, self.centres))
        clustering = (self.active * losses).mean()
        if not self.settings.reconstruct:
            return {"clustering": clustering}
        errors = (self.decoder(codes) - batch).square().mean(dim=(1, 2))
        return {
            "clustering": IDEC_WEIGHT * clustering,
            "reconstruction": (self.active * errors).mean(),
        }

    def place_centres(self, codes: Tensor, seed: int) -> None:
        """By k-means on each member's codes, unless that was done already."""
        if not self.placed:
            for member, points in enumerate(codes):
                self.centres[member] = find_groups(points, self.k, seed + member).centres
            self.placed.fill_(True)

    def refresh(self, inputs: Inputs, seed: int, epoch: int, generator: Generator) -> bool:
        """Renew the targets on all the data; true once every member's labels have settled."""
        codes = self.codes(embed_members(self, inputs))
        self.place_centres(codes, seed)
        for member, points in enumerate(codes):
            soft = log_soft_assign(points, self.centres[member]).exp()
            labels = soft.argmax(dim=1)
            changed = (labels != self.labels[member]).float().mean()
            self.active[member] &= changed >= self.settings.tolerance
            self.target[member], self.labels[member] = sharpened(soft), labels
        return not self.active.any()


class Consensus:
    """The chosen members' codes, and the fusion of their labels."""

    def __init__(self, pool: Pool, chosen: Tensor, cut: TransferCut) -> None:
        self.pool, self.chosen, self.cut = pool, chosen, cut

    def embed(self, batch: Tensor) -> Tensor:
        """(items, chosen * width)."""
        return self.pool.encoder(batch)[self.chosen].transpose(0, 1).flatten(1)

    def assign(self, embedding: Tensor) -> Tensor:
        """(items,) labels."""
        labels = NearestCentre(self.pool.centres[self.chosen])(self.pool.codes(embedding))
        return torch.as_tensor(self.cut.assign(labels.cpu().numpy()))


def learn_dcfsce(settings: DCFSCESettings, inputs: Inputs, trainer: Trainer) -> Labeller:
    """Pretrain the pool, sharpen each member's groups, then select and fuse."""
    assert isinstance(inputs, FeatureInputs)
    pool = Pool(inputs.width, len(inputs), trainer.k, settings)
    refresh = int(np.clip(len(inputs) // settings.batch_size, LEAST_REFRESH, MOST_REFRESH))
    stages = [
        Stage(
            name="pretraining",
            epochs=settings.pretrain,
            batch_size=settings.batch_size,
            terms=partial(pool.pretraining_terms, inputs),
            optimiser=adam(settings.pretrain_rate, pool),
        ),
        Stage(
            name="training",
            epochs=-(-settings.steps // refresh),
            steps=refresh,
            batch_size=settings.batch_size,
            terms=partial(pool.terms, inputs),
            # The loss is a mean over the members, which divides each one's gradient.
            optimiser=lambda: torch.optim.SGD(
                pool.parameters(), settings.rate * settings.pool, MOMENTUM
            ),
            prepare=partial(pool.refresh, inputs, trainer.seed),
        ),
    ]
    trainer.train(pool, inputs, stages)
    with torch.no_grad():
        consensus, record = _fuse(pool, inputs, trainer)
    trainer.record.update(record)
    return Labeller(consensus.embed, consensus.assign)


def _fuse(pool: Pool, inputs: Inputs, trainer: Trainer) -> tuple[Consensus, Record]:
    settings, k = pool.settings, trainer.k
    trainer.progress.stage(f"{trainer.title} selection and fusion")
    codes = pool.codes(embed_members(pool, inputs))
    pool.place_centres(codes, trainer.seed)
    each = [NearestCentre(own)(points) for own, points in zip(pool.centres, codes, strict=True)]
    labels = torch.stack(each).cpu().numpy()
    count = settings.members if settings.select else settings.pool
    selection = select_members(labels, count, settings.quality_weight)
    reliability = cluster_reliability(labels[selection.chosen], k, settings.theta)
    sizes = np.concatenate([np.bincount(labels[m], minlength=k) for m in selection.chosen])
    weights = reliability if settings.weigh else np.sign(sizes).astype(float)
    cut = TransferCut.fit(labels[selection.chosen], weights, k, trainer.seed)
    followed = np.isin(inputs.members, trainer.record["sample_rows"])
    record = {
        **{f"member_{name}": values for name, values in selection._asdict().items()},
        "member_labels": labels[:, followed].astype(np.int32),
        "cluster_eci": reliability[sizes > 0],
        "cluster_member": selection.chosen.repeat(k)[sizes > 0],
        "cluster_size": sizes[sizes > 0],
    }
    return Consensus(pool, torch.as_tensor(selection.chosen, device=inputs.device), cut), record


def fit_dcfsce(task: Task) -> Fit:
    """On vectors at either depth; full depth has the paper's auto-encoder and schedule."""
    settings = read_settings(DCFSCESettings, task.depth, task.options)
    make_inputs = partial(feature_inputs, task, settings.components)
    return fit_task(task, "DCFSCE", settings, make_inputs, partial(learn_dcfsce, settings))
