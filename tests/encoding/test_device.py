import pytest
import torch

from clustering_core.encoding import device

best_device = device.best_device.__wrapped__


@pytest.fixture
def card(monkeypatch):
    """Torch sees a CUDA card, and no other GPU."""
    monkeypatch.delenv("REGROUP_GPU", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", lambda *_, device: torch.tensor(1))


def test_a_working_card_is_used_unless_the_user_objects(card, monkeypatch):
    assert best_device().type == "cuda"
    monkeypatch.setenv("REGROUP_GPU", "0")
    assert best_device().type == "cpu"


def test_a_card_without_kernels_is_passed_over(card, monkeypatch):
    def ones(*_, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch, "ones", ones)
    assert best_device().type == "cpu"
