"""Collections that load by name. Importing this is instant; each is built when it is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clustering_core.errors import InputError

if TYPE_CHECKING:
    from clustering_core.data.collection import Collection
    from clustering_core.data.source import Source
    from clustering_core.progress import Progress

PREFIX = "demo:"

DEMOS = {
    "shapes": "360 drawn objects that vary independently in colour, shape and pose",
    "tickets": "600 synthetic support messages that vary independently in topic and mood",
    "digits": "1,797 tiny pictures of handwritten digits",
    "wine": "A table of 13 measurements on 178 wines from three cultivars",
}
"""Name to description. None of these needs a download."""

PUBLIC_SETS = {
    "mnist": "70,000 handwritten digits (a download of 12 MB)",
    "fashion-mnist": "70,000 small grey pictures of clothes (a download of 31 MB)",
    "cifar10": "60,000 small photos in 10 classes (a download of 170 MB)",
    "cifar100": "60,000 small photos in 20 superclasses and 100 classes (a download of 169 MB)",
    "stl10": "13,000 photos in 10 classes (a download of 2.6 GB)",
}
"""Name to description of the benchmark sets that are fetched at their first use."""


def load_demo(source: Source, progress: Progress) -> Collection:
    """The collection that `source.location`, such as "demo:shapes", names."""
    from clustering_core.data.demos.bundled import BUILDERS
    from clustering_core.data.demos.public import load_public

    name = source.location.removeprefix(PREFIX)
    if name in DEMOS:
        return BUILDERS[name](source)
    if name in PUBLIC_SETS:
        return load_public(name, source, progress)
    raise InputError(f'There is no demo "{name}"; choose from {", ".join(DEMOS | PUBLIC_SETS)}.')
