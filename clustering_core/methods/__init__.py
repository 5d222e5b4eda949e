"""Clustering methods, each a scikit-learn style estimator.

They are imported on first use, because pages read the registry here and must not wait for torch.
"""

from importlib import import_module
from typing import Any

_NAMED = ("CMClusts", "TCSS", "MIKAN", "ICBPC", "DCFSCE")
_MODULES = {
    "Auto": "auto",
    **dict.fromkeys(_NAMED, "estimators"),
    **{f"{name}Settings": "settings" for name in _NAMED},
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
