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
Side = Annotated[int, Field(ge=16, le=512)]
Weight = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]


def _is(default: Option, description: str) -> Any:
    return Field(default=default, description=description)


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Settings:
    """Also the settings of the methods that have none."""

    PAPER: ClassVar[Mapping[str, Option]] = {}


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class CMClustsSettings(Settings):
    """Switches and hyper-parameters of CMClusts."""

    PAPER: ClassVar[Mapping[str, Option]] = {"epochs": 50}

    contrast: bool = _is(True, "Train on the triplet loss")
    augment: bool = _is(True, "Use augmented views as positives, not the item itself")
    negatives: Literal["views", "items", "both"] = _is(
        "both", "Push away views that break the interest, other items, or both"
    )
    variance: bool = _is(True, "Keep every dimension of the embedding in use")
    refine: bool = _is(True, "Refine the centres on the clustering loss")
    joint: bool = _is(False, "Train the network on the clustering loss too, in one stage")
    margin: Positive = _is(1.0, "Margin of the triplet loss (alpha)")
    separation: Weight = _is(0.1, "Weight of the distance between centres (beta)")
    width: Size = _is(64, "Width of the embedding")
    epochs: Size = _is(50, "Epochs")
    batch_size: Batch = _is(128, "Items per step")
    rate: Positive = _is(1e-3, "Learning rate")
    side: Side = _is(128, "Side of the pictures in pixels, at full depth")
