"""The one training loop, which every named method uses at both depths."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Generator, Tensor, nn
from torch.optim import Optimizer

from clustering_core.analysis.kmeans import kmeans
from clustering_core.arrays import sample_rows
from clustering_core.errors import InputError, is_out_of_memory
from clustering_core.methods.checkpoints import Checkpoint, load_checkpoint, save_checkpoint
from clustering_core.methods.inputs.base import Inputs
from clustering_core.methods.record import MOST_FOLLOWED, Recorder
from clustering_core.methods.stages import (
    DIVERGED,
    Function,
    Labeller,
    NearestCentre,
    Stage,
    as_array,
    embed_members,
    find_groups,
)
from clustering_core.methods.task import Record
from clustering_core.progress import SILENT, Progress

SAVE_EVERY_SECONDS = 60.0
SMALLEST_BATCH = 4


@dataclass(kw_only=True)
class Trainer:
    """What surrounds one training, and collects its `record` and `notes`."""

    title: str
    k: int
    seed: int = 0
    progress: Progress = SILENT
    checkpoint: Path | None = None
    """The file to save to, and to resume from if it exists."""
    epoch_steps: tuple[int, float] = (1, math.inf)
    """The least and the most steps of an epoch, whatever the number of items."""
    record: Record = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def train(self, model: nn.Module, inputs: Inputs, stages: Sequence[Stage]) -> Labeller:
        """Run the stages on a model whose `forward` embeds. It ends in evaluation mode.

        Labels come from the last stage that learns them and completed an epoch, or else from
        k-means on the embeddings.
        """
        return _Loop(self, model.to(inputs.device), inputs, [s for s in stages if s.epochs]).run()

    def note(self, sentence: str) -> None:
        """Tell the user, once."""
        if sentence not in self.notes:
            self.notes.append(sentence)


class _Loop:
    def __init__(
        self, trainer: Trainer, model: nn.Module, inputs: Inputs, stages: Sequence[Stage]
    ) -> None:
        self.trainer, self.model, self.inputs, self.stages = trainer, model, inputs, stages
        self.progress = trainer.progress
        self.done = [0] * len(stages)
        self.largest_batch = len(inputs)
        self.finishing = False
        self.saved_at = time.monotonic()
        followed = sample_rows(len(inputs), MOST_FOLLOWED)
        self.followed = torch.as_tensor(followed, device=inputs.device)
        self.recorder = Recorder(inputs.members[followed], sum(s.epochs for s in stages))

    def run(self) -> Labeller:
        path = self.trainer.checkpoint
        saved = load_checkpoint(path) if path and path.exists() else None
        self.model.eval()
        if saved:
            self.model.load_state_dict(saved.model)
            self.done, self.recorder.record = saved.done, saved.record
            self.progress.note(f"Training goes on from its checkpoint at epoch {sum(self.done)}.")
        else:
            self._look()
        for index in range(saved.stage if saved else 0, len(self.stages)):
            optimiser = self.stages[index].optimiser()
            if saved and saved.stage == index:
                optimiser.load_state_dict({**optimiser.state_dict(), "state": saved.optimiser})
            self._run_stage(index, optimiser)
            if self.finishing:
                self.trainer.note(f"Training was ended early, after {self.recorder.epoch} epochs.")
                break
        self._look()
        if path and path.exists():
            self._save(len(self.stages), None)
        self.trainer.record.update(self.recorder.record)
        return Labeller(self.model, self._learnt_assign() or self._nearest_centre())

    def _run_stage(self, index: int, optimiser: Optimizer) -> None:
        stage = self.stages[index]
        curve = f"{self.trainer.title} {stage.name}"
        self.progress.stage(curve, stage.epochs * self._steps(stage), "steps")
        self.progress.advance(self.done[index] * self._steps(stage))
        rates = [group["lr"] for group in optimiser.param_groups]
        for epoch in range(self.done[index], stage.epochs):
            # Seeding each epoch afresh lets a resumed training draw the same numbers.
            seed = int(
                np.random.SeedSequence([self.trainer.seed, index, epoch]).generate_state(1)[0]
            )
            torch.manual_seed(seed + 1)
            generator = Generator(self.inputs.device).manual_seed(seed)
            with torch.no_grad():
                if stage.prepare(epoch, generator):
                    return
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * stage.rate_factor(epoch)
            terms = self._epoch_within_memory(stage, optimiser, generator)
            if self.finishing:
                return
            self.done[index] += 1
            self.recorder.add_losses(terms)
            self.progress.loss(curve, epoch + 1, terms)
            if self.recorder.wants_moment:
                self._look()
            if time.monotonic() - self.saved_at >= SAVE_EVERY_SECONDS:
                self._save(index, optimiser)

    def _epoch_within_memory(
        self, stage: Stage, optimiser: Optimizer, generator: Generator
    ) -> dict[str, float]:
        while True:
            try:
                return self._epoch(stage, optimiser, generator)
            except RuntimeError as error:
                self.largest_batch = self._batch_size(stage) // 2
                if self.largest_batch < SMALLEST_BATCH or not is_out_of_memory(error):
                    raise
            optimiser.zero_grad()
            torch.cuda.empty_cache()
            self.progress.note(f"Memory ran out, so the batch was halved to {self.largest_batch}.")

    def _epoch(self, stage: Stage, optimiser: Optimizer, generator: Generator) -> dict[str, float]:
        """The mean of each term. They are summed on the device and read once, at the end."""
        batches = self._batches(stage, generator)
        sums = torch.zeros((), device=self.inputs.device)
        self.model.train()
        for rows in batches:
            terms = stage.terms(rows, generator)
            values = torch.stack(list(terms.values()))
            optimiser.zero_grad()
            values.sum().backward()
            optimiser.step()
            sums = sums + values.detach()
            self.progress.advance()
            if self.progress.should_finish():
                self.finishing = True
                break
        self.model.eval()
        means = dict(zip(terms, (sums / len(batches)).tolist(), strict=True))
        total = sum(means.values())
        if not math.isfinite(total):
            raise InputError(DIVERGED)
        return {"total": total, **means}

    def _batch_size(self, stage: Stage) -> int:
        return min(stage.batch_size, self.largest_batch)

    def _steps(self, stage: Stage) -> int:
        least, most = self.trainer.epoch_steps
        return stage.steps or int(
            max(least, min(len(self.inputs) // self._batch_size(stage), most))
        )

    def _batches(self, stage: Stage, generator: Generator) -> Tensor:
        """(steps, batch) rows. Every batch has the same size, and none holds a row twice."""
        count, size, steps = len(self.inputs), self._batch_size(stage), self._steps(stage)
        passes = [
            torch.randperm(count, generator=generator, device=generator.device)[
                : count - count % size
            ]
            for _ in range(-(-steps // (count // size)))
        ]
        return torch.cat(passes).view(-1, size)[:steps]

    def _learnt_assign(self) -> Function | None:
        learnt = [s.assign for s, done in zip(self.stages, self.done, strict=True) if done]
        return next((assign for assign in reversed(learnt) if assign), None)

    def _nearest_centre(self) -> Function:
        embedding = embed_members(self.model, self.inputs)
        return NearestCentre(find_groups(embedding, self.trainer.k, self.trainer.seed).centres)

    @torch.no_grad()
    def _look(self) -> None:
        parts = self.followed.split(self.inputs.chunk)
        embedding = torch.cat([self.model(self.inputs.raw(rows)) for rows in parts])
        space = as_array(embedding)
        if assign := self._learnt_assign():
            labels = assign(embedding).cpu().numpy()
        else:
            labels = kmeans(space, self.trainer.k, self.trainer.seed, restarts=1).labels
        self.recorder.add_moment(labels, space)

    def _save(self, index: int, optimiser: Optimizer | None) -> None:
        if path := self.trainer.checkpoint:
            moments = optimiser.state_dict()["state"] if optimiser else {}
            weights = self.model.state_dict()
            save_checkpoint(
                path, Checkpoint(index, self.done, weights, moments, self.recorder.record)
            )
        self.saved_at = time.monotonic()
