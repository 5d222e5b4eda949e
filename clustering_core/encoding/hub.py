"""Finding a model on disk, or downloading it once."""

import os
from pathlib import Path
from typing import Any

from clustering_core.encoding.models import Model
from clustering_core.errors import InputError
from clustering_core.progress import SILENT, Progress

MODELS_VARIABLE = "REGROUP_MODELS"


def is_on_disk(model: Model) -> bool:
    """Whether the model can be loaded without a download."""
    return _find(model) is not None


def model_folder(model: Model, progress: Progress = SILENT) -> Path:
    """The folder with the model's files. No connection is made once they are all there."""
    return _find(model) or _download(model, progress)


def revision(folder: Path) -> str:
    """Changes whenever the weights do. The hub's cache links them to a file named by their hash."""
    weights = (folder / "model.safetensors").resolve()
    stat = weights.stat()
    return f"{weights.name[:16]}-{stat.st_size}-{int(stat.st_mtime)}"


def _find(model: Model) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    folders = []
    if own := os.environ.get(MODELS_VARIABLE):
        folders.append(Path(own).expanduser() / model.name.split("/")[-1])
    if isinstance(config := try_to_load_from_cache(model.name, "config.json"), str):
        folders.append(Path(config).parent)
    whole = (f for f in folders if all((f / name).is_file() for name in model.files))
    return next(whole, None)


def _download(model: Model, progress: Progress) -> Path:
    from huggingface_hub import logging

    logging.set_verbosity_error()  # Without a network, it warns twice of each of five retries.
    progress.stage(f"Downloading {model.name}", model.megabytes * 10**6, "bytes")
    try:
        paths = [_fetch(model, file, progress) for file in model.files]
    except Exception as error:  # The hub's two transports share no class of error.
        raise InputError(
            f"The model {model.name} ({model.megabytes:,} MB) could not be downloaded: check the "
            f"network and the free disk space, or copy its files from huggingface.co into a folder "
            f"named {model.name.split('/')[-1]} and set {MODELS_VARIABLE} to the folder above it."
        ) from error
    return paths[0].parent


def _fetch(model: Model, file: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    reported = 0

    class Reporter(tqdm):
        """Bytes received and bytes written may each have a bar: the one ahead is reported."""

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal reported
            self.n += int(n or 0)
            ahead = max(self.n - reported, 0)
            reported += ahead
            progress.advance(ahead)

    return Path(hf_hub_download(model.name, file, tqdm_class=Reporter))
