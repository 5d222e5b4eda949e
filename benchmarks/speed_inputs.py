"""Generated inputs of any size, on which nothing was tuned."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from clustering_core.arrays import Ints

SUBJECTS = {
    "cooking": "oven flour soup garlic recipe butter pan stew dough pepper roast salad",
    "sailing": "mast harbour anchor keel tide deck rudder breeze buoy hull crew sail",
    "music": "violin chord choir tempo melody drum concert piano rhythm song band tune",
    "gardening": "seed hedge compost rose spade lawn weed bulb shrub soil greenhouse root",
    "banking": "loan deposit interest account mortgage cheque debt savings fee credit cash tax",
    "astronomy": "comet orbit telescope galaxy planet eclipse star moon nebula meteor sun crater",
}
FRAMES = (
    "I was told that the {} and the {} matter more than the {}, in note {}.",
    "Has anyone seen the {} near the {}, or the {} from shelf {}?",
    "WHAT a {}! The {}, the {}, and all that for {}!",
)


def write_texts(folder: Path, count: int, seed: int = 0) -> Path:
    """Sentences of six subjects and three manners. A fifth of the nouns are from any subject."""
    rng, nouns = np.random.default_rng(seed), np.array([x.split() for x in SUBJECTS.values()])
    subject = rng.integers(len(nouns), size=count)
    strays = rng.integers(len(nouns), size=(count, 3))
    sources = np.where(rng.random((count, 3)) < 0.2, strays, subject[:, None])
    chosen = nouns[sources, rng.integers(nouns.shape[1], size=(count, 3))]
    frames = rng.choice(FRAMES, count)
    texts = [f.format(*w, rng.integers(10**6)) for f, w in zip(frames, chosen, strict=True)]
    file = folder / f"notes-{count}-{seed}.csv"
    table = pd.DataFrame({"text": texts, "label_subject": np.array([*SUBJECTS])[subject]})
    table.to_csv(file, index=False)
    return file


def write_table(folder: Path, count: int, seed: int = 0) -> Path:
    """Twenty measurements and a category, of rows from eight groups."""
    centres, rng = np.random.default_rng(0).normal(size=(8, 20)), np.random.default_rng(seed + 1)
    group = rng.integers(len(centres), size=count)
    table = pd.DataFrame(centres[group] + rng.normal(size=(count, 20))).add_prefix("measure ")
    table["site"] = rng.choice(["north", "south", "east"], count)
    table.round(3).to_csv(file := folder / f"table-{count}-{seed}.csv", index=False)
    return file


def write_vectors(folder: Path, count: int, seed: int = 0) -> Path:
    """Vectors of width 384: the centres of `planted`, under noise of twice their spread."""
    centres = np.random.default_rng(0).standard_normal((100, 384), np.float32)
    groups, rng = planted(count), np.random.default_rng(seed + 2)
    file = folder / f"vectors-{count}-{seed}.npy"
    vectors = np.lib.format.open_memmap(file, "w+", np.float32, (count, 384))
    for rows in np.array_split(np.arange(count), 50):
        vectors[rows] = centres[groups[rows]] + 2 * rng.standard_normal((len(rows), 384), "f4")
    vectors.flush()
    return file


def planted(count: int) -> Ints:
    """Which of 100 groups each of `write_vectors`' rows is from."""
    return np.random.default_rng(1).integers(100, size=count)


def write_pictures(folder: Path, count: int) -> Path:
    """A ZIP of JPEGs of 96 pixels, each with one polygon on a plain ground."""
    rng = np.random.default_rng(0)
    with zipfile.ZipFile(file := folder / f"polygons-{count}.zip", "w") as archive:
        for number in range(count):
            ground, paint = map(tuple, rng.integers(256, size=(2, 3)).tolist())
            x, y, radius, corners, turn = rng.integers((38, 38, 20, 3, 0), (58, 58, 36, 8, 360))
            picture = Image.new("RGB", (96, 96), ground)
            circle = float(x), float(y), float(radius)
            ImageDraw.Draw(picture).regular_polygon(circle, int(corners), int(turn), paint)
            picture.save(jpeg := io.BytesIO(), "JPEG")
            archive.writestr(f"{number}.jpg", jpeg.getvalue())
    return file
