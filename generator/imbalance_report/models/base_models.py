"""The untreated models that the blend is made of, fitted on one set of rows."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ..arrays import Array
from ..dataset.features import Features
from ..validation.predictions import Failure
from .encoding import Encoder
from .engineering import Enricher, Views
from .estimators import BLENDED, Model, compared, risk

ROWS_AT_ONCE = 50_000


class Ensemble:
    def __init__(
        self,
        train: Features,
        rare: Array,
        units: Array,
        kept: float,
        seed: int,
        own_models: dict[str, Any],
        only: Collection[str] | None = None,
    ) -> None:
        self.kept, self.own_models = kept, own_models
        self.enrich = Enricher(Encoder(train, rare))
        views = self.enrich.learn(train, rare, units)
        self.fitted: dict[str, Any] = {}
        self.failures: dict[str, Failure] = {}
        models: dict[str, Model[Any]] = {**compared(own_models), **BLENDED}
        for name, model in models.items():
            if only is None or name in only:
                try:
                    estimator = model.make(views.plain, seed)
                    self.fitted[name] = estimator.fit(self._design(name, views), rare.astype(int))
                except Exception as error:
                    self.failures[name] = Failure.of(error)

    def _design(self, name: str, views: Views) -> Array:
        if name in BLENDED:
            return BLENDED[name].design(views)
        return compared(self.own_models)[name].design(views.plain)

    def outcomes(self, features: Features) -> dict[str, Array | Failure]:
        """Each model's risks, or why it has none."""
        return {**self.risks(features), **self.failures}

    def risks(self, features: Features) -> dict[str, Array]:
        parts: dict[str, list[Array]] = {name: [] for name in self.fitted}
        for start in range(0, len(features), ROWS_AT_ONCE):
            views = self.enrich(features[start : start + ROWS_AT_ONCE])
            for name, estimator in self.fitted.items():
                try:
                    parts[name].append(risk(estimator, self._design(name, views), self.kept))
                except Exception as error:
                    self.failures[name] = Failure.of(error)
        return {n: np.concatenate(each) for n, each in parts.items() if n not in self.failures}
