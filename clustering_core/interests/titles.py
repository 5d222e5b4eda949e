"""A plain title for a grouping that nobody asked for by name."""

import numpy as np

from clustering_core.analysis.keywords import count_terms, keywords
from clustering_core.arrays import TINY, Floats, Ints, group_means, sample_rows
from clustering_core.data.items import Images, Table, Texts
from clustering_core.encoding.descriptors import SIDE
from clustering_core.encoding.features import Features
from clustering_core.encoding.tabular import encode_table
from clustering_core.interests.question import Space

_PICTURE_TRAITS = {"colors": "Colour", "backdrop": "Background", "light": "Lighting"}
_REGIONS: dict[str, slice | tuple[slice, slice]] = {
    "Upper part": np.s_[: SIDE // 2],
    "Lower part": np.s_[SIDE // 2 :],
    "Left side": np.s_[:, : SIDE // 2],
    "Right side": np.s_[:, SIDE // 2 :],
    "Centre": np.s_[SIDE // 4 : -SIDE // 4, SIDE // 5 : -SIDE // 5],
}


def describe_grouping(features: Features, space: Space) -> str:
    """The columns, the words or the part of the pictures in which the groups differ most."""
    rows = sample_rows(len(space.cut), 2000)
    items, labels = features.items.take(rows), space.cut[rows]
    k = int(labels.max()) + 1
    if isinstance(items, Table):
        x, sources = encode_table(items.frame)
        shares = _between(x, labels)
        columns = list(dict.fromkeys(sources[at] for at in np.argsort(-shares)))
        return " and ".join(columns[:2])
    if isinstance(items, Texts):
        words = keywords(count_terms(items.texts), labels, k, most=1)
        return " / ".join(word for own in words[:4] for word in own) or "Wording"
    if isinstance(items, Images):
        return _of_pictures(Features(items), labels)
    return f"{k} groups"


def _of_pictures(features: Features, labels: Ints) -> str:
    explained = {
        title: float(_between(features.get([block]), labels).sum())
        for block, title in _PICTURE_TRAITS.items()
    }
    differences = _between(features.block("pixels"), labels).reshape(SIDE, SIDE)
    shares = {title: differences[region].sum() for title, region in _REGIONS.items()}
    region = max(shares, key=shares.__getitem__)
    if shares[region] > 0.75 * max(float(differences.sum()), TINY) and explained["Colour"] < 0.6:
        return f"{region} of the picture"
    trait = max(explained, key=explained.__getitem__)
    return trait if explained[trait] > 0.6 else "Appearance"


def _between(x: Floats, labels: Ints) -> Floats:
    """For each column, the variance between the groups."""
    return group_means(x, labels, int(labels.max()) + 1)[labels].var(axis=0)
