"""TCSS (Zheng et al., Mathematics 2025): contrast and clustering over three views of a picture."""

from functools import partial
from itertools import combinations

import torch
from torch import Generator, Tensor, nn

from clustering_core.augmentations import policies
from clustering_core.data.items import Images
from clustering_core.methods.boosting import Booster
from clustering_core.methods.fitting import feature_inputs, fit_task
from clustering_core.methods.glyphs import natural_side
from clustering_core.methods.inputs.base import Inputs
from clustering_core.methods.inputs.features import FeatureInputs
from clustering_core.methods.inputs.pictures import PictureInputs
from clustering_core.methods.losses.assignment import divergence, log_soft_assign, sharpened
from clustering_core.methods.losses.centres import alignment_loss
from clustering_core.methods.losses.contrastive import Replacements, info_nce
from clustering_core.methods.losses.neighbour import neighbour_loss
from clustering_core.methods.networks.heads import Directions, mlp
from clustering_core.methods.networks.pictures import PictureNetwork, resnet34
from clustering_core.methods.registry import read_settings
from clustering_core.methods.settings import TCSSSettings
from clustering_core.methods.stages import (
    Labeller,
    NearestCentre,
    Stage,
    Terms,
    adam,
    as_array,
    embed_members,
    find_groups,
)
from clustering_core.methods.structure import (
    LEAST_OMEGA,
    dynamic_omega,
    first_centres,
    shared_neighbours,
)
from clustering_core.methods.tag_bank import TagBank
from clustering_core.methods.task import Fit, Task
from clustering_core.methods.training import Trainer

CONTRAST_WIDTH = 128
QUICK_WIDTH = 64
WEIGHT_DECAY = 1e-4


class TripleStream(nn.Module):
    """One encoder for all streams; each stream has its own centres and degrees of freedom.

    The streams that are not strong come first. They alone set the target, the reference centres
    and the tags, and they share one list of neighbours.
    """

    def __init__(
        self, encoder: nn.Module, width: int, count: int, k: int, settings: TCSSSettings
    ) -> None:
        super().__init__()
        self.settings, self.encoder, self.k = settings, encoder, k
        self.views = settings.views.split("+")
        self.calm = sum(view != "strong" for view in self.views)
        streams, near = len(self.views), min(settings.neighbours, count - 1)
        self.projector = mlp(width, width, CONTRAST_WIDTH)
        self.centres = nn.Parameter(torch.zeros(streams, k, width))
        self.log_omega = nn.Parameter(torch.zeros(streams), settings.omega == "learned")
        self.reference = nn.Buffer(torch.zeros(k, width))
        self.cached = nn.Buffer(torch.zeros(streams, count, width))
        self.near = nn.Buffer(torch.zeros(streams, count, near, dtype=torch.long))
        self.bank = TagBank(count, CONTRAST_WIDTH, k)
        self.booster = Booster(count, width, k)

    def forward(self, batch: Tensor) -> Tensor:
        return self.encoder(batch)

    def assign(self, embedding: Tensor) -> Tensor:
        """The likeliest group of the first stream, which is its nearest centre."""
        return NearestCentre(self.centres[0])(embedding)

    def warm_up_terms(self, inputs: Inputs, rows: Tensor, generator: Generator) -> Terms:
        """The contrast alone."""
        return {"contrast": self._contrast(self.projector(self._streams(inputs, rows, generator)))}

    def terms(self, inputs: Inputs, rows: Tensor, generator: Generator) -> Terms:
        """The whole loss. The contrast stays on: the neighbour loss alone favours one group."""
        settings = self.settings
        features = self._streams(inputs, rows, generator)
        vectors = self.projector(features)
        log_soft = self._log_soft(features)
        mixed = log_soft[: self.calm].detach().exp().mean(dim=0)
        tags = mixed.argmax(dim=1)
        replacements = self.bank.replacements(tags, generator) if settings.bank else None
        self.bank.store(rows, vectors[0], tags)
        if settings.single_view:
            clustering = divergence(sharpened(log_soft[0].exp()), log_soft[0])
        else:
            clustering = divergence(sharpened(mixed), log_soft).sum()
        near = self.near[:, rows]
        around = torch.stack(
            [cached[n.flatten()] for cached, n in zip(self.cached, near, strict=True)]
        )
        around = self._log_soft(around).exp().unflatten(1, near.shape[1:])
        return {
            "contrast": self._contrast(vectors, replacements),
            "clustering": settings.clustering * clustering,
            "alignment": settings.alignment * alignment_loss(self.centres, self.reference),
            "neighbour": settings.neighbour * neighbour_loss(log_soft.exp(), around),
        }

    def refresh(self, inputs: Inputs, seed: int, epoch: int, generator: Generator) -> None:
        """Read the reference centres, degrees of freedom and neighbours off all the data."""
        for cached, view in zip(self.cached, self.views, strict=True):
            cached.copy_(embed_members(self, inputs, view, generator))
        calm = self.cached[: self.calm]
        # Starting from the previous centres keeps their order, on which tags and alignment rely.
        start: Tensor | None = self.reference if epoch else None
        if not epoch and self.settings.starts:
            features = as_array(calm[0])
            if isinstance(inputs, FeatureInputs):
                features = inputs.x[inputs.members]
            start = first_centres(calm[0], features, self.k, seed, self.settings.starts)
        self.reference.copy_(find_groups(calm.flatten(0, 1), self.k, seed, start).centres)
        if self.settings.neighbour or not epoch:
            self.near[: self.calm] = shared_neighbours(calm, self.near.shape[2])
            for stream in range(self.calm, len(self.views)):
                self.near[stream] = shared_neighbours(self.cached[stream, None], self.near.shape[2])
        if self.settings.omega in ("dynamic", "within"):
            for stream, points in enumerate(self.cached):
                groups = find_groups(points, self.k, seed, self.reference)
                omega = dynamic_omega(points, groups, self.settings.omega == "dynamic")
                self.log_omega[stream] = omega.log()
        elif self.settings.omega == "width":
            self.log_omega.fill_(self.reference.shape[1] - 1).log_()
        if not epoch:
            self.centres.copy_(self.reference)
            tags = self._log_soft(self.cached)[: self.calm].exp().mean(dim=0).argmax(dim=1)
            self.bank.store(
                torch.arange(len(tags), device=tags.device), self.projector(calm[0]), tags
            )

    def start_boosting(self, inputs: Inputs, epoch: int, generator: Generator) -> None:
        """Fix the labels that the classifier learns from."""
        if not epoch:
            embedding = embed_members(self, inputs)
            self.booster.start(embedding, self.assign(embedding), self.centres[0])

    def _streams(self, inputs: Inputs, rows: Tensor, generator: Generator) -> Tensor:
        batch = torch.cat([inputs.view(view, rows, generator) for view in self.views])
        return self(batch).unflatten(0, (len(self.views), len(rows)))

    def _log_soft(self, features: Tensor) -> Tensor:
        omega = self.log_omega.exp().clamp_min(LEAST_OMEGA)
        return log_soft_assign(features, self.centres, omega[:, None, None])

    def _contrast(self, vectors: Tensor, replacements: Replacements | None = None) -> Tensor:
        pairs = combinations(vectors, 2)
        losses = [info_nce(a, b, self.settings.temperature, replacements) for a, b in pairs]
        return torch.stack(losses).sum()


