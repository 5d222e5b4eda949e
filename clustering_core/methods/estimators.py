"""The named methods at quick depth, as scikit-learn estimators on any (items, features) array."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from clustering_core.analysis.kmeans import nearest_centres
from clustering_core.arrays import Floats, Ints, group_means
from clustering_core.encoding.device import best_device
from clustering_core.errors import InputError
from clustering_core.methods import settings as defaults
from clustering_core.methods.cmclusts import learn_interest
from clustering_core.methods.costs import QUICK_EPOCH_STEPS
from clustering_core.methods.dcfsce import learn_dcfsce
from clustering_core.methods.fitting import Learn, learn_groups
from clustering_core.methods.icbpc import learn_icbpc
from clustering_core.methods.inputs.features import Encoded, FeatureInputs
from clustering_core.methods.mikan import learn_mikan
from clustering_core.methods.stages import Labeller, label_batch
from clustering_core.methods.tcss import learn_tcss
from clustering_core.methods.training import Trainer
from clustering_core.progress import SILENT, Progress


class _Estimator(ClusterMixin, BaseEstimator):
    """`settings` is the method's dataclass from `methods.settings`, or None for its defaults.

    After `fit`: `labels_` (items,), `embedding_` (items, width), `record_` as `methods.record`
    describes it, and `notes_`. The order of the rows does not affect the groups.
    """

    _settings: ClassVar[type[defaults.Settings]]
    _learn: ClassVar[Callable[..., Labeller]]

    def __init__(self, n_clusters: int = 8, settings: Any = None, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, *, progress: Progress = SILENT) -> Self:
        """Cluster the rows of `X`; `y` is ignored."""
        settings = self._checked_settings()
        inputs = self._inputs(X, settings.components)
        return self._fit(partial(type(self)._learn, settings), inputs, progress)

    def set_params(self, **params: Any) -> Self:
        """Also takes single settings, as in `settings__bank=False`."""
        own = {key: params.pop(key) for key in list(params) if key.startswith("settings__")}
        super().set_params(**params)
        if own:
            changes = {key.removeprefix("settings__"): value for key, value in own.items()}
            self.settings = replace(self._checked_settings(), **changes)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """(items,) groups, by the trained network."""
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float32, reset=False)
        parts = np.array_split(x, -(-len(x) // FeatureInputs.chunk))
        return np.concatenate([self._predict_batch(part) for part in parts])

    def _predict_batch(self, x: Floats) -> Ints:
        batch = torch.as_tensor(self._projection(x), device=self._device)
        groups, space = label_batch(self._labeller, batch)
        # A group that received no item in training is not offered; the nearest other one is.
        known = np.isin(groups, self._groups)
        nearest = nearest_centres(space, self._means)[0]
        return np.where(known, np.searchsorted(self._groups, groups), nearest)

    def _checked_settings(self) -> Any:
        if not isinstance(self.settings, self._settings | None):
            raise InputError(f"settings must be {self._settings.__name__} or None.")
        return self.settings or self._settings()

    def _inputs(self, X: ArrayLike, width: int | None) -> FeatureInputs:
        x = validate_data(self, X, dtype=np.float32)
        if not isinstance(self.n_clusters, int | np.integer) or not 1 <= self.n_clusters <= len(x):
            raise InputError(f"n_clusters must be a whole number from 1 to n_samples={len(x)}.")
        return FeatureInputs(x, width, self.n_clusters, best_device())

    def _fit(self, learn: Learn, inputs: FeatureInputs, progress: Progress) -> Self:
        trainer = Trainer(
            title=type(self).__name__,
            k=int(self.n_clusters),
            seed=int(check_random_state(self.random_state).randint(2**30)),
            progress=progress,
            epoch_steps=QUICK_EPOCH_STEPS,
        )
        learnt = learn_groups(learn, inputs, trainer)
        self._projection, self._device = inputs.projection, inputs.device
        self._labeller, self._groups = learnt.labeller, learnt.groups
        self._means = group_means(learnt.space, learnt.labels, len(learnt.groups))
        self.labels_, self.embedding_ = learnt.labels, learnt.space
        self.record_, self.notes_ = trainer.record, tuple(trainer.notes)
        return self


class TCSS(_Estimator):
    """Triple-stream contrastive clustering; the views of a row are its neighbours."""

    _settings, _learn = defaults.TCSSSettings, learn_tcss


class MIKAN(_Estimator):
    """A Kolmogorov-Arnold head on pseudo-labels; the views of a row are its neighbours."""

    _settings, _learn = defaults.MIKANSettings, learn_mikan


class ICBPC(_Estimator):
    """Groups of equal size on fixed centres; the views of a row are its neighbours."""

    _settings, _learn = defaults.ICBPCSettings, learn_icbpc


class DCFSCE(_Estimator):
    """A selective ensemble of deep embedded clusterings."""

    _settings, _learn = defaults.DCFSCESettings, learn_dcfsce


class CMClusts(_Estimator):
    """The clustering of one interest; fit one estimator for each."""

    _settings = defaults.CMClustsSettings

    def fit(
        self,
        X: ArrayLike,
        y: None = None,
        *,
        progress: Progress = SILENT,
        keep: ArrayLike | None = None,
        change: ArrayLike | None = None,
        columns: ArrayLike | None = None,
    ) -> Self:
        """Cluster by an interest, given in one of two ways; `y` is ignored.

        `columns` are the positions of the features that are the interest. Otherwise `keep` and
        `change` are the features of views that keep and that break it, of the first rows of `X`.
        """
        settings = self._checked_settings()
        inputs = self._inputs(X, settings.components if columns is None else None)
        given = {name: v for name, v in {"keep": keep, "change": change}.items() if v is not None}
        for name, values in given.items():
            views = validate_data(self, values, dtype=np.float32, reset=False)[: inputs.total]
            inputs.lend(name, Encoded(np.arange(len(views)), views))
        if columns is not None:
            inputs.single_out(np.arange(inputs.width)[np.asarray(columns)])
        has = frozenset(given if columns is None else ("keep", "change"))
        return self._fit(partial(learn_interest, settings, has=has), inputs, progress)
