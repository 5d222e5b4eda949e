"""format_1.zip is a workspace as the first release wrote it. Every later release must open it."""

import shutil
from pathlib import Path

import clustering_core as cc
from clustering_core.workspace.store import Store


def test_a_workspace_of_format_1_opens_with_everything_in_it(home):
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), home)
    store = Store()
    swatches, people = store.runs.all()

    assert (swatches.state, swatches.request.by[0].kind) == ("interrupted", "color")
    assert store.collections.open(swatches.collection).ids == ["blue.png", "red.png"]

    assert (people.name, people.state, people.status.device) == ("people", "done", "CPU")
    assert store.runs.losses(people.id) == {"Fit": {"total": ([0, 1], [2, 1])}}
    assert store.results.maps(people.id, "size")["tsne"].shape == (12, 2)
    result = cc.open_run("people")
    assert result.collection.label_columns == ("build",)
    assert result.groups == ("Group 1", "high height, high weight", "Small")
    assert result.labels.tolist() == [2] * 5 + [0] * 3 + [1] * 3 + [-1]

    store.edit(people.id, "size").redo()
    assert store.results.get(people.id, "size").sizes.tolist() == [6, 0, 5]
