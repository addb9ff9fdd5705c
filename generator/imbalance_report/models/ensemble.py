"""The blend's fitted members as plain arrays, which predict and explain without scikit-learn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.special import expit

from ..arrays import Array
from ..dataset.cases import Cases
from ..dataset.features import Features
from .encoding import Matrix
from .engineering import Design, FeatureEngineer, Views
from .stacker import reweigh
from .text import TextModel
from .trees import Trees


@dataclass(frozen=True, eq=False)
class Linear:
    design: Design
    weights: Array
    intercept: float
    # The mean training row, from which contributions are counted.
    centre: Array
    kind: Literal["linear"] = "linear"

    def predict(self, rows: Array) -> Array:
        risks: Array = expit(rows @ self.weights + self.intercept)
        return risks

    def contributions(self, rows: Array) -> Array:
        """`[row, column]`, in log-odds."""
        parts: Array = (rows - self.centre) * self.weights
        return parts


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The members that carry weight, fitted on all rows."""

    texts: list[TextModel]
    engineer: FeatureEngineer
    members: dict[str, Linear | Trees]
    # The share of the common rows that they learned from.
    kept: float
    # A user's estimators are no plain data, and are never saved.
    own: Annotated[dict[str, Callable[[Matrix], Array]], Field(exclude=True)] = field(
        default_factory=dict
    )

    def predict(self, cases: Cases) -> dict[str, Array]:
        parts: dict[str, list[Array]] = {name: [] for name in (*self.members, *self.own)}
        for views in self._views(cases):
            for name, member in self.members.items():
                parts[name].append(member.predict(views.select(member.design)))
            for name, predict in self.own.items():
                parts[name].append(predict(views.plain))
        return {n: reweigh(np.concatenate(each), 1 / self.kept) for n, each in parts.items()}

    def contributions(self, cases: Cases, weights: dict[str, float]) -> Array:
        """`[case, feature]`: what each adds to the blend's log-odds. Codes follow numbers."""
        features, parts = cases.features, []
        for views in self._views(cases):
            total = np.zeros(
                (features.numbers.shape[1] + features.codes.shape[1], len(views.plain))
            )
            for name, member in self.members.items():
                added = member.contributions(views.select(member.design)).T * (weights[name] / 2)
                for column, sources in zip(
                    added, self.engineer.sources(member.design), strict=True
                ):
                    for source in sources:
                        total[source] += column
            parts.append(total.T)
        return np.vstack(parts)

    def _views(self, cases: Cases) -> Iterator[Views]:
        features: Features = cases.features
        if self.texts:
            scores = [
                model.predict(each) for model, each in zip(self.texts, cases.texts, strict=True)
            ]
            features = features.with_text_scores(np.hstack(scores))
        return map(self.engineer.transform, features.chunks())