def halving(epoch: int) -> float:
    """The rate is halved every 300 epochs after the first 100."""
    return 0.5 ** max(0, (epoch - 100) // 300)


def learn_tcss(settings: TCSSSettings, inputs: Inputs, trainer: Trainer) -> Labeller:
    """Warm up on the contrast, train on the whole loss, then boost if asked to."""
    encoder: nn.Module
    if isinstance(inputs, PictureInputs):
        width = 512
        encoder = PictureNetwork(resnet34(inputs.side), width, settings.compile)
    else:
        assert isinstance(inputs, FeatureInputs)
        width = QUICK_WIDTH
        encoder = nn.Sequential(mlp(inputs.width, 256, width), Directions(width))
    model = TripleStream(encoder, width, len(inputs), trainer.k, settings)
    stage = partial(
        Stage,
        batch_size=settings.batch_size,
        optimiser=adam(settings.rate, model, decay=WEIGHT_DECAY),
    )
    stages = [
        stage(name="warm-up", epochs=settings.warm_up, terms=partial(model.warm_up_terms, inputs)),
        stage(
            name="training",
            epochs=settings.epochs,
            terms=partial(model.terms, inputs),
            rate_factor=lambda epoch: halving(settings.warm_up + epoch),
            prepare=partial(model.refresh, inputs, trainer.seed),
            assign=model.assign,
        ),
        stage(
            name="boosting",
            epochs=settings.boost_epochs if settings.boost else 0,
            terms=partial(model.booster.terms, model, inputs),
            prepare=partial(model.start_boosting, inputs),
            assign=model.booster.assign,
        ),
    ]
    labeller = trainer.train(model, inputs, stages)
    trainer.record["omega"] = model.log_omega.detach().exp().cpu().numpy()
    return labeller


def fit_tcss(task: Task) -> Fit:
    """At full depth pictures train a ResNet-34; any other data trains a head on its features."""
    settings = read_settings(TCSSSettings, task.depth, task.options)
    items = task.features.items

    def make_inputs(device: torch.device) -> Inputs:
        if task.depth == "full" and isinstance(items, Images):
            views = {"weak": policies.weak, "strong": policies.strong}
            return PictureInputs(task, natural_side(items, settings.side), views, device)
        return feature_inputs(task, settings.components, device)

    return fit_task(task, "TCSS", settings, make_inputs, partial(learn_tcss, settings))
