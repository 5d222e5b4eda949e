"""The methods by name. Pages list them, so torch is imported only when one is run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from inspect import get_annotations
from pkgutil import resolve_name
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from clustering_core.data.items import Images, Items
from clustering_core.encoding.models import FILL_ENGLISH, RESNET, Model
from clustering_core.errors import InputError
from clustering_core.methods import settings
from clustering_core.methods.costs import training_seconds
from clustering_core.methods.glyphs import are_glyphs
from clustering_core.methods.settings import Settings
from clustering_core.methods.task import Fit, Task
from clustering_core.request import Depth, Option

ALL_KINDS = ("images", "texts", "table", "vectors")
BOTH_DEPTHS: tuple[Depth, ...] = ("quick", "full")
ONE_CLOUD = (
    "No gaps part these groups. They may be slices of one cloud, and their number says little."
)

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What a widget or a help text needs to know; the type is that of `default`."""

    name: str
    description: str
    default: Option
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, kw_only=True)
class Method:
    """One way to cluster."""

    title: str
    description: str
    function: str
    """"module:name" of its `Task -> Fit` function, within this package."""
    kinds: tuple[str, ...] = ALL_KINDS
    depths: tuple[Depth, ...] = ("quick",)
    settings: type[Settings] = Settings
    basis: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By kind of data, the feature blocks to use instead of the default, without an interest."""
    full_models: Mapping[str, tuple[Model, ...]] = field(default_factory=dict)

    @property
    def trains(self) -> bool:
        """Whether it trains a network, and so can be ended early."""
        return "full" in self.depths

    def options(self, depth: Depth = "quick") -> tuple[Setting, ...]:
        """Every setting with its default at that depth, the method's own before shared ones."""
        defaults, own = read_settings(self.settings, depth, {}), get_annotations(self.settings)
        schemas = TypeAdapter(self.settings).json_schema()["properties"]
        return tuple(
            Setting(
                name=name,
                description=schema["description"],
                default=getattr(defaults, name),
                choices=tuple(schema.get("enum", ())),
                low=schema.get("minimum", schema.get("exclusiveMinimum")),
                high=schema.get("maximum"),
            )
            for name, schema in sorted(schemas.items(), key=lambda each: each[0] not in own)
        )

    def models(self, kind: str, depth: Depth) -> tuple[Model, ...]:
        """What its default settings download, beyond the encoders of the basis, for English."""
        return self.full_models.get(kind, ()) if depth == "full" else ()

    def starting_basis(self, items: Items, default: tuple[str, ...]) -> tuple[str, ...]:
        """The feature blocks for a clustering without an interest."""
        if self.trains and isinstance(items, Images) and are_glyphs(items):
            return ("edges",)
        return self.basis.get(items.kind, default)

    def expected_seconds(
        self,
        kind: str,
        count: int,
        depth: Depth,
        options: Mapping[str, Option],
        gpu: bool = False,
        side: int | None = None,
    ) -> float:
        """A rough time for one fit of `count` items, without the encoding of its basis.

        `side` is that of the pictures, from `glyphs.natural_side`; it matters at full depth.
        """
        chosen = read_settings(self.settings, depth, options)
        return training_seconds(chosen, kind, count, depth, gpu, side)


METHODS: dict[str, Method] = {
    "auto": Method(
        title="Automatic",
        description="Chooses features and algorithm by itself; the best first choice.",
        function="auto:fit_auto",
    ),
    "kmeans": Method(
        title="k-means",
        description="Plain k-means on the features: the baseline to compare with.",
        function="baseline:fit_kmeans",
    ),
    "cmclusts": Method(
        title="CMClusts",
        description="One clustering per interest, learnt from views that keep it and break it.",
        function="cmclusts:fit_cmclusts",
        depths=BOTH_DEPTHS,
        settings=settings.CMClustsSettings,
        full_models={"images": (RESNET,)},
    ),
    "tcss": Method(
        title="TCSS",
        description="Contrasts three views of each item; made for photographs in even groups.",
        function="tcss:fit_tcss",
        depths=BOTH_DEPTHS,
        settings=settings.TCSSSettings,
        basis={"images": ("objects_large",)},
    ),
    "mikan": Method(
        title="MIKAN",
        description="Learns from its own pseudo-labels; made for short texts in uneven groups.",
        function="mikan:fit_mikan",
        depths=BOTH_DEPTHS,
        settings=settings.MIKANSettings,
        basis={"texts": ("meaning", "terms")},
        full_models={"texts": (FILL_ENGLISH,)},
    ),
    "icbpc": Method(
        title="ICBPC",
        description="Pulls items onto fixed centres; made for plain pictures in equal groups.",
        function="icbpc:fit_icbpc",
        depths=BOTH_DEPTHS,
        settings=settings.ICBPCSettings,
    ),
    "dcfsce": Method(
        title="DCFSCE",
        description="Fuses many deep clusterings into a stable one; made for tables and vectors.",
        function="dcfsce:fit_dcfsce",
        depths=BOTH_DEPTHS,
        settings=settings.DCFSCESettings,
    ),
}


def read_settings(kind: type[S], depth: Depth, options: Mapping[str, Option]) -> S:
    """The defaults of that depth with `options` laid over them. Values may be given as text."""
    values: dict[str, Any] = {**(kind.PAPER if depth == "full" else {}), **options}
    adapter = TypeAdapter(kind)
    try:
        return adapter.validate_python(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name, known = problem["loc"][0], adapter.json_schema()["properties"]
        if name in known:
            reason = problem["msg"].replace("Input", "it", 1)
            if problem["type"] == "string_pattern_mismatch":
                reason = f"it takes {known[str(name)]['description'].lower()}"
            raise InputError(
                f"The setting {name} cannot be {values[str(name)]}: {reason}."
            ) from None
        offer = f"it has {', '.join(known)}" if known else "it has none"
        raise InputError(f"This method has no setting {name!r}; {offer}.") from None


def check_method(name: str, kind: str, depth: Depth, options: Mapping[str, Option]) -> Method:
    """The method, if it can run like this on that kind of data. Instant."""
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}; choose from {', '.join(METHODS)}.")
    method = METHODS[name]
    if kind not in method.kinds:
        raise InputError(f"{method.title} works on {' and '.join(method.kinds)}, not on {kind}.")
    if depth not in method.depths:
        raise InputError(f"The method {name} has no {depth} depth.")
    read_settings(method.settings, depth, options)
    return method


def fit_method(name: str, task: Task) -> Fit:
    """Run a method. Only `auto` finds the number of groups itself; the others get an estimate."""
    method = check_method(name, task.features.items.kind, task.depth, task.options)
    function: Callable[[Task], Fit] = resolve_name(f"{__package__}.{method.function}")
    if task.k is not None:
        return function(task)
    from clustering_core.analysis.group_count import count_curves
    from clustering_core.analysis.separation import is_one_cloud

    k = None if name == "auto" else count_curves(task.space(), task.seed).recommended
    fit = function(replace(task, k=k))
    if is_one_cloud(task.features.get(fit.basis), fit.labels):
        return replace(fit, notes=(*fit.notes, ONE_CLOUD))
    return fit
