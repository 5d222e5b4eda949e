"""The colour lens: what an image-text model would call the colour, and what the pixels say."""

import numpy as np

from clustering_core.analysis.neighbours import neighbour_means, search
from clustering_core.arrays import TINY, Floats, sample_rows, unit_rows
from clustering_core.data.items import Images
from clustering_core.encoding.phrases import embed_phrases
from clustering_core.encoding.pictures import picture_batch
from clustering_core.interests.question import Question, Space

COLORS = "red orange yellow green blue purple pink brown black white grey"
TEMPLATES = ("a {} object", "something {}", "the colour {}", "a photo of a {} thing")
PIXEL_WEIGHT = 0.4


def has_color(images: Images) -> bool:
    """Whether any of a sample of the pictures is more than grey, allowing for compression."""
    rgb = picture_batch(images, sample_rows(len(images), 200), 32)
    return bool((np.ptp(rgb, axis=-1) > 12).mean(axis=(1, 2)).max() > 0.005)


def color(question: Question) -> Space:
    """The model finds the subject and names its colour; the histogram tells shades apart."""
    features = question.features
    assert isinstance(features.items, Images)
    if not has_color(features.items):
        return Space(
            values=np.zeros((len(features.items), 1), np.float32),
            basis=("colors",),
            labels=np.zeros(len(features.items), int),
            groups=("Grey",),
            notes=("These pictures are grey: there is no colour to group by.",),
        )
    x = features.get(question.basis)
    phrases = [template.format(word) for word in COLORS.split() for template in TEMPLATES]
    words = embed_phrases(features.items, phrases, features.progress)
    words = words.reshape(-1, len(TEMPLATES), words.shape[1]).mean(axis=1)
    axes, width = (words - words.mean(axis=0)).T, words.shape[1]
    axes /= max(float(np.linalg.norm(x[:, :width] @ axes)) / len(x) ** 0.5, TINY)

    def scores(rows: Floats) -> Floats:
        return np.hstack([rows[:, :width] @ axes, PIXEL_WEIGHT * rows[:, width:]])

    own = scores(x)

    def project(rows: Floats) -> Floats:
        near = search(own, scores(rows), int(np.clip(len(own) // 40, 1, 10))).indices
        return unit_rows(scores(rows) + 2 * neighbour_means(own, near))

    return Space(values=project(x), basis=question.basis, project=project)
