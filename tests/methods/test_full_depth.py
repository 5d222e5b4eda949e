"""Whole networks on small samples, on the CPU and on CUDA wherever there is one."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.datasets import load_digits
from torch.utils._python_dispatch import TorchDispatchMode

from clustering_core.analysis.metrics import accuracy
from clustering_core.data.items import Images, Texts
from clustering_core.encoding import hub, models
from clustering_core.encoding.features import Features
from clustering_core.methods import fitting, mikan, training
from clustering_core.methods.inputs.substitution import Substitution
from clustering_core.methods.inputs.texts import PADDING
from clustering_core.methods.networks.pretrained import SentenceNetwork
from clustering_core.methods.registry import fit_method
from clustering_core.methods.task import Task
from clustering_core.progress import SILENT

CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
SENTENCES = [
    f"{opening} {subject}."
    for opening in ("Please look at", "I am asking about", "Help me with", "A question on")
    for subject in (
        "my late parcel",
        "my lost password",
        "the parcel delivery",
        "the login password",
    )
]


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=CUDA)], autouse=True)
def device(request, monkeypatch):
    monkeypatch.setattr(fitting, "best_device", lambda: torch.device(request.param))
    return torch.device(request.param)


class NoReadingBack(TorchDispatchMode):
    """Fails on the operations for which Python would have to wait for a GPU."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        name = operation.__name__.split(".")[0]
        assert name not in ("_local_scalar_dense", "nonzero", "masked_select", "bincount", "equal")
        return operation(*args, **(kwargs or {}))


@pytest.fixture(autouse=True)
def losses_never_wait_for_the_device(monkeypatch):
    epoch = training._Loop._epoch

    def watched_epoch(loop, stage, *others):
        def terms(rows, generator):
            with NoReadingBack():
                return stage.terms(rows, generator)

        return epoch(loop, replace(stage, terms=terms), *others)

    monkeypatch.setattr(training._Loop, "_epoch", watched_epoch)


def digits(count):
    data = load_digits(n_class=2)
    pictures = Images.from_pixels((data.images[:count] * 15).astype(np.uint8))
    return Features(pictures), data.target[:count]


def fit(name, features, options, basis=("edges",), depth="full", **fields):
    task = Task(features=features, basis=basis, k=2, depth=depth, options=options, **fields)
    return fit_method(name, task)


def test_icbpc_learns_digits_from_scratch():
    features, truth = digits(96)
    result = fit("icbpc", features, {"epochs": 6, "batch_size": 24, "flip": False})
    assert result.record["loss_total"][-1] < result.record["loss_total"][0] / 2
    assert accuracy(truth, result.labels) > 0.8


def test_icbpcs_autoencoder_learns_to_reconstruct():
    options = {"pretrain": 1, "epochs": 2, "autoencoder": True, "start": "groups", "batch_size": 8}
    first, last = fit("icbpc", digits(16)[0], options).record["loss_reconstruction"][1:]
    assert last < first


def test_tcss_runs_every_stage_and_its_checkpoint_restores_the_result(tmp_path, monkeypatch):
    features, truth = digits(16)
    options = {"warm_up": 1, "epochs": 1, "boost": True, "boost_epochs": 1}
    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    result = fit("tcss", features, options, checkpoint=tmp_path)
    assert np.isfinite(result.record["loss_neighbour"]).tolist() == [False, True, False]
    assert accuracy(truth, result.labels) > 0.9
    monkeypatch.delattr(training._Loop, "_epoch")
    restored = fit("tcss", features, options, checkpoint=tmp_path)
    np.testing.assert_allclose(restored.space, result.space, atol=1e-4)


def test_cmclusts_trains_a_pretrained_resnet():
    views = {"keep": {"brightness": 0.3}, "change": {"shuffle": 1.0}}
    options = {"epochs": 4, "side": 32, "batch_size": 16}
    losses = fit("cmclusts", digits(16)[0], options, **views).record["loss_triplet"]
    assert losses[-1] < losses[0]


def test_mikan_trains_its_sentence_encoder(monkeypatch):
    monkeypatch.setattr(mikan, "ROUND_STEPS", 4)
    options = {"warm_up": 1, "rounds": 2, "tokens": 10, "hidden": 16, "batch_size": 8, "rate": 5e-3}
    result = fit("mikan", Features(Texts(tuple(SENTENCES))), options, basis=("meaning",))
    assert accuracy(np.arange(16) % 2, result.labels) == 1
    assert result.record["loss_clustering"][2] < result.record["loss_clustering"][1]
    assert not np.allclose(*result.record["snapshot_spaces"][[0, -1]])


def test_padding_does_not_change_a_sentences_embedding(device):
    network = SentenceNetwork(hub.model_folder(models.MINILM)).to(device)
    ids = torch.tensor([[101, 2397, 20463, 102, *[PADDING] * 12]], device=device)
    assert torch.cosine_similarity(network(ids), network(ids[:, :4])) > 0.999


def test_substitution_replaces_one_word_in_ten_and_leaves_the_rest(device):
    substitute = Substitution(hub.model_folder(models.FILL_ENGLISH), 0.1, 32, device, SILENT)
    *changed, marks = substitute([*SENTENCES, "?!"], 0)
    for before, after in zip(SENTENCES, changed, strict=True):
        assert sum(a != b for a, b in zip(before.split(), after.split(), strict=True)) == 1
    assert marks == "?!"


def test_dcfsce_trains_the_papers_autoencoders():
    features, truth = digits(64)
    result = fit("dcfsce", features, {"pool": 2, "pretrain": 8, "steps": 20})
    assert result.record["loss_reconstruction"][7] < result.record["loss_reconstruction"][0]
    assert accuracy(truth, result.labels) > 0.95


@CUDA
@pytest.mark.parametrize("name", ["cmclusts", "tcss", "mikan", "icbpc", "dcfsce"])
def test_quick_depth_with_default_settings(name):
    features, truth = digits(360)
    assert accuracy(truth, fit(name, features, {}, depth="quick").labels) > 0.9
