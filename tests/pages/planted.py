"""Small collections, and finished runs whose groups and maps are known because they are planted."""

import io
import zipfile

import numpy as np
from PIL import Image, ImageDraw

from clustering_core.clustering import Clustering
from clustering_core.request import Request
from clustering_core.workspace.runs import Plan

COLOURS = {"red": (220, 40, 40), "green": (40, 170, 70), "blue": (40, 80, 220)}
HOSTILE = ("<script>window.hacked=1</script>", "![x](http://127.0.0.1:9/y) **b** :smile:", "=1+1")


def picture_zip(each=8):
    """Discs in one folder per colour, and a file that only claims to be a picture."""
    rng = np.random.default_rng(0)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, colour in COLOURS.items():
            for number in range(each):
                picture, content = Image.new("RGB", (64, 64), "white"), io.BytesIO()
                box = [*rng.integers(4, 14, 2), *rng.integers(50, 60, 2)]
                ImageDraw.Draw(picture).ellipse(box, fill=colour)
                picture.save(content, "png")
                files.writestr(f"{name}/{number}.png", content.getvalue())
        files.writestr("red/broken.png", b"not a picture")
    return archive.getvalue()


def add(workspace, name, content):
    return workspace.collections.add_uploads([(name, io.BytesIO(content))])


def message_csv(words=("apples", "boats", "clouds"), count=60):
    """Message i is about `words[i % 3]`, which its label says too, and from desk `i % 2`."""
    lines = ["text,label_subject,desk,day"]
    for i in range(count):
        word = words[i % 3]
        lines.append(
            f"Note {i} says that {word} matter,{word},desk {i % 2},2024-03-{i % 28 + 1:02}"
        )
    return "\n".join(lines).encode()


def grouping(labels, groups, name="first", **fields):
    """Groups around points on a circle."""
    labels = np.asarray(labels)
    angles = 2 * np.pi * labels / len(groups)
    noise = np.random.default_rng(0).normal(0, 0.15, (len(labels), 2))
    space = (np.column_stack([np.cos(angles), np.sin(angles)]) + noise).astype(np.float32)
    return Clustering(
        name=name,
        title=name.title(),
        labels=labels,
        groups=tuple(groups),
        named=True,
        confidence=np.linspace(0.5, 1, len(labels)),
        space=space,
        basis=("terms",),
        **fields,
    )


def plant(workspace, collection, *clusterings, state="done", error=None, **plan):
    """A run that has ended. Its spaces serve as its maps, so that no worker is needed."""
    plan = Plan(**{"collection": collection.id, "request": Request()} | plan)
    run_id, lock = workspace.runs.create_claimed(plan)
    for clustering in clusterings:
        workspace.results.put(run_id, clustering)
        space = workspace.results.outcome(run_id, clustering.name).space
        for projection in ("tsne", "umap"):
            workspace.results.shelf(run_id).put_map(space, projection, clustering.space)
    workspace.runs.end(run_id, state, error)
    lock.release()
    return run_id


def plant_messages(workspace, groups=("Apples", "Boats", "Clouds"), words=None, **plan):
    """Messages grouped by subject, with messages 0 and 3 wrongly among the boats, and by desk."""
    collection = add(workspace, "messages.csv", message_csv(*[words] if words else []))
    subjects = np.arange(60) % 3
    subjects[[0, 3]] = 1
    by_subject = grouping(subjects, groups, "subject", notes=("Holds under lower case.",))
    by_desk = grouping(np.arange(60) % 2, ("Even", "Odd"), "desk")
    return plant(workspace, collection, by_subject, by_desk, **plan)
