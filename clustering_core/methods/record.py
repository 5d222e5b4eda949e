"""The record of a training, from which its curves and maps are drawn afterwards.

| key | shape | holds |
| --- | --- | --- |
| `epochs` | (E,) | from 1, counted across the stages |
| `loss_total`, `loss_<term>` | (E,) | weighted means over the epoch; NaN while a term is off |
| `sample_rows` | (S,) | the positions of the items that are followed |
| `label_epochs`, `label_history` | (H,), (H, S) | their groups at up to 41 moments |
| `snapshot_epochs`, `snapshot_spaces` | (M,), (M, S, width) | their embeddings at up to 5 |
"""

from collections.abc import Mapping

import numpy as np

from clustering_core.arrays import Floats, Ints
from clustering_core.methods.task import Record

MOST_FOLLOWED = 1000
MOST_MOMENTS = 40
SNAPSHOTS = 5


class Recorder:
    """Grows `record` epoch by epoch. It is all arrays at all times, so a checkpoint can hold it."""

    def __init__(self, items: Ints, planned_epochs: int) -> None:
        self.record: Record = {"sample_rows": items}
        self.every = max(1, -(-planned_epochs // MOST_MOMENTS))

    @property
    def epoch(self) -> int:
        """How many epochs have been recorded."""
        return len(self.record.get("epochs", ()))

    @property
    def wants_moment(self) -> bool:
        """Whether the sample should be looked at now."""
        return self.epoch % self.every == 0

    def add_losses(self, terms: Mapping[str, float]) -> None:
        """The end of an epoch."""
        values = {f"loss_{name}": value for name, value in terms.items()}
        for key in [
            *values,
            *(k for k in self.record if k.startswith("loss_") and k not in values),
        ]:
            earlier = self.record.get(key, np.full(self.epoch, np.nan))
            self.record[key] = np.append(earlier, values.get(key, np.nan))
        self.record["epochs"] = np.arange(1, self.epoch + 2)

    def add_moment(self, labels: Ints, space: Floats) -> None:
        """The sample as it is now, in place of an earlier look at the same epoch."""
        self._append("label_epochs", "label_history", labels.astype(np.int32))
        self._append("snapshot_epochs", "snapshot_spaces", space.astype(np.float32))
        epochs = self.record["snapshot_epochs"]
        if len(epochs) > SNAPSHOTS:
            # The length of the training is not known yet, so drop whichever is missed least.
            crowded = 1 + np.argmin(epochs[2:] - epochs[:-2])
            for key in ("snapshot_epochs", "snapshot_spaces"):
                self.record[key] = np.delete(self.record[key], crowded, axis=0)

    def _append(self, epochs_key: str, key: str, values: np.ndarray) -> None:
        epochs = self.record.get(epochs_key, np.zeros(0, np.int64))
        earlier = epochs < self.epoch
        stacked = self.record.get(key, values[None][:0])
        self.record[epochs_key] = np.append(epochs[earlier], self.epoch)
        self.record[key] = np.concatenate([stacked[earlier], values[None]])
