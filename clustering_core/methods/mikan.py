"""MIKAN (PLOS ONE, doi:10.1371/journal.pone.0354718): short texts, also in uneven groups."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from clustering_core.augmentations.texts import augment_texts
from clustering_core.data.items import Texts
from clustering_core.encoding import hub
from clustering_core.encoding.models import ENGLISH, FILL_ANY_LANGUAGE, FILL_ENGLISH
from clustering_core.encoding.sentences import sentence_network
from clustering_core.methods.costs import ROUND_STEPS
from clustering_core.methods.fitting import feature_inputs, fit_task
from clustering_core.methods.inputs.base import RAW, Inputs
from clustering_core.methods.inputs.features import FeatureInputs
from clustering_core.methods.inputs.texts import Rewrite, TextInputs
from clustering_core.methods.losses.hard_negatives import negative_losses
from clustering_core.methods.losses.information import (
    feature_information_loss,
    pair_information_loss,
)
from clustering_core.methods.networks.heads import Adapter, mlp
from clustering_core.methods.networks.kan import kan
from clustering_core.methods.registry import read_settings
from clustering_core.methods.settings import MIKANSettings
from clustering_core.methods.stages import (
    Labeller,
    Stage,
    Terms,
    embed_members,
    find_groups,
    two_rate_adam,
)
from clustering_core.methods.task import Fit, Task
from clustering_core.methods.training import Trainer
from clustering_core.methods.transport import transport_plan

SUBSTITUTED = 0.1


class Mikan(nn.Module):
    """An encoder with a clustering head and a contrastive head."""

    def __init__(
        self, encoder: nn.Module, width: int, count: int, k: int, settings: MIKANSettings
    ) -> None:
        super().__init__()
        self.settings, self.encoder, self.k = settings, encoder, k
        widths = width, settings.hidden, k
        self.head = kan(*widths, grid=settings.grid) if settings.head == "kan" else mlp(*widths)
        self.projector = mlp(width, width, 128)
        self.pseudo = nn.Buffer(torch.zeros(count, dtype=torch.long))
        self.predicted = nn.Buffer(torch.full((count,), -1))
        self.centres = nn.Buffer(torch.zeros(k, width))

    def forward(self, batch: Tensor) -> Tensor:
        return self.encoder(batch)

    def assign(self, embedding: Tensor) -> Tensor:
        """(items,) the head's likeliest groups."""
        return self.head(embedding).argmax(dim=1)

    def terms(self, inputs: Inputs, cluster: bool, rows: Tensor, generator: Generator) -> Terms:
        """The whole loss, or without `cluster` that of the warm-up."""
        settings, labels = self.settings, self.pseudo[rows]
        batch = torch.cat([inputs.view(name, rows, generator) for name in (RAW, "weak", "strong")])
        original, views = self(batch).split([len(rows), 2 * len(rows)])
        terms = {
            "pair_information": settings.pair_information * pair_information_loss(*views.chunk(2)),
            "feature_information": settings.feature_information
            * feature_information_loss(original),
        }
        if settings.negatives != "off":
            first, second = self.projector(views).chunk(2)
            losses = negative_losses(first, second, labels, settings.temperature, settings.special)
            terms["contrast"] = settings.contrast * losses.plain
            if settings.negatives == "enhanced":
                terms["hard_negatives"] = settings.contrast * losses.hard / 2
                terms["false_negatives"] = settings.contrast * losses.false / 2
        if cluster:
            terms["clustering"] = 2 * F.cross_entropy(self.head(views), labels.repeat(2))
        return terms

    def label_by_kmeans(self, inputs: Inputs, seed: int, epoch: int, generator: Generator) -> None:
        """The pseudo-labels of the warm-up, and the first ones after it."""
        start = self.centres if epoch else None
        groups = find_groups(embed_members(self, inputs), self.k, seed, start)
        self.pseudo.copy_(groups.labels)
        self.centres.copy_(groups.centres)

    def relabel(self, inputs: Inputs, seed: int, epoch: int, generator: Generator) -> bool:
        """Renew the pseudo-labels by transport; true once the predictions have settled."""
        settings = self.settings
        if not epoch:
            self.label_by_kmeans(inputs, seed, epoch, generator)
        if epoch < settings.kmeans_rounds:
            return False
        log_soft = embed_members(lambda batch: self.head(self(batch)), inputs).log_softmax(dim=1)
        predicted = log_soft.argmax(dim=1)
        changed = (predicted != self.predicted).float().mean()
        self.predicted.copy_(predicted)
        if settings.transport:
            predicted = transport_plan(log_soft, settings.epsilon, settings.balance).argmax(dim=1)
        self.pseudo.copy_(predicted)
        return bool(changed < settings.tolerance)


def learn_mikan(settings: MIKANSettings, inputs: Inputs, trainer: Trainer) -> Labeller:
    """Warm up without the clustering loss, then train on pseudo-labels until they settle."""
    encoder: nn.Module
    if isinstance(inputs, FeatureInputs):
        encoder, width = Adapter(inputs.width), inputs.width
    else:
        from clustering_core.methods.networks.pretrained import SentenceNetwork

        assert isinstance(inputs, TextInputs)
        encoder = sentences = SentenceNetwork(inputs.folder)
        width = sentences.width
    model = Mikan(encoder, width, len(inputs), trainer.k, settings)
    heads = nn.ModuleList([model.head, model.projector])
    stage = partial(
        Stage,
        batch_size=settings.batch_size,
        steps=ROUND_STEPS,
        optimiser=two_rate_adam(encoder, settings.encoder_rate, heads, settings.rate),
    )
    stages = [
        stage(
            name="warm-up",
            epochs=settings.warm_up,
            terms=partial(model.terms, inputs, False),
            prepare=partial(model.label_by_kmeans, inputs, trainer.seed),
        ),
        stage(
            name="training",
            epochs=settings.rounds,
            terms=partial(model.terms, inputs, True),
            prepare=partial(model.relabel, inputs, trainer.seed),
            assign=model.assign,
        ),
    ]
    return trainer.train(model, inputs, stages)


def fit_mikan(task: Task) -> Fit:
    """At full depth texts train their sentence encoder; any other data trains an adapter."""
    settings = read_settings(MIKANSettings, task.depth, task.options)
    items = task.features.items

    def make_inputs(device: torch.device) -> Inputs:
        if task.depth == "full" and isinstance(items, Texts):
            folder = hub.model_folder(sentence_network(items).model, task.progress)
            rewrite = _rewrite(task, items, settings, device)
            return TextInputs(items, folder, settings.tokens, rewrite, device)
        return feature_inputs(task, settings.components, device)

    return fit_task(task, "MIKAN", settings, make_inputs, partial(learn_mikan, settings))


def _rewrite(task: Task, texts: Texts, settings: MIKANSettings, device: torch.device) -> Rewrite:
    if settings.augmentation == "contextual":
        from clustering_core.methods.inputs.substitution import Substitution

        model = FILL_ENGLISH if sentence_network(texts) == ENGLISH else FILL_ANY_LANGUAGE
        folder = hub.model_folder(model, task.progress)
        return Substitution(folder, SUBSTITUTED, settings.tokens, device, task.progress)
    # With no recipe the two views differ by the encoder's dropout alone.
    recipe = {"drop_words": 2 * SUBSTITUTED} if settings.augmentation == "deletion" else {}

    def rewrite(originals: Sequence[str], draw: int) -> list[str]:
        return augment_texts(originals, recipe, np.random.default_rng(draw))

    return rewrite
