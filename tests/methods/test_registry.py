import subprocess
import sys

import numpy as np
import pytest
import torch
from sklearn.datasets import load_digits, make_blobs

from clustering_core.analysis.metrics import accuracy
from clustering_core.data.items import Images, Vectors
from clustering_core.encoding.features import Features
from clustering_core.errors import InputError
from clustering_core.methods import fitting, mikan
from clustering_core.methods.registry import (
    METHODS,
    ONE_CLOUD,
    check_method,
    fit_method,
    read_settings,
)
from clustering_core.methods.settings import TCSSSettings
from clustering_core.methods.task import Task
from clustering_core.progress import Progress

X, TRUTH = make_blobs(60, 4, centers=3, cluster_std=1.5, random_state=1)
BRIEF = {
    "cmclusts": {"epochs": 1},
    "tcss": {"warm_up": 0, "epochs": 1, "boost_epochs": 1},
    "mikan": {"warm_up": 0, "rounds": 3, "hidden": 8, "rate": 0.05, "tolerance": 0},
    "icbpc": {"pretrain": 1, "epochs": 1, "margin": 2},
    "dcfsce": {"pool": 3, "members": 2, "pretrain": 1, "steps": 20},
}
# These act only on pictures or texts, or after training, and have tests of their own.
ELSEWHERE = {"compile", "flip", "augmentation", "weigh", "transport", "refine"}
SWITCHES = [
    (name, setting.name, value)
    for name in BRIEF
    for setting in METHODS[name].options()
    if setting.name not in ELSEWHERE
    for value in ([not setting.default] if isinstance(setting.default, bool) else setting.choices)
    if value != setting.default
]


def task(x=X, **fields):
    return Task(features=Features(Vectors(x.astype(np.float32))), basis=("vectors",), **fields)


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(mikan, "ROUND_STEPS", 3)
    monkeypatch.setattr(fitting, "QUICK_EPOCH_STEPS", (2, 2))


def fit(name, x=X, **options):
    views = {"keep": {"jitter": 0.5}, "change": {"swap": 0.5}} if name == "cmclusts" else {}
    return fit_method(name, task(x, k=3, options={**BRIEF[name], **options}, **views))


@pytest.mark.parametrize(("name", "setting", "value"), SWITCHES)
def test_every_switch_changes_the_training(name, setting, value):
    def outcome(result):
        return result.space.tolist(), result.record["loss_total"].tolist()

    assert outcome(fit(name, **{setting: value})) != outcome(fit(name))


@pytest.mark.parametrize(
    ("name", "setting", "options"),
    [
        ("cmclusts", "refine", {"separation": 5}),
        ("mikan", "transport", {"balance": 10}),
        ("dcfsce", "weigh", {"theta": 0.05, "pool": 6, "members": 6, "width": 2}),
    ],
)
def test_switches_that_decide_doubtful_items(name, setting, options):
    shapeless = np.random.default_rng(0).normal(size=(200, 4))
    on, off = (fit(name, shapeless, **options, **{setting: value}) for value in (True, False))
    assert accuracy(on.labels, off.labels) < 1


def test_the_number_of_groups_is_estimated_when_left_out():
    assert accuracy(TRUTH, fit_method("kmeans", task()).labels) == 1


@pytest.mark.parametrize(
    "full", [torch.OutOfMemoryError, RuntimeError("MPS backend out of memory")]
)
def test_a_gpu_without_room_hands_over_to_the_cpu(monkeypatch, full):
    def make_inputs(device):
        if device.type == "cuda":
            raise full
        return fitting.feature_inputs(job, None, device)

    notes, progress = [], Progress()
    progress.note = notes.append
    job = task(k=3, progress=progress)
    monkeypatch.setattr(fitting, "best_device", lambda: torch.device("cuda"))
    result = fitting.fit_task(
        job, "Toy", TCSSSettings(), make_inputs, lambda i, t: t.train(torch.nn.Identity(), i, [])
    )
    assert accuracy(TRUTH, result.labels) == 1
    assert notes == ["The GPU ran out of memory, so training continues on the CPU."]


def test_settings_are_read_from_text_over_the_defaults_of_the_depth():
    settings = read_settings(TCSSSettings, "full", {"bank": "false", "rate": "1e-2"})
    assert (settings.bank, settings.rate, settings.epochs) == (False, 0.01, 950)


@pytest.mark.parametrize(
    ("name", "depth", "options", "message"),
    [
        ("dec", "quick", {}, "no method 'dec'"),
        ("auto", "full", {}, "no full depth"),
        ("kmeans", "quick", {"epochs": 3}, "no setting 'epochs'; it has none"),
        ("tcss", "quick", {"omega": "two"}, "omega cannot be two"),
        ("tcss", "quick", {"rate": "nan"}, "rate cannot be nan"),
        ("icbpc", "full", {"proportions": "a:b"}, "proportions cannot be a:b"),
    ],
)
def test_impossible_requests_are_refused(name, depth, options, message):
    with pytest.raises(InputError, match=message):
        check_method(name, "images", depth, options)


@pytest.mark.parametrize("name", BRIEF)
def test_the_expected_time_follows_depth_size_and_device(name):
    kind = "texts" if name == "mikan" else "images"
    quick, full = (METHODS[name].expected_seconds(kind, 10_000, d, {}) for d in ("quick", "full"))
    assert quick < 60 < full
    assert METHODS[name].expected_seconds(kind, 10_000, "full", {}, gpu=True) < full / 5
    assert METHODS[name].expected_seconds(kind, 1, "full", {}) < full


def test_small_grey_marks_start_from_edges_and_photographs_do_not():
    digits = (load_digits().images[:40] * 15).astype(np.uint8)
    noise = np.random.default_rng(0).integers(256, size=(40, 8, 8), dtype=np.uint8)
    coloured = digits[..., None] * np.array([1, 0, 0], np.uint8)
    large = digits.repeat(16, axis=1).repeat(16, axis=2)
    bases = [
        METHODS["icbpc"].starting_basis(Images.from_pixels(pixels), ("objects",))
        for pixels in (digits, noise, coloured, large)
    ]
    assert bases == [("edges",), ("objects",), ("objects",), ("objects",)]


def test_listing_the_methods_imports_nothing_heavy():
    code = (
        "import sys, clustering_core.methods.registry; print({'torch', 'sklearn'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", ["auto", "kmeans"])
@pytest.mark.parametrize("width", [2, 10, 100])
def test_an_estimate_on_noise_says_that_nothing_parts_the_groups(name, width):
    noise = np.random.default_rng(width).normal(size=(600, width))
    groups, _ = make_blobs(600, width, centers=3, random_state=3)
    assert ONE_CLOUD in fit_method(name, task(noise)).notes
    assert ONE_CLOUD not in fit_method(name, task(groups)).notes
    assert ONE_CLOUD not in fit_method(name, task(noise, k=2)).notes
