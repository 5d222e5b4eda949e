import gzip
import io
import struct
import tarfile
from urllib.error import URLError

import numpy as np
import pytest

from clustering_core.data.demos import DEMOS, public
from clustering_core.data.demos.shapes import COLOURS, draw_shapes
from clustering_core.data.demos.tickets import write_tickets
from clustering_core.data.load import load
from clustering_core.errors import InputError


def test_every_demo_loads_with_its_labels():
    loaded = {name: load(f"demo:{name}") for name in DEMOS}
    assert {name: (c.kind, len(c), c.label_columns) for name, c in loaded.items()} == {
        "shapes": ("images", 360, ("label_colour", "label_shape", "label_pose")),
        "tickets": ("texts", 600, ("label_topic", "label_mood")),
        "digits": ("images", 1797, ("label_digit",)),
        "wine": ("table", 178, ("label_cultivar",)),
    }
    assert loaded["wine"].items.frame.shape == (178, 13)


@pytest.mark.parametrize(("name", "combinations"), [("shapes", 60), ("tickets", 15)])
def test_labels_are_independent_and_items_differ(name, combinations):
    demo = load(f"demo:{name}")
    counts = demo.rows.value_counts(list(demo.label_columns))
    assert list(counts) == [len(demo) // combinations] * combinations
    assert len(set(demo.items.keys)) == len(demo)


def test_demos_are_the_same_every_time():
    assert np.array_equal(draw_shapes()[0], draw_shapes.__wrapped__()[0])
    assert write_tickets().equals(write_tickets())


def test_shapes_show_their_colour_and_pose():
    pixels, labels = draw_shapes()
    palette = np.array(list(COLOURS.values()))
    for picture, colour, shape, pose in zip(pixels, *labels.values(), strict=True):
        painted = np.ptp(picture, axis=2) > 80
        nearest = np.linalg.norm(palette - np.median(picture[painted], axis=0), axis=1).argmin()
        assert list(COLOURS)[nearest] == colour
        if shape == "bottle":
            covariance = np.cov(np.nonzero(painted))
            slope = covariance[0, 1] / covariance[0, 0]
            leaning = (
                "upright" if abs(slope) < 0.5 else f"tilted {'left' if slope > 0 else 'right'}"
            )
            assert leaning == pose


def test_tickets_have_trends():
    tickets = load("demo:tickets")
    months = tickets.typed("date").dt.month
    peaks = months.groupby(tickets.column("label_topic")).agg(lambda month: month.mode()[0])
    assert peaks[["returns", "app", "delivery"]].tolist() == [1, 6, 12]


def test_an_unknown_demo_lists_the_known_ones():
    with pytest.raises(InputError, match=r"shapes, tickets.*cifar100"):
        load("demo:nope")


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """File name to content. Each can be fetched once, and nothing else can."""
    files = {}

    def download_url(url, root, filename, md5):
        if filename not in files:
            raise URLError("offline")
        (root / filename).write_bytes(files.pop(filename))

    monkeypatch.setattr("torchvision.datasets.utils.download_url", download_url)
    monkeypatch.setattr(public, "public_folder", lambda: tmp_path)
    return files


def tarball(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"folder/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def marked(side, *order):
    """A black picture with a blue pixel in row 1 and column 2, with its axes in this order."""
    pixels = np.zeros((side, side, 3), np.uint8)
    pixels[1, 2, 2] = 255
    return pixels.transpose(order).tobytes()


def lit_pixels(collection):
    return np.argwhere(np.asarray(collection.items.open(1, 96))).tolist()


@pytest.mark.parametrize(
    ("name", "classes"), [("mnist", ["9", "1"]), ("fashion-mnist", ["Ankle boot", "Trouser"])]
)
def test_idx_sets_are_fetched_once(downloads, name, classes):
    for split, label in (("train", 9), ("t10k", 1)):
        pictures = struct.pack(">4I", 2051, 1, 28, 28) + marked(28, 2, 0, 1)[-28 * 28 :]
        downloads[f"{split}-images-idx3-ubyte.gz"] = gzip.compress(pictures)
        downloads[f"{split}-labels-idx1-ubyte.gz"] = gzip.compress(
            struct.pack(">2IB", 2049, 1, label)
        )
    loaded = load(f"demo:{name}")
    assert list(loaded.reference(loaded.label_columns[0])) == classes
    assert lit_pixels(loaded) == [[1, 2, 0], [1, 2, 1], [1, 2, 2]]
    assert load(f"demo:{name}").items.keys == loaded.items.keys


def test_cifar10(downloads):
    picture = marked(32, 2, 0, 1)
    files = {"test_batch.bin": b"\0" + picture, "data_batch_1.bin": b"\1" + picture}
    downloads["cifar-10-binary.tar.gz"] = tarball(files | {"batches.meta.txt": b"plane\ncar\n\n"})
    loaded = load("demo:cifar10")
    assert loaded.rows.to_numpy().tolist() == [["train", "car"], ["test", "plane"]]
    assert lit_pixels(loaded) == [[1, 2, 2]]


def test_cifar100_has_superclasses(downloads):
    picture = marked(32, 2, 0, 1)
    files = {"train.bin": b"\1\2" + picture, "test.bin": b"\0\1" + picture}
    names = {"coarse_label_names.txt": b"fish\ntrees\n", "fine_label_names.txt": b"a\nray\noak\n"}
    downloads["cifar-100-binary.tar.gz"] = tarball(files | names)
    loaded = load("demo:cifar100")
    assert list(loaded.reference("label_superclass")) == ["trees", "fish"]
    assert list(loaded.reference("label_class")) == ["oak", "ray"]


def test_stl10(downloads):
    files = dict.fromkeys(["train_X.bin", "test_X.bin"], marked(96, 2, 1, 0))
    labels = {"train_y.bin": b"\2", "test_y.bin": b"\1", "class_names.txt": b"plane\nbird\n"}
    downloads["stl10_binary.tar.gz"] = tarball(files | labels)
    loaded = load("demo:stl10")
    assert list(loaded.reference("label_object")) == ["bird", "plane"]
    assert lit_pixels(loaded) == [[1, 2, 2]]


def test_offline_says_where_to_put_the_file(downloads):
    with pytest.raises(InputError, match=r"cifar-10-binary.tar.gz could not.*put that file in"):
        load("demo:cifar10")
