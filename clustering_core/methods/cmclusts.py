"""CMClusts (Zhang et al., IJCAI 2025): a network per interest, learnt from its augmentations."""

from dataclasses import replace
from functools import partial

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from clustering_core.augmentations.policies import recipe_policy
from clustering_core.encoding import hub
from clustering_core.encoding.models import RESNET
from clustering_core.methods.fitting import ENCODED_VIEWS, encoded_views, fit_task
from clustering_core.methods.inputs.base import RAW, Inputs
from clustering_core.methods.inputs.features import MOST_TRAINED, FeatureInputs
from clustering_core.methods.inputs.pictures import PictureInputs
from clustering_core.methods.losses.centres import centre_loss
from clustering_core.methods.losses.triplet import triplet_loss, variance_loss
from clustering_core.methods.networks.heads import mlp
from clustering_core.methods.networks.pictures import PictureNetwork
from clustering_core.methods.registry import read_settings
from clustering_core.methods.settings import CMClustsSettings
from clustering_core.methods.stages import (
    Labeller,
    NearestCentre,
    Stage,
    Terms,
    embed_members,
    find_groups,
    two_rate_adam,
)
from clustering_core.methods.task import Fit, Task
from clustering_core.methods.training import Trainer

HIDDEN = 512
PLAIN_VIEW = {"flip": 1.0, "crop": 0.5}
REFINE_STEPS, REFINE_RATE = 100, 0.01
BACKBONE_RATE_SHARE = 0.1


class InterestNetwork(nn.Module):
    """The network of one interest; its embeddings have unit length."""

    def __init__(self, backbone: nn.Module, width: int, k: int, settings: CMClustsSettings) -> None:
        super().__init__()
        self.settings, self.backbone = settings, backbone
        self.head = mlp(width, HIDDEN, settings.width)
        self.centres = nn.Buffer(torch.zeros(k, settings.width))

    def forward(self, batch: Tensor) -> Tensor:
        return F.normalize(self.head(self.backbone(batch)), dim=1)

    def terms(self, inputs: Inputs, views: list[str], rows: Tensor, generator: Generator) -> Terms:
        """`views` names the anchor, the positive and, where there is one, the explicit negative.

        All pass through this one network: between two, a constant offset would meet the margin.
        """
        settings = self.settings
        batch = torch.cat([inputs.view(name, rows, generator) for name in views])
        anchors, positives, *negatives = self(batch).chunk(len(views))
        if settings.negatives != "views":
            negatives.append(positives.roll(1, dims=0))
        terms = {}
        if settings.contrast:
            losses = [triplet_loss(anchors, positives, n, settings.margin) for n in negatives]
            terms["triplet"] = torch.stack(losses).mean()
        if settings.variance:
            terms["variance"] = variance_loss(anchors)
        if settings.joint:
            labels = NearestCentre(self.centres)(anchors.detach())
            terms["clustering"] = centre_loss(anchors, labels, self.centres, settings.separation)
        return terms


def refine_centres(means: Tensor, separation: float) -> Tensor:
    """Move the centres alone, with network and memberships fixed.

    The gradient depends on the items only through the (groups, width) means of their groups.
    """
    own = torch.arange(len(means), device=means.device)
    moved = nn.Parameter(means.clone())
    optimiser = torch.optim.Adam([moved], REFINE_RATE)
    for _ in range(REFINE_STEPS):
        optimiser.zero_grad()
        centre_loss(means, own, moved, separation).backward()
        optimiser.step()
    return moved.detach()


def learn_interest(
    settings: CMClustsSettings, inputs: Inputs, trainer: Trainer, has: frozenset[str]
) -> Labeller:
    """`has` lists which of the views "keep" and "change" the inputs can draw."""
    if "change" not in has and settings.negatives != "items":
        trainer.note(
            "Nothing was named that breaks the interest, so other items were the negatives."
        )
        settings = replace(settings, negatives="items")
    # Against other items, only a positive that is another item too gives groups a reason to form.
    positive = "keep" if "keep" in has and "change" in has else "weak"
    views = [RAW, positive if settings.augment else RAW]
    views += ["change"] if settings.negatives != "items" else []
    if isinstance(inputs, FeatureInputs):
        model = InterestNetwork(nn.Identity(), inputs.width, trainer.k, settings)
    else:
        from clustering_core.methods.networks.pretrained import PretrainedResNet

        resnet = PretrainedResNet(hub.model_folder(RESNET, trainer.progress))
        backbone = PictureNetwork(resnet, resnet.width, settings.compile)
        model = InterestNetwork(backbone, backbone.width, trainer.k, settings)

    def place_centres(epoch: int, generator: Generator) -> None:
        if settings.joint:
            start = model.centres if epoch else None
            groups = find_groups(embed_members(model, inputs), trainer.k, trainer.seed, start)
            model.centres.copy_(groups.centres)

    backbone_rate = BACKBONE_RATE_SHARE * settings.rate
    stage = Stage(
        name="training",
        epochs=settings.epochs if settings.contrast or settings.variance or settings.joint else 0,
        batch_size=settings.batch_size,
        terms=partial(model.terms, inputs, views),
        optimiser=two_rate_adam(model.backbone, backbone_rate, model.head, settings.rate),
        prepare=place_centres,
    )
    labeller = trainer.train(model, inputs, [stage])
    assert isinstance(labeller.assign, NearestCentre)
    if settings.refine:
        labeller.assign.centres = refine_centres(labeller.assign.centres, settings.separation)
    return labeller


def fit_cmclusts(task: Task) -> Fit:
    """One interest's clustering. Without augmentations of its own, neighbours are the positives."""
    settings = read_settings(CMClustsSettings, task.depth, task.options)
    kind, full = task.features.items.kind, task.depth == "full"
    has = frozenset(n for n in ("keep", "change") if getattr(task, n))
    if full and kind == "texts":
        task = replace(task, basis=("terms",))

    def make_inputs(device: torch.device) -> Inputs:
        assert task.k is not None
        if full and kind == "images":
            recipes = {"keep": task.keep, "change": task.change, "weak": task.keep or PLAIN_VIEW}
            policies = {name: recipe_policy(**recipe) for name, recipe in recipes.items()}
            return PictureInputs(task, settings.side, policies, device)
        inputs = FeatureInputs(task.space(), None if full else settings.components, task.k, device)
        for name in sorted(has):
            inputs.lend(name, encoded_views(task, name, MOST_TRAINED if full else ENCODED_VIEWS))
        return inputs

    learn = partial(learn_interest, settings, has=has)
    return fit_task(task, "CMClusts", settings, make_inputs, learn)
