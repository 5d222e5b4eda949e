import numpy as np
import pytest
import torch

from clustering_core.data.load import load
from clustering_core.encoding import backends, hub
from clustering_core.encoding.models import ENGLISH, SMALL_VISION
from clustering_core.encoding.pictures import picture_batch
from clustering_core.encoding.sentences import load_tokenizer
from clustering_core.progress import SILENT

GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))


@pytest.fixture(scope="module")
def batch():
    return [picture_batch(load("demo:shapes").items, range(3), SMALL_VISION.size)]


def torch_runner(device="cpu"):
    return backends.TorchRunner(
        SMALL_VISION, hub.model_folder(SMALL_VISION.model), torch.device(device)
    )


@pytest.mark.parametrize("device", ["cpu", GPU])
def test_mixed_precision_agrees_with_fp32(batch, device):
    assert backends.agree(torch_runner().forward(batch), torch_runner(device)(batch), "bf16")


def test_the_chosen_back_end_agrees_with_fp32(batch):
    assert backends.agree(
        torch_runner().forward(batch),
        backends.runner(SMALL_VISION, batch)(batch),
        backends.precision(SMALL_VISION),
    )


@pytest.mark.parametrize("precision", ["int8", "f32"])
def test_each_precision_is_converted_whatever_this_processor_has(
    batch, tmp_path, monkeypatch, precision
):
    pytest.importorskip("openvino")
    monkeypatch.setattr(backends, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backends, "precision", lambda _: precision)
    monkeypatch.setattr(backends, "_uses_openvino", lambda: True)
    assert backends.needs_preparing(SMALL_VISION)
    runner = backends._cpu_runner(SMALL_VISION, batch, SILENT)
    assert not backends.needs_preparing(SMALL_VISION)
    assert runner.description == f"CPU (OpenVINO, {precision})"
    assert backends.agree(torch_runner().forward(batch), runner(batch), precision)


def test_int8_takes_texts_in_batches_of_any_size(tmp_path, monkeypatch):
    pytest.importorskip("openvino")
    monkeypatch.setattr(backends, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backends, "precision", lambda _: "int8")
    folder = hub.model_folder(ENGLISH.model)
    texts = [f"The parcel with {count} books came late." for count in range(120)]
    ids = np.array([one.ids for one in load_tokenizer(folder, ENGLISH.size).encode_batch(texts)])
    many = [ids, np.ones_like(ids)]
    runner = backends._cpu_runner(ENGLISH, [x[:2] for x in many], SILENT)
    assert runner.description == "CPU (OpenVINO, int8)"
    right = backends.TorchRunner(ENGLISH, folder, torch.device("cpu")).forward(many)
    assert backends.agree(right, runner(many), "int8")


def test_a_conversion_that_crashes_is_tried_again_next_time(batch, tmp_path, monkeypatch):
    def crash(*_, **__):
        raise RuntimeError("no such operation")

    monkeypatch.setattr(pytest.importorskip("openvino"), "convert_model", crash)
    monkeypatch.setattr(backends, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backends, "precision", lambda _: "f32")
    assert isinstance(backends._cpu_runner(SMALL_VISION, batch, SILENT), backends.TorchRunner)
    assert not [path for path in (tmp_path / "converted").iterdir() if path.is_dir()]


def test_one_wrong_row_is_a_disagreement():
    right = np.eye(3)
    assert not backends.agree([right], [right[[0, 1, 1]]], "int8")


def test_a_conversion_that_disagrees_is_not_used(batch, tmp_path, monkeypatch):
    pytest.importorskip("openvino")
    monkeypatch.setattr(backends, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backends, "LEAST_COSINES", dict.fromkeys(backends.LEAST_COSINES, 1.1))
    monkeypatch.setattr(backends, "_loaded", {})
    assert isinstance(backends.runner(SMALL_VISION, batch), backends.TorchRunner)


@pytest.mark.parametrize(
    "full", [torch.OutOfMemoryError, RuntimeError("MPS backend out of memory")]
)
def test_out_of_memory_halves_the_batch(batch, monkeypatch, full):
    runner = torch_runner()
    expected, forward = runner.forward(batch), runner.forward

    def cramped(some):
        if len(some[0]) > 1:
            raise full
        return forward(some)

    monkeypatch.setattr(runner, "forward", cramped)
    assert backends.agree(expected, runner(batch), "bf16")
