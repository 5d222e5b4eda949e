"""Running a network: torch on a GPU, and on a CPU OpenVINO once it has matched torch's fp32."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from clustering_core.arrays import Floats, unit_rows
from clustering_core.encoding import device, hub
from clustering_core.encoding.models import CPU_TOKENS, Network
from clustering_core.errors import is_out_of_memory
from clustering_core.paths import cache_folder
from clustering_core.progress import SILENT, Progress

if TYPE_CHECKING:
    import openvino
    import torch

Batch = Sequence[NDArray[Any]]

LEAST_COSINES = {"f32": 0.995, "bf16": 0.995, "int8": 0.97}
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
    """A converted network. It takes a batch in parts of the size that it was converted for."""

    def __init__(self, file: Path, precision: str) -> None:
        # Independent streams beat threads that share a batch, most of all on a busy machine.
        settings = {
            "INFERENCE_PRECISION_HINT": "bf16" if precision == "bf16" else "f32",
            "PERFORMANCE_HINT": "THROUGHPUT",
            "ENABLE_CPU_PINNING": False,
        }
        self.model = _core().compile_model(file, "CPU", settings)
        # With only one caller for each stream, the cores idle a sixth of the time.
        self.lanes: int = 2 * self.model.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self.description = f"CPU (OpenVINO, {precision})"

    def __call__(self, batch: Batch) -> list[Floats]:
        request = self.model.create_infer_request()
        shape, (count, width) = self.model.input(0).partial_shape, batch[0].shape[:2]
        step = 1 if shape.is_static else CPU_TOKENS // width if shape[1].is_dynamic else count
        starts = range(0, count, step)
        each = (request.infer([x[at : at + step] for x in batch]).to_tuple() for at in starts)
        return [np.concatenate(parts) for parts in zip(*each, strict=True)]


ELSEWHERE: ContextVar[Callable[[Network], Runner] | None] = ContextVar("elsewhere", default=None)
"""While this is set, it supplies the runners, and no network is loaded here."""

_loaded: dict[str, Runner] = {}


def identity(network: Network, progress: Progress = SILENT) -> str:
    """Names everything that decides a network's output. Downloads the model if need be."""
    revision = hub.revision(hub.model_folder(network.model, progress))
    facts = network.model.name, revision, network.module, network.size, network.outputs
    return hashlib.sha256(repr((*facts, precision(network))).encode()).hexdigest()[:20]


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
def precision(network: Network) -> str:
    """bf16 where the hardware has it. Elsewhere int8 on a CPU, or else f32."""
    if not _uses_openvino():
        return "bf16" if device.has_bf16(device.best_device()) else "f32"
    if "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        return "bf16"
    return "int8" if network.bears_int8 else "f32"


def needs_preparing(network: Network) -> bool:
    """Whether its next use begins with a conversion."""
    return _uses_openvino() and not (hub.is_on_disk(network.model) and _converted(network).exists())


def agree(first: list[Floats], second: list[Floats], precision: str) -> bool:
    """Whether every row of every output points the same way in both."""
    cosines = (np.sum(unit_rows(a) * unit_rows(b), 1) for a, b in zip(first, second, strict=True))
    return all(bool(np.all(cosine >= LEAST_COSINES[precision])) for cosine in cosines)


def _uses_openvino() -> bool:
    """It is installed only on x86 processors."""
    return not device.has_gpu() and find_spec("openvino") is not None


@cache
def _core() -> "openvino.Core":
    import openvino

    return openvino.Core()


def _converted(network: Network) -> Path:
    return cache_folder() / "converted" / f"{identity(network)}-{version('openvino')}"


def _cpu_runner(network: Network, sample: Batch, progress: Progress) -> Runner:
    import openvino.frontend

    folder = _converted(network)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            progress.stage("Preparing a model for this computer (first use only)")
            # A newer transformers may use an operation that OpenVINO lacks; torch still runs.
            failures = suppress(RuntimeError, openvino.frontend.OpConversionFailure)
            with TemporaryDirectory(dir=folder.parent) as scratch, failures:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                _convert(network, sample, draft / "model.xml")
                draft.rename(folder)
    if (folder / "passed").exists():
        converted = OpenVinoRunner(folder / "model.xml", precision(network))
        # OpenVINO's bindings can deadlock when two threads make a process's first call together.
        converted([x[:1] for x in sample])
        return converted
    import torch

    progress.note(f"The fast version of {network.model.name} failed here, so a slower one ran.")
    return TorchRunner(network, hub.model_folder(network.model), torch.device("cpu"))


def _convert(network: Network, sample: Batch, file: Path) -> None:
    """Write the converted network, and beside it the mark `passed` if it agrees with fp32."""
    import openvino
    import torch

    from clustering_core.encoding.quantising import Int8Linear, PaddedInt8Linear, quantise

    reference = TorchRunner(network, hub.model_folder(network.model), torch.device("cpu"))
    right, wanted = reference.forward(sample), precision(network)
    example = reference.module.example()
    has_mask = len(example) > 1
    rows = 1 if wanted == "int8" else -1  # Fixed shapes spare int8 a quarter of its time.
    shapes = [[-1, -1] if has_mask else [rows, *x.shape[1:]] for x in example]
    if wanted == "int8":
        quantise(reference.module, example, PaddedInt8Linear if has_mask else Int8Linear)
    with warnings.catch_warnings(action="ignore"):  # Tracing warns of every Python condition.
        converted = openvino.convert_model(reference.module, example_input=example, input=shapes)
    openvino.save_model(converted, file)
    if agree(right, OpenVinoRunner(file, wanted)(sample), wanted):
        file.with_name("passed").touch()
