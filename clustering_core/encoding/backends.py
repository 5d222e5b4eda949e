"""Running a network: torch on a GPU, and on a CPU OpenVINO once it has matched torch's fp32."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from clustering_core.arrays import Floats, unit_rows
from clustering_core.encoding import device, hub
from clustering_core.encoding.models import Network
from clustering_core.errors import is_out_of_memory
from clustering_core.progress import SILENT, Progress

if TYPE_CHECKING:
    import openvino.frontend
    import torch

Batch = Sequence[NDArray[Any]]

LEAST_COSINE = 0.995
CHECKED_ITEMS = 4


class Runner(Protocol):
    """Turns a batch into one (batch, width) float32 array for each of the network's outputs."""

    lanes: int
    """How many batches it can usefully take at once, each from its own thread."""

    @property
    def description(self) -> str: ...

    def __call__(self, batch: Batch) -> list[Floats]: ...


class TorchRunner:
    """The same code on every device. Out of memory halves the batch, then moves to the CPU."""

    lanes = 1

    def __init__(self, network: Network, folder: Path, on: "torch.device") -> None:
        from clustering_core.encoding.modules import build

        self.module = build(network, folder)
        self.device = on

    @property
    def description(self) -> str:
        return device.describe(self.device)

    def __call__(self, batch: Batch) -> list[Floats]:
        import torch

        try:
            with device.autocast(self.device):
                return self.forward(batch)
        except RuntimeError as error:
            last_resort = len(batch[0]) == 1 and self.device.type == "cpu"
            if last_resort or not is_out_of_memory(error):
                raise
        if (half := len(batch[0]) // 2) == 0:
            self.device = torch.device("cpu")
            return self(batch)
        halves = self([x[:half] for x in batch]), self([x[half:] for x in batch])
        return [np.concatenate(parts) for parts in zip(*halves, strict=True)]

    def forward(self, batch: Batch) -> list[Floats]:
        """One pass, in fp32 unless the caller has switched on mixed precision."""
        import torch

        self.module.to(self.device)
        with torch.no_grad():
            outputs = self.module(*(torch.from_numpy(x).to(self.device) for x in batch))
        return [output.float().cpu().numpy() for output in outputs]


class OpenVinoRunner:
    """A converted network, in bf16 where the CPU has it."""

    def __init__(self, file: Path) -> None:
        # Independent streams beat threads that share a batch, most of all on a busy machine.
        settings = {
            "INFERENCE_PRECISION_HINT": precision(),
            "PERFORMANCE_HINT": "THROUGHPUT",
            "ENABLE_CPU_PINNING": False,
        }
        self.model = _core().compile_model(file, "CPU", settings)
        self.lanes: int = self.model.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self.description = f"CPU (OpenVINO, {precision()})"

    def __call__(self, batch: Batch) -> list[Floats]:
        return list(self.model.create_infer_request().infer(list(batch)).to_tuple())


ELSEWHERE: ContextVar[Callable[[Network], Runner] | None] = ContextVar("elsewhere", default=None)
"""While this is set, it supplies the runners, and no network is loaded here."""

_loaded: dict[str, Runner] = {}


def identity(network: Network, progress: Progress = SILENT) -> str:
    """Names everything that decides a network's output. Downloads the model if need be."""
    revision = hub.revision(hub.model_folder(network.model, progress))
    facts = network.model.name, revision, network.module, network.size, network.outputs, precision()
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def runner(network: Network, sample: Batch, progress: Progress = SILENT) -> Runner:
    """The fastest right way to run the network, loaded once. `sample` is real input to check on."""
    if remote := ELSEWHERE.get():
        return remote(network)
    key = identity(network, progress)
    if key not in _loaded:
        folder = hub.model_folder(network.model)
        if _uses_openvino():
            _loaded[key] = _cpu_runner(network, [x[:CHECKED_ITEMS] for x in sample], progress)
        else:
            _loaded[key] = TorchRunner(network, folder, device.best_device())
    return _loaded[key]


@cache
def precision() -> str:
    """Either "bf16" or "f32"."""
    if not _uses_openvino():
        return "bf16" if device.has_bf16(device.best_device()) else "f32"
    return "bf16" if "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"


def agree(first: list[Floats], second: list[Floats]) -> bool:
    """Whether every row of every output points the same way in both."""
    cosines = (np.sum(unit_rows(a) * unit_rows(b), 1) for a, b in zip(first, second, strict=True))
    return all(bool(np.all(cosine >= LEAST_COSINE)) for cosine in cosines)


def _uses_openvino() -> bool:
    """It is installed only on x86 processors."""
    return not device.has_gpu() and find_spec("openvino") is not None


@cache
def _core() -> "openvino.Core":
    import openvino

    return openvino.Core()


def _cpu_runner(network: Network, sample: Batch, progress: Progress) -> Runner:
    import openvino

    version = openvino.__version__.split("-")[0]
    folder = user_cache_path("regroup", False) / "converted" / f"{identity(network)}-{version}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            progress.stage(f"Preparing {network.model.name} for this computer (first use only)")
            with TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                _convert(network, sample, draft / "model.xml")
                draft.rename(folder)
    if (folder / "passed").exists():
        converted = OpenVinoRunner(folder / "model.xml")
        # OpenVINO's bindings can deadlock when two threads make a process's first call together.
        converted([x[:1] for x in sample])
        return converted
    import torch

    return TorchRunner(network, hub.model_folder(network.model), torch.device("cpu"))


def _convert(network: Network, sample: Batch, file: Path) -> None:
    """Write the converted network, and beside it the mark `passed` if it agrees with fp32."""
    import openvino.frontend
    import torch

    reference = TorchRunner(network, hub.model_folder(network.model), torch.device("cpu"))
    example = reference.module.example()
    shapes = [[-1, *x.shape[1:]] if len(example) == 1 else [-1, -1] for x in example]
    try:
        with warnings.catch_warnings(action="ignore"):  # Tracing warns of every Python condition.
            converted = openvino.convert_model(
                reference.module, example_input=example, input=shapes
            )
    except (RuntimeError, openvino.frontend.OpConversionFailure):
        return  # A newer transformers may use an operation that OpenVINO lacks; torch still runs.
    openvino.save_model(converted, file)
    if agree(reference.forward(sample), OpenVinoRunner(file)(sample)):
        file.with_name("passed").touch()
