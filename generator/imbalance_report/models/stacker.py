"""Turn several signals into one calibrated probability."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from scipy.special import expit, logit

from ..arrays import Array

Rate = TypeVar("Rate", float, Array)
# Each slope is settled by this many rows, if they are spread evenly over that many times more.
ROWS_PER_CLASS_AND_SIGNAL, CHOSEN_FROM = 2_500, 4
# How firmly the weights are drawn together. Few cases then give a near-even blend.
SHRINKAGE = 15.0
# Keeps the weights unique where two signals are the same.
RIDGE = 1e-3
# No prediction is certainty.
LEAST_RISK = 1e-9
# A risk this many times below the base rate is as good as zero. Far fewer, and a miss that costs
# hundreds of false alarms would have nearly every case flagged.
FLOOR_BELOW_RATE = 500


def reweigh(rate: Rate, weight: float) -> Rate:
    """A rate or risk, as it is where common rows are `weight` times as many."""
    reweighed: Rate = rate / (rate + weight * (1 - rate))
    return reweighed


@dataclass(frozen=True)
class LogOdds:
    """Risks as log-odds, softened so that one confident zero cannot outvote the other models."""

    floor: float

    @classmethod
    def around(cls, rare: Array) -> Self:
        return cls(float(min(rare.mean(), 1 - rare.mean())) / FLOOR_BELOW_RATE)

    def transform(self, risks: Iterable[Array]) -> Array:
        """The models go along a new last axis."""
        odds = [
            logit((each + self.floor) / (1 + 2 * self.floor)) for each in map(np.float64, risks)
        ]
        return np.stack(odds, axis=-1, dtype=np.float32)

    def inverse_transform(self, odds: float) -> float:
        return float(np.clip(expit(odds) * (1 + 2 * self.floor) - self.floor, 0, 1))


@dataclass(init=False, eq=False)
class Stacker:
    """Logistic regression whose slopes are zero or more: a signal worse than chance is ignored.

    Were it reversed instead, pure noise would often look useful. Signals are `[row, signal]`.
    """

    common_weight: float
    shrinkage: float
    coef_: Array
    intercept_: float

    def __init__(self, common_weight: float = 1.0, shrinkage: float = SHRINKAGE) -> None:
        self.common_weight, self.shrinkage = common_weight, shrinkage

    def fit(self, signals: Array, rare: Array) -> Self:
        classes = [np.flatnonzero(~rare), np.flatnonzero(rare)]
        common, cases = map(len, classes)
        self.coef_ = np.zeros(signals.shape[1])
        if not (common and cases):
            intercept = np.log((cases + 0.5) / (common + 0.5))
        elif not signals.shape[1]:
            intercept = np.log(cases / common)
        else:
            samples = [_spread_evenly(each, signals) for each in classes]
            sizes = [len(each) for each in samples]
            counts = np.repeat([common / sizes[0], cases / sizes[1]], sizes)
            # Platt's softened outcomes keep the slopes finite when the classes are well apart.
            outcomes = np.repeat([1 / (common + 2), (cases + 1) / (cases + 2)], sizes)
            values = signals[np.concatenate(samples)].astype(float)
            intercept, self.coef_ = self._solve(values, outcomes, counts)
        self.intercept_ = float(intercept - np.log(self.common_weight))
        return self

    def predict(self, signals: Array) -> Array:
        risks: Array = expit(signals @ self.coef_ + self.intercept_)
        return risks.clip(LEAST_RISK, 1 - LEAST_RISK)

    def _solve(self, values: Array, outcomes: Array, counts: Array) -> tuple[float, Array]:
        from scipy.optimize import minimize  # Slow to load, and scoring does without it.

        width, rate = values.shape[1], np.average(outcomes, weights=counts)
        penalty = self.shrinkage * (np.eye(width) - 1 / width) + RIDGE * np.eye(width)
        # Centred where the classes meet, and with the loss per rare case, few steps are needed.
        centre, size = values.mean(0), counts.sum() * rate * (1 - rate)
        design = np.vstack([np.ones(len(values)), (values - centre).T])

        def loss(at: Array) -> tuple[float, Array]:
            odds, pull = at @ design, penalty @ at[1:]
            small = np.exp(-abs(odds))
            softplus = np.maximum(odds, 0) + np.log1p(small)
            risks = np.where(odds > 0, 1, small) / (1 + small)
            total = counts @ (softplus - outcomes * odds) + at[1:] @ pull / 2
            return total / size, (design @ (counts * (risks - outcomes)) + [0, *pull]) / size

        best = minimize(
            loss,
            [logit(rate), *[0.5 / width] * width],
            jac=True,
            method="L-BFGS-B",
            bounds=[(None, None), *[(0, None)] * width],
            options={"gtol": 1e-4, "ftol": 1e-10},
        ).x
        return best[0] - centre @ best[1:], best[1:]


def _spread_evenly(rows: Array, signals: Array) -> Array:
    """A bounded sample, taken in order of risk, so that the tail has its due share."""
    most = ROWS_PER_CLASS_AND_SIGNAL * signals.shape[1]
    rows = rows[:: len(rows) // (CHOSEN_FROM * most) + 1]
    if (step := len(rows) // most + 1) == 1:
        return rows
    return rows[np.argsort(signals[rows].sum(1))[step // 2 :: step]]
