"""The settings of each method, as data that pages and the command line can list without torch.

Defaults are those of quick depth. `PAPER` holds the values that differ at full depth.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field
from pydantic.dataclasses import dataclass

from clustering_core.request import Option

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)

Count = Annotated[int, Field(ge=0, le=1_000_000)]
Size = Annotated[int, Field(ge=1, le=100_000)]
Batch = Annotated[int, Field(ge=4, le=100_000)]
Weight = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]


_COMPONENTS = "Principal components of the features that are kept; 0 for two per group"


def _is(default: Option, description: str) -> Any:
    return Field(default=default, description=description)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Settings:
    """Also the settings of the methods that have none."""

    PAPER: ClassVar[Mapping[str, Option]] = {}


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class PictureSettings(Settings):
    """Of the methods that train on the pixels at full depth."""

    side: Annotated[int, Field(ge=16, le=512)] = _is(
        128, "Largest side of the pictures in pixels, at full depth"
    )
    compile: bool = _is(
        False, "Compile the picture network; needs a C compiler, and pays only in long runs"
    )


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class CMClustsSettings(PictureSettings):
    """Switches and hyper-parameters of CMClusts."""

    PAPER: ClassVar[Mapping[str, Option]] = {"epochs": 50}

    contrast: bool = _is(True, "Train on the triplet loss")
    augment: bool = _is(True, "Use augmented views as positives, not the item itself")
    negatives: Literal["views", "items", "both"] = _is(
        "views", "Push away views that break the interest, other items, or both"
    )
    variance: bool = _is(True, "Keep every dimension of the embedding in use")
    refine: bool = _is(True, "Refine the centres on the clustering loss")
    joint: bool = _is(False, "Train the network on the clustering loss too, in one stage")
    margin: Positive = _is(1.0, "Margin of the triplet loss (alpha)")
    separation: Weight = _is(0.1, "Weight of the distance between centres (beta)")
    width: Size = _is(64, "Width of the embedding")
    epochs: Size = _is(30, "Epochs")
    batch_size: Batch = _is(128, "Items per step")
    rate: Positive = _is(1e-3, "Learning rate")
    components: Count = _is(128, _COMPONENTS)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class TCSSSettings(PictureSettings):
    """Switches and hyper-parameters of TCSS."""

    PAPER: ClassVar[Mapping[str, Option]] = {
        "warm_up": 50,
        "epochs": 950,
        "rate": 4e-4,
        "temperature": 0.5,
        "starts": 0,
    }

    views: Literal[
        "raw+weak+strong",
        "raw+weak",
        "weak+weak",
        "weak+strong",
        "weak+weak+strong",
        "raw+strong+strong",
        "weak+strong+strong",
    ] = _is("raw+weak+strong", "The view of each stream")
    bank: bool = _is(True, "Replace negatives of the anchor's own group from the tag bank")
    omega: Literal["dynamic", "within", "learned", "one", "width"] = _is(
        "dynamic", "Degrees of freedom of the soft assignment"
    )
    single_view: bool = _is(False, "Apply the clustering loss to the first stream alone")
    boost: bool = _is(False, "End by training a classifier on the most reliable items")
    clustering: Weight = _is(1.0, "Weight of the clustering loss (lambda 1)")
    alignment: Weight = _is(5.0, "Weight of the centre alignment (lambda 2)")
    neighbour: Weight = _is(5.0, "Weight of the neighbour loss (lambda 3)")
    neighbours: Size = _is(3, "Neighbours of each item in the neighbour loss")
    temperature: Positive = _is(1.0, "Temperature of the contrast")
    starts: Count = _is(
        40, "k-means runs among which the first centres are chosen; 0 for plain k-means"
    )
    warm_up: Count = _is(8, "Epochs on the contrast alone")
    epochs: Count = _is(4, "Epochs on the whole loss")
    boost_epochs: Size = _is(10, "Epochs of boosting")
    batch_size: Batch = _is(256, "Items per step")
    rate: Positive = _is(1e-3, "Learning rate")
    components: Count = _is(128, _COMPONENTS)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class MIKANSettings(Settings):
    """Switches and hyper-parameters of MIKAN. A round is 50 steps."""

    PAPER: ClassVar[Mapping[str, Option]] = {
        "hidden": 768,
        "warm_up": 12,
        "rounds": 48,
        "rate": 5e-4,
        "encoder_rate": 5e-6,
        "contrast": 10.0,
        "balance": 0.1,
    }

    head: Literal["kan", "mlp"] = _is("kan", "Kolmogorov-Arnold or ordinary clustering head")
    negatives: Literal["enhanced", "plain", "off"] = _is(
        "enhanced", "Contrast with hard and false negatives, plain InfoNCE, or none"
    )
    transport: bool = _is(True, "Take pseudo-labels from optimal transport, not the predictions")
    augmentation: Literal["contextual", "deletion", "dropout"] = _is(
        "contextual", "How the two views of a text differ, at full depth"
    )
    contrast: Weight = _is(1.0, "Weight of the contrast (lambda)")
    pair_information: Weight = _is(1e-4, "Weight of the information between views (mu 1)")
    feature_information: Weight = _is(1e-4, "Weight of the information between features (mu 2)")
    special: Count = _is(10, "How many of the most similar negatives are hard or false")
    temperature: Positive = _is(1.0, "Temperature of the contrast")
    epsilon: Positive = _is(0.1, "Entropy of the transport")
    balance: Weight = _is(0.02, "Pull towards groups of equal size (rho); 1 suits even groups")
    hidden: Size = _is(64, "Hidden width of the clustering head")
    grid: Annotated[int, Field(ge=1, le=100)] = _is(10, "Cells of each spline")
    warm_up: Count = _is(2, "Rounds without the clustering loss")
    kmeans_rounds: Size = _is(1, "Rounds after those that still learn the k-means labels")
    rounds: Count = _is(10, "Most rounds on the whole loss")
    tolerance: Share = _is(0.01, "Stop when a smaller share of the labels changes in a round")
    batch_size: Batch = _is(200, "Items per step")
    rate: Positive = _is(3e-3, "Learning rate of the heads")
    encoder_rate: Positive = _is(3e-3, "Learning rate of the encoder, or of its adapter")
    components: Count = _is(64, _COMPONENTS)
    tokens: Annotated[int, Field(ge=4, le=512)] = _is(32, "Tokens read of each text, at full depth")


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class ICBPCSettings(PictureSettings):
    """Switches and hyper-parameters of ICBPC."""

    PAPER: ClassVar[Mapping[str, Option]] = {
        "start": "random",
        "pretrain": 0,
        "epochs": 500,
        "batch_size": 100,
        "discrepancy": 2.0,
        "width": 100,
    }

    distance: Literal["cosine", "euclidean", "squared_cosine"] = _is(
        "cosine", "Distance between embeddings"
    )
    autoencoder: bool = _is(False, "Add a decoder and its reconstruction error")
    negatives: bool = _is(False, "Push the views of different items apart")
    flip: bool = _is(True, "Use mirrored views at full depth; turn off for digits and letters")
    start: Literal["groups", "random"] = _is(
        "groups", "Start with the embedding's k-means groups facing the centres, or at random"
    )
    proportions: Annotated[str, Field(pattern=r"^(\d+(\.\d+)?(:\d+(\.\d+)?)*)?$")] = _is(
        "", "Known sizes of the groups, such as 3:1:1; empty for equal sizes"
    )
    discrepancy: Weight = _is(4.0, "Weight of the discrepancy from the centres")
    augmentation: Weight = _is(3.0, "Weight of the distance between views")
    coordinates: Weight = _is(8.0, "Weight of the absolute difference between views")
    margin: Positive = _is(0.25, "Distance up to which negatives are pushed")
    width: Annotated[int, Field(ge=0, le=4096)] = _is(
        0, "Width of the embedding; 0 for two per group"
    )
    pretrain: Count = _is(20, "Epochs of self-supervised pretraining")
    epochs: Count = _is(20, "Epochs on the centres")
    batch_size: Batch = _is(256, "Items per step")
    rate: Positive = _is(1e-3, "Learning rate")
    components: Count = _is(128, _COMPONENTS)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class DCFSCESettings(Settings):
    """Switches and hyper-parameters of DCFSCE."""

    PAPER: ClassVar[Mapping[str, Option]] = {
        "network": "paper",
        "pretrain": 50,
        "pretrain_rate": 1e-3,
        "steps": 20_000,
        "components": 4096,
    }

    select: bool = _is(True, "Fuse selected members, not the whole pool")
    weigh: bool = _is(True, "Weigh each cluster by its reliability (ECI)")
    reconstruct: bool = _is(False, "Keep the reconstruction error while clustering, as IDEC does")
    network: Literal["slim", "paper"] = _is("slim", "Hidden layers of 128-64 or of 500-500-2000")
    pool: Annotated[int, Field(ge=1, le=200)] = _is(20, "Members of the pool (R)")
    members: Size = _is(10, "Members that are selected (E)")
    quality_weight: Share = _is(0.7, "Weight of quality against diversity (w)")
    theta: Annotated[float, Field(ge=0.05)] = _is(0.4, "The higher, the more evenly clusters weigh")
    width: Size = _is(10, "Width of each member's code")
    pretrain: Count = _is(15, "Epochs on the reconstruction error")
    steps: Count = _is(200, "Most steps on the clustering loss")
    tolerance: Share = _is(0.001, "A member stops when a smaller share of its labels changes")
    batch_size: Batch = _is(256, "Items per step")
    pretrain_rate: Positive = _is(3e-3, "Learning rate of the pretraining")
    rate: Positive = _is(0.01, "Learning rate on the clustering loss")
    components: Count = _is(0, _COMPONENTS)
