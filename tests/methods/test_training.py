"""The shared loop, driven by a small model of its own."""

import numpy as np
import pytest
import torch
from safetensors import safe_open

from clustering_core.analysis.metrics import accuracy
from clustering_core.errors import InputError
from clustering_core.methods import training
from clustering_core.methods.fitting import learn_groups
from clustering_core.methods.inputs.features import FeatureInputs
from clustering_core.methods.record import Recorder
from clustering_core.methods.stages import Stage, adam
from clustering_core.methods.training import Trainer
from clustering_core.progress import Progress

TRUTH = np.arange(64) % 2
POINTS = (np.random.default_rng(0).normal(size=(64, 3)) + 9 * TRUTH[:, None]).astype(np.float32)


class Stop(Exception):
    pass


class Watcher(Progress):
    def __init__(self, stop_at=None, finish_after=None):
        self.stop_at, self.finish_after = stop_at, finish_after
        self.points, self.notes = [], []

    def loss(self, curve, step, terms):
        if (curve, step) == self.stop_at:
            raise Stop
        self.points.append((curve, step))

    def note(self, sentence):
        self.notes.append(sentence)

    def should_finish(self):
        return len(self.points) == self.finish_after


def train(check=lambda rows: 1.0, assign=None, **surroundings):
    def learn(inputs, trainer):
        model = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(3, 3))

        def terms(name):
            return lambda rows, generator: {
                name: check(rows)
                * (model(inputs.view("weak", rows, generator)) - inputs.raw(rows)).square().mean()
            }

        shared = {"epochs": 4, "batch_size": 16, "optimiser": adam(0.05, model)}
        stages = [
            Stage(name="first", terms=terms("early"), **shared),
            Stage(name="second", terms=terms("late"), assign=assign, **shared),
        ]
        return trainer.train(model, inputs, stages)

    trainer = Trainer(title="Toy", k=2, **surroundings)
    return learn_groups(
        learn, FeatureInputs(POINTS, None, 2, torch.device("cpu")), trainer
    ), trainer


def test_the_record_follows_each_term_and_a_sample():
    learnt, trainer = train()
    record = trainer.record
    assert record["epochs"].tolist() == list(range(1, 9))
    assert np.isnan(record["loss_early"]).tolist() == [False] * 4 + [True] * 4
    np.testing.assert_array_equal(record["loss_total"][4:], record["loss_late"][4:])
    assert record["loss_total"][-1] < record["loss_total"][0] / 2
    assert record["label_epochs"].tolist() == list(range(9))
    assert record["snapshot_epochs"].tolist() == [0, 2, 4, 6, 8]
    last = learnt.space[record["sample_rows"]]
    np.testing.assert_allclose(record["snapshot_spaces"][-1], last, atol=1e-6)
    assert accuracy(TRUTH[record["sample_rows"]], record["label_history"][-1]) == 1


def test_a_long_record_stays_small():
    recorder = Recorder(np.arange(3), planned_epochs=1000)
    for _ in range(1000):
        recorder.add_losses({"total": 1.0})
        if recorder.wants_moment:
            recorder.add_moment(np.zeros(3), np.zeros((3, 2)))
    assert recorder.record["label_history"].shape == (40, 3)
    assert np.diff(recorder.record["snapshot_epochs"]).max() <= 400


@pytest.mark.parametrize("stop_at", [("Toy first", 3), ("Toy second", 1), ("Toy second", 4)])
def test_a_resumed_training_ends_exactly_as_an_unbroken_one(stop_at, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    path = tmp_path / "run" / "toy.safetensors"
    with pytest.raises(Stop):
        train(checkpoint=path, progress=Watcher(stop_at))
    watcher = Watcher()
    resumed, trainer = train(checkpoint=path, progress=watcher)
    unbroken, reference = train()
    assert watcher.points[0] == stop_at
    np.testing.assert_array_equal(resumed.space, unbroken.space)
    np.testing.assert_array_equal(trainer.record["loss_total"], reference.record["loss_total"])
    with safe_open(path, "pt") as finished:
        assert not [key for key in finished.keys() if key.startswith("optimiser")]  # noqa: SIM118


def test_finishing_early_gives_the_result_so_far():
    watcher = Watcher(finish_after=2)
    learnt, trainer = train(assign=lambda embedding: 1 / 0, progress=watcher)
    assert watcher.points == [("Toy first", 1), ("Toy first", 2)]
    assert trainer.notes == ["Training was ended early, after 2 epochs."]
    assert accuracy(TRUTH, learnt.labels) == 1


def test_divergence_is_reported():
    with pytest.raises(InputError, match="diverged"):
        train(check=lambda rows: float("nan"))


def test_a_collapse_is_reported():
    with pytest.raises(InputError, match="Toy collapsed"):
        train(assign=lambda embedding: torch.zeros(len(embedding), dtype=torch.long))


def memory_for(most, full=torch.OutOfMemoryError):
    def check(rows):
        if len(rows) > most:
            raise full
        return 1.0

    return check


@pytest.mark.parametrize(
    "full", [torch.OutOfMemoryError, RuntimeError("MPS backend out of memory")]
)
def test_running_out_of_memory_halves_the_batch_and_says_so(full):
    watcher = Watcher()
    learnt, _ = train(check=memory_for(8, full), progress=watcher)
    assert watcher.notes == ["Memory ran out, so the batch was halved to 8."]
    assert accuracy(TRUTH, learnt.labels) == 1


def test_halving_gives_up_at_the_smallest_batch():
    with pytest.raises(torch.OutOfMemoryError):
        train(check=memory_for(2))


def test_the_global_random_state_is_left_alone():
    before = torch.get_rng_state()
    train()
    assert torch.equal(before, torch.get_rng_state())
