"""The untreated models that the blend is made of, fitted on one set of rows."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np

from ..arrays import Array
from ..dataset.features import Features
from .encoding import Encoder
from .engineering import FeatureEngineer, Views
from .estimators import BLENDED, Model, compared
from .failures import Failure, NotRunError
from .stacker import reweigh


class BaseModels:
    """A user's model that fails is noted in `failures`, and the others go on."""

    def __init__(
        self,
        seed: int,
        own_models: dict[str, Any],
        only: Collection[str] | None = None,
        blended: dict[str, Model[Views]] = BLENDED,
    ) -> None:
        self.seed, self.own_models, self.only, self.blended = seed, own_models, only, blended
        self.estimators: dict[str, Any] = {}
        self.failures: dict[str, Failure] = {}

    def fit(self, train: Features, rare: Array, groups: Array, kept: float) -> Self:
        """`kept` is the share of the common rows that `train` holds."""
        self.kept = kept
        self.engineer = FeatureEngineer(Encoder().fit(train, rare))
        views = self.engineer.fit_transform(train, rare, groups)
        for name, model, rows in self._models(views):
            try:
                self.estimators[name] = model.fit(rows, rare, self.seed)
            except NotRunError as error:
                self.failures[name] = error.failure
        return self

    def predict(self, features: Features) -> dict[str, Array]:
        """Each model's risks, corrected for the sampling of the common rows."""
        parts: dict[str, list[Array]] = {name: [] for name in self.estimators}
        for chunk in features.chunks():
            for name, model, rows in self._models(self.engineer.transform(chunk)):
                try:
                    risks = model.predict(self.estimators[name], rows)
                    parts[name].append(reweigh(risks, 1 / self.kept).astype(np.float32))
                except NotRunError as error:
                    self.failures[name] = error.failure
        return {n: np.concatenate(each) for n, each in parts.items() if n not in self.failures}

    def _models(self, views: Views) -> list[tuple[str, Model[Any], Any]]:
        """Those still in the running, each with the form of the rows that it reads."""
        models: dict[str, Model[Any]] = {**compared(self.own_models), **self.blended}
        return [
            (name, model, views if name in BLENDED else views.plain)
            for name, model in models.items()
            if name not in self.failures and (self.only is None or name in self.only)
        ]
