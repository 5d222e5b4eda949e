"""ICBPC (Zhu et al., Entropy 2022): embeddings pulled onto fixed, evenly spread centres."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from sklearn.linear_model import Ridge
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from clustering_core.augmentations import policies
from clustering_core.data.items import Images
from clustering_core.errors import InputError
from clustering_core.methods.fitting import feature_inputs, fit_task
from clustering_core.methods.fixed_centres import even_centres
from clustering_core.methods.glyphs import natural_side
from clustering_core.methods.inputs.base import RAW, Inputs
from clustering_core.methods.inputs.features import FeatureInputs
from clustering_core.methods.inputs.pictures import PictureInputs
from clustering_core.methods.losses.consistency import (
    coordinate_loss,
    repulsion_loss,
    view_distance_loss,
)
from clustering_core.methods.losses.discrepancy import discrepancy_loss
from clustering_core.methods.losses.distances import DISTANCES
from clustering_core.methods.losses.redundancy import redundancy_loss
from clustering_core.methods.networks.heads import mlp
from clustering_core.methods.networks.pictures import (
    PictureDecoder,
    PictureNetwork,
    residual_encoder,
)
from clustering_core.methods.registry import read_settings
from clustering_core.methods.settings import ICBPCSettings
from clustering_core.methods.stages import (
    Labeller,
    Stage,
    Terms,
    adam,
    as_array,
    embed_members,
    find_groups,
)
from clustering_core.methods.task import Fit, Task
from clustering_core.methods.training import Trainer

Pairs = tuple[tuple[str, str], ...]

FEATURE_PAIRS: Pairs = ((RAW, "weak"), ("weak", "strong"))
FLIP_PAIRS: Pairs = (("shift", "flip"), ("flip", "rotate"))
PICTURE_PAIRS: Pairs = ((RAW, "scale"), ("scale", "shear"), ("scale", "shift"))
REDUNDANCY = 0.05


class Centroids(nn.Module):
    """An encoder whose last layer is linear, and the centres that its unit embeddings go to."""

    def __init__(
        self, encoder: nn.Module, decoder: nn.Module | None, k: int, settings: ICBPCSettings
    ) -> None:
        super().__init__()
        if settings.pretrain:
            # Pretraining fixes neither the codes' mean nor their scale. Left free, small codes
            # would make the first steps on the centres throw every item onto the same one.
            encoder = nn.Sequential(encoder, nn.BatchNorm1d(settings.width, affine=False))
        self.settings, self.encoder, self.decoder = settings, encoder, decoder
        self.centres = nn.Buffer(even_centres(k, settings.width))
        self.shares = nn.Buffer(_shares(settings.proportions, k))
        self.turn = nn.Linear(settings.width, settings.width)
        nn.init.eye_(self.turn.weight)
        nn.init.zeros_(self.turn.bias)

    def forward(self, batch: Tensor) -> Tensor:
        return F.normalize(self.turn(self.encoder(batch)), dim=1)

    def assign(self, embedding: Tensor) -> Tensor:
        """(items,) the centres of highest cosine."""
        return (embedding @ self.centres.T).argmax(dim=1)

    def pretraining_terms(self, inputs: Inputs, rows: Tensor, generator: Generator) -> Terms:
        """Self-supervised, with no centres."""
        batch = torch.cat([inputs.view(name, rows, generator) for name in ("weak", "strong")])
        first, second = self.encoder(batch).chunk(2)
        return {"redundancy": redundancy_loss(first, second, REDUNDANCY)}

    def terms(self, inputs: Inputs, pairs: Pairs, rows: Tensor, generator: Generator) -> Terms:
        """The discrepancy of the originals, and the agreement within each pair of views."""
        settings, distance = self.settings, DISTANCES[self.settings.distance]
        names = list(dict.fromkeys([RAW, *(name for pair in pairs for name in pair)]))
        batch = torch.cat([inputs.view(name, rows, generator) for name in names])
        views = dict(zip(names, self(batch).chunk(len(names)), strict=True))

        def over_pairs(loss: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
            return torch.stack([loss(views[first], views[second]) for first, second in pairs]).sum()

        discrepancy = discrepancy_loss(views[RAW], self.centres, self.shares, distance)
        apart = over_pairs(partial(view_distance_loss, distance=distance))
        terms = {
            "discrepancy": settings.discrepancy * discrepancy,
            "augmentation": settings.augmentation * apart,
            "coordinates": settings.coordinates * over_pairs(coordinate_loss),
        }
        if settings.negatives:
            repulsion = partial(repulsion_loss, distance=distance, margin=settings.margin)
            terms["negatives"] = settings.augmentation * over_pairs(repulsion)
        if self.decoder is not None:
            terms["reconstruction"] = F.mse_loss(self.decoder(views[RAW]), batch[: len(rows)])
        return terms

    def face_centres(self, inputs: Inputs, seed: int, epoch: int, generator: Generator) -> None:
        """Before the first epoch, turn the pretrained embedding's k-means groups to the centres.

        From a random orientation, two groups often end on one centre while another stays empty.
        """
        if epoch or self.settings.start == "random":
            return
        codes = embed_members(self.encoder, inputs)
        labels = find_groups(F.normalize(codes - codes.mean(dim=0)), len(self.centres), seed).labels
        ranks = labels.bincount(minlength=len(self.centres)).argsort(stable=True).argsort()
        targets = self.centres[self.shares.argsort(stable=True)[ranks[labels]]]
        fit = Ridge(alpha=1e-3 * len(codes) * float(codes.var(dim=0).mean()) + 1e-8)
        fit.fit(as_array(codes), as_array(targets))
        self.turn.weight.copy_(torch.as_tensor(fit.coef_))
        self.turn.bias.copy_(torch.as_tensor(fit.intercept_))


def _shares(proportions: str, k: int) -> Tensor:
    if not proportions:
        return torch.full((k,), 1 / k)
    sizes = torch.tensor([float(size) for size in proportions.split(":")])
    if len(sizes) != k or not sizes.all():
        raise InputError(f"The setting proportions needs {k} positive numbers, one for each group.")
    return sizes / sizes.sum()


def learn_icbpc(settings: ICBPCSettings, inputs: Inputs, trainer: Trainer) -> Labeller:
    """Pretrain if asked to, then pull the embeddings onto the centres."""
    settings = replace(settings, width=settings.width or 2 * trainer.k)
    encoder: nn.Module
    decoder: nn.Module | None = None
    if isinstance(inputs, FeatureInputs):
        encoder, pairs = mlp(inputs.width, 256, settings.width), FEATURE_PAIRS
        if settings.autoencoder:
            decoder = mlp(settings.width, 256, inputs.width)
    else:
        assert isinstance(inputs, PictureInputs)
        body = residual_encoder(inputs.side, settings.width)
        encoder = PictureNetwork(body, settings.width, settings.compile)
        pairs = PICTURE_PAIRS + (FLIP_PAIRS if settings.flip else (("shift", "rotate"),))
        if settings.autoencoder:
            decoder = PictureDecoder(settings.width, inputs.side)
    model = Centroids(encoder, decoder, trainer.k, settings)
    stage = partial(Stage, batch_size=settings.batch_size, optimiser=adam(settings.rate, model))
    stages = [
        stage(
            name="pretraining",
            epochs=settings.pretrain,
            terms=partial(model.pretraining_terms, inputs),
        ),
        stage(
            name="training",
            epochs=settings.epochs,
            terms=partial(model.terms, inputs, pairs),
            prepare=partial(model.face_centres, inputs, trainer.seed),
            assign=model.assign,
        ),
    ]
    if not settings.proportions:
        trainer.note("ICBPC assumes groups of equal size, and splits any that are much larger.")
    return trainer.train(model, inputs, stages)


def fit_icbpc(task: Task) -> Fit:
    """At full depth pictures train the paper's encoder; any other data trains a head."""
    settings = read_settings(ICBPCSettings, task.depth, task.options)
    items = task.features.items

    def make_inputs(device: torch.device) -> Inputs:
        if task.depth == "full" and isinstance(items, Images):
            views = {**policies.SINGLE_OPERATIONS, "weak": policies.weak, "strong": policies.weak}
            return PictureInputs(task, natural_side(items, settings.side), views, device)
        return feature_inputs(task, settings.components, device)

    return fit_task(task, "ICBPC", settings, make_inputs, partial(learn_icbpc, settings))
