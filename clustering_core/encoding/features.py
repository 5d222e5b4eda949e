"""The features of a collection's items, by the name of the block."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy as np

from clustering_core.arrays import TINY, Floats, Ints, unit_rows
from clustering_core.augmentations.registry import Recipe
from clustering_core.data.items import Images, Items, Table, Texts
from clustering_core.encoding.descriptors import DESCRIPTORS, describe_pictures, miniatures
from clustering_core.encoding.models import ENCODERS
from clustering_core.encoding.pictures import View, encode_pictures
from clustering_core.encoding.sentences import encode_feeling, encode_texts, sentence_network
from clustering_core.encoding.tabular import encode_table
from clustering_core.progress import SILENT, Progress

DEFAULT_BLOCKS = {
    "images": ("objects",),
    "texts": ("meaning",),
    "table": ("columns",),
    "vectors": ("vectors",),
}
T = TypeVar("T")

MOST_DERIVED = 12
MOST_COPIED_VECTORS = 100_000
"""More are used where they lie, which may be a file that is only mapped into memory."""
ORDINARY = 1000
OPENING_CHARACTERS = 300
_WORDING = ("terms", "usage", "style", "spelling")


class Features:
    """Computes each block once. Blocks from pretrained networks are also cached on disk."""

    _last: ClassVar["Features | None"] = None

    def __init__(self, items: Items, progress: Progress = SILENT) -> None:
        self.items = items
        self.progress = progress
        self.default: tuple[str, ...] = DEFAULT_BLOCKS[items.kind]
        self._blocks: dict[str, Floats] = {}
        self._derived: OrderedDict[Hashable, Any] = OrderedDict()

    @classmethod
    def resumed(cls, items: Items, progress: Progress) -> "Features":
        """Features that keep what the last such call computed, if it had the same items.

        Steering is a conversation about one collection, whose later turns should cost little.
        """
        features = cls(items, progress)
        if isinstance(items, Images | Texts):
            if cls._last and cls._last.items.keys == items.keys:
                features._blocks, features._derived = cls._last._blocks, cls._last._derived
            cls._last = features
        return features

    def adopt(self, blocks: dict[str, Floats]) -> None:
        """Take on blocks that another process has computed for the same items."""
        self._blocks.update(blocks)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something that is computed from these features, kept among the most recent few."""
        self._derived[key] = self._derived.pop(key) if key in self._derived else compute()
        result: T = self._derived[key]
        if len(self._derived) > MOST_DERIVED:
            self._derived.popitem(last=False)
        return result

    def block(self, name: str) -> Floats:
        """(items, width). Rows from pretrained networks have unit length."""
        if name not in self._blocks:
            self._blocks[name] = self._compute(name)
        return self._blocks[name]

    def get(self, names: Sequence[str]) -> Floats:
        """The blocks side by side, each centred and scaled to a mean squared length of one.

        Very many vectors of an ordinary size come as they are: no other block is weighed against
        them, and only their distances count.
        """
        return self._joined(names, [self.block(name) for name in names])

    def view(self, names: Sequence[str], recipe: Recipe, rows: Ints, draw: int = 0) -> Floats:
        """Augmented copies of the rows, in the coordinates of `get`."""
        return self._joined(names, [self._altered(n, View(recipe, draw), rows) for n in names])

    def _compute(self, name: str) -> Floats:
        items = self.items
        if isinstance(items, Images):
            return self._of_pictures(items, name, None)
        if isinstance(items, Texts):
            if name in _WORDING:
                self.progress.stage("Counting words")
                return _of_wording(items.texts, name)
            return self._of_texts(items, name, None)
        return encode_table(items.frame)[0] if isinstance(items, Table) else items.values

    def _altered(self, name: str, view: View, rows: Ints) -> Floats:
        items = self.items
        if isinstance(items, Images):
            return self._of_pictures(items.take(rows), name, view)
        if not isinstance(items, Texts):
            from clustering_core.augmentations.tables import augment_rows

            rng = np.random.default_rng(view.draw)
            return augment_rows(self.block(name)[rows], view.recipe, rng)
        from clustering_core.augmentations.texts import augment_texts

        originals = items.take(rows)
        altered = tuple(
            augment_texts(originals.texts, view.recipe, np.random.default_rng(view.draw))
        )
        if name in _WORDING:
            # These blocks are fitted to the collection, so a linear map brings the copies back.
            joint = _of_wording(items.texts + altered, name)
            back = np.linalg.lstsq(joint[: len(items)], self.block(name))[0]
            return joint[len(items) :] @ back
        return self._of_texts(Texts(altered), name, originals)

    def _of_texts(self, texts: Texts, name: str, originals: Texts | None) -> Floats:
        if name == "feeling":
            return encode_feeling(texts, self.progress, originals)
        assert isinstance(self.items, Texts)
        if name == "opening":
            openings = tuple(text[:OPENING_CHARACTERS] for text in texts.texts)
            if openings != texts.texts:
                texts, originals = Texts(openings), originals or texts
        network = ENCODERS["texts"].get(name) or sentence_network(self.items)
        return encode_texts(texts, network, self.progress, originals)

    def _of_pictures(self, images: Images, name: str, view: View | None) -> Floats:
        if name not in DESCRIPTORS:
            return unit_rows(encode_pictures(images, name, view, self.progress))
        shrink = partial(miniatures, images, view, self.progress)
        small = shrink() if view else self.derived("miniatures", shrink)
        return describe_pictures(small, name, self.progress)

    def _joined(self, names: Sequence[str], blocks: list[Floats]) -> Floats:
        scaled = []
        for name, values in zip(names, blocks, strict=True):
            mean, spread = _moments(self.block(name))
            is_ordinary = 1 / ORDINARY < spread < ORDINARY and np.linalg.norm(mean) < 10 * spread
            if name == "vectors" and len(self.items) > MOST_COPIED_VECTORS and is_ordinary:
                return values
            centred = values - mean.astype(np.float32)
            centred /= max(spread, TINY)
            scaled.append(centred)
        return scaled[0] if len(scaled) == 1 else np.hstack(scaled)


def _of_wording(texts: Sequence[str], name: str) -> Floats:
    from clustering_core.encoding import wording  # Pages must not wait for scikit-learn.

    return getattr(wording, name)(texts)


def _moments(x: Floats) -> tuple[Floats, float]:
    """The mean row and the root-mean-square distance from it, without a copy of the rows."""
    mean = x.mean(axis=0, dtype=np.float64)
    parts = np.array_split(x, x.size // 2**18 + 1)
    # Squares of measurements above 1e19 would overflow in single precision.
    squares = sum(np.vdot(part, part) for part in (part - mean for part in parts))
    return mean, float(np.sqrt(squares / len(x)))
