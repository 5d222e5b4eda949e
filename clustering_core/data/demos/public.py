"""Public benchmark sets, fetched once by torchvision and then kept as plain arrays.

Training and test pictures are joined, as is usual when clustering. CIFAR comes in its binary
edition, because the edition behind torchvision's own class is made of pickles.
"""

import gzip
import tarfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from clustering_core.data.collection import Collection
from clustering_core.data.from_arrays import pixel_collection
from clustering_core.data.source import Source
from clustering_core.errors import InputError
from clustering_core.paths import cache_folder
from clustering_core.progress import Progress

Bytes = NDArray[np.uint8]
Part = dict[str, NDArray]
"""One split: "pixels", and one array of text per column."""

_CIFAR_SITE = "https://www.cs.toronto.edu/~kriz/"
_UNUSED = "unlabeled_X.bin"


@dataclass(frozen=True)
class PublicSet:
    checksums: Mapping[str, str]
    """Address to MD5 of each file."""
    read: Callable[[Mapping[str, Bytes]], Iterator[Part]]
    """From the unpacked files by name to the splits."""


def public_folder() -> Path:
    """Where the sets are kept, and where files fetched by other means can be put."""
    return cache_folder() / "datasets"


def load_public(name: str, source: Source, progress: Progress) -> Collection:
    """One of PUBLIC_SETS, downloaded if this is its first use."""
    stored = public_folder() / name / "arrays.npz"
    stored.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(stored.with_suffix(".lock")):
        if not stored.exists():
            _fetch(name, stored, progress)
    with np.load(stored) as arrays:
        columns = {column: arrays[column].tolist() for column in arrays if column != "pixels"}
        return pixel_collection(name, arrays["pixels"], columns, source)


def _fetch(name: str, stored: Path, progress: Progress) -> None:
    from torchvision.datasets import utils

    public = _describe(name)
    progress.stage(f"Downloading {name}", len(public.checksums), "files")
    files: dict[str, Bytes] = {}
    for address, checksum in public.checksums.items():
        archive = stored.with_name(address.rpartition("/")[2])
        try:
            utils.download_url(address, stored.parent, archive.name, checksum)
        except (OSError, RuntimeError):
            raise InputError(
                f"{address} could not be downloaded; connect to the internet, "
                f"or put that file in {stored.parent}."
            ) from None
        files |= {member: np.frombuffer(data, np.uint8) for member, data in _unpack(archive)}
        progress.advance()
    parts = list(public.read(files))
    joined = {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}
    unfinished = stored.with_name("unfinished.npz")
    np.savez(unfinished, allow_pickle=False, **joined)
    unfinished.replace(stored)


def _describe(name: str) -> PublicSet:
    from torchvision.datasets import MNIST, STL10, FashionMNIST

    if name == "stl10":
        return PublicSet({STL10.url: STL10.tgz_md5}, _stl10)
    if name == "cifar10":
        archive = {f"{_CIFAR_SITE}cifar-10-binary.tar.gz": "c32a1d4ab5d03f1284b67883e8d87530"}
        return PublicSet(archive, partial(_cifar, labels={"label_object": "batches.meta.txt"}))
    if name == "cifar100":
        archive = {f"{_CIFAR_SITE}cifar-100-binary.tar.gz": "03b5dce01913d631647c71ecec9e9cb8"}
        labels = {
            "label_superclass": "coarse_label_names.txt",
            "label_class": "fine_label_names.txt",
        }
        return PublicSet(archive, partial(_cifar, labels=labels))
    origin, column, classes = {
        "mnist": (MNIST, "label_digit", list("0123456789")),
        "fashion-mnist": (FashionMNIST, "label_garment", FashionMNIST.classes),
    }[name]
    checksums = {origin.mirrors[0] + file: checksum for file, checksum in origin.resources}
    return PublicSet(checksums, partial(_mnist, column=column, classes=classes))


def _unpack(archive: Path) -> Iterator[tuple[str, bytes]]:
    if not archive.name.endswith(".tar.gz"):
        yield archive.stem, gzip.decompress(archive.read_bytes())
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            name = PurePosixPath(member.name).name
            if name != _UNUSED and (stream := tar.extractfile(member)):
                yield name, stream.read()


def _mnist(files: Mapping[str, Bytes], column: str, classes: Sequence[str]) -> Iterator[Part]:
    """IDX files: 16 bytes of header before the pictures, and 8 before the labels."""
    for split, prefix in (("train", "train"), ("test", "t10k")):
        pixels = files[f"{prefix}-images-idx3-ubyte"][16:].reshape(-1, 28, 28)
        labels = np.array(classes)[files[f"{prefix}-labels-idx1-ubyte"][8:]]
        yield _part(split, pixels, {column: labels})


def _cifar(files: Mapping[str, Bytes], labels: Mapping[str, str]) -> Iterator[Part]:
    """Each record is one byte per label, then the red, green and blue planes."""
    batches = sorted(name for name in files if name.endswith(".bin"))
    for name in sorted(batches, key=lambda batch: batch.startswith("test")):
        records = files[name].reshape(-1, len(labels) + 3 * 32 * 32)
        pixels = records[:, len(labels) :].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        columns = {
            column: _words(files[names])[records[:, i]]
            for i, (column, names) in enumerate(labels.items())
        }
        yield _part("test" if name.startswith("test") else "train", pixels, columns)


def _stl10(files: Mapping[str, Bytes]) -> Iterator[Part]:
    """Planes are stored column by column, and classes count from 1."""
    for split in ("train", "test"):
        pixels = files[f"{split}_X.bin"].reshape(-1, 3, 96, 96).transpose(0, 3, 2, 1)
        labels = _words(files["class_names.txt"])[files[f"{split}_y.bin"] - 1]
        yield _part(split, pixels, {"label_object": labels})


def _part(split: str, pixels: Bytes, columns: Part) -> Part:
    return {"pixels": np.ascontiguousarray(pixels), "split": np.full(len(pixels), split), **columns}


def _words(data: Bytes) -> NDArray:
    return np.array(data.tobytes().decode().split())
