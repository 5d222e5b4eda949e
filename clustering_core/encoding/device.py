"""Choosing the device and the precision."""

import ctypes.util
import os
import platform
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


@cache
def has_gpu() -> bool:
    """Whether torch can use a GPU. Without a driver the answer spares the import of torch."""
    driver = "nvcuda" if platform.system() == "Windows" else "cuda"
    if platform.system() != "Darwin" and not ctypes.util.find_library(driver):
        return False
    return best_device().type != "cpu"


@cache
def best_device() -> "torch.device":
    """CUDA, Apple's MPS or the CPU. `REGROUP_GPU=0` keeps to the CPU."""
    import torch

    if os.environ.get("REGROUP_GPU") != "0":
        for kind, backend in (("cuda", torch.cuda), ("mps", torch.backends.mps)):
            if backend.is_available() and _computes(kind):
                return torch.device(kind)
    return torch.device("cpu")


def has_bf16(device: "torch.device") -> bool:
    """Whether the hardware computes in bf16. Emulated, it is slower than fp32."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    return torch.cpu._is_avx512_bf16_supported()


def autocast(device: "torch.device") -> AbstractContextManager[object]:
    """Mixed precision where the hardware has bf16, and no change elsewhere."""
    import torch

    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


def describe(device: "torch.device") -> str:
    """The device and its precision in a few words."""
    import torch

    names = {"cpu": "CPU", "mps": "Apple GPU"}
    name = names.get(device.type) or torch.cuda.get_device_name(device)
    return f"{name} ({'bf16' if has_bf16(device) else 'fp32'})"


def _computes(kind: str) -> bool:
    """Torch also calls a card available that it has no kernels for, or that others have filled."""
    import torch

    try:
        torch.ones(1, device=kind).item()
    except RuntimeError:
        return False
    return True
