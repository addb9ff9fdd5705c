"""A scorer turns cases into risks. Our blend, an audited column and the base rate are all one."""

from collections.abc import Callable
from typing import Protocol, Self

import numpy as np
from scipy.special import logit, ndtri

from ..arrays import Array
from ..dataset.cases import Cases
from ..errors import InputError
from .stacker import LogOdds, Stacker, reweigh

# Where an audited score's ranks are noted: densest in the tails, where cut-offs lie.
RANK_SHARES = 0.5 * (1 + np.tanh(np.linspace(-4.5, 4.5, 1_000)))
# A score's signals are alternatives, not equal partners, so they are hardly drawn together.
SCORE_SHRINKAGE = 0.5
# An audited probability of 0 or 1 has no log-odds.
LEAST_PROBABILITY = 1e-6
# A printed cut-off takes the fewest of these digits that split the scores as the exact one does.
CUTOFF_DIGITS = range(3, 7)


class Scorer(Protocol):
    def read(self, cases: Cases) -> Array:
        """What `fit` and `predict` take, with one entry for each case."""

    def fit(self, inputs: Array, rare: Array) -> Self: ...

    def predict(self, inputs: Array) -> Array:
        """Each case's risk, or NaN where the scorer has nothing to say."""


class Blend(Stacker):
    """Base models' risks, stacked. It is fitted on their held-out predictions."""

    # Each counted member's risks for new rows, once they are refitted on all rows.
    predict_members: Callable[[Cases], list[Array]]

    def __init__(self, members: list[str], log_odds: LogOdds, common_weight: float) -> None:
        super().__init__(common_weight)
        self.members, self.log_odds = members, log_odds

    @property
    def shares(self) -> dict[str, float]:
        total = self.coef_.sum() or 1
        return {n: float(w / total) for n, w in zip(self.members, self.coef_, strict=True)}

    def read(self, cases: Cases) -> Array:
        inputs = np.zeros((len(cases), len(self.members)), np.float32)
        if self.coef_.any():
            risks = self.predict_members(cases)
            inputs[:, self.coef_ > 0] = self.log_odds.transform(risks)
        return inputs


class BaseRate:
    """The same risk for every case, so that only the amounts at stake set them apart."""

    def __init__(self, common_weight: float) -> None:
        self.common_weight = common_weight

    def read(self, cases: Cases) -> Array:
        return np.empty(len(cases))

    def fit(self, inputs: Array, rare: Array) -> Self:
        self.rate_ = reweigh(float(rare.mean()), self.common_weight)
        return self

    def predict(self, inputs: Array) -> Array:
        return np.full(len(inputs), self.rate_)


class ColumnScorer:
    """Reads an audited column, or today's flags. `sign` is -1 where low scores mean risk."""

    def __init__(self, column: str, sign: float) -> None:
        self.column, self.sign = column, sign

    def read(self, cases: Cases) -> Array:
        if self.column not in cases.scores:
            raise InputError(f"The advice is to go by {self.column!r}. Add it to the new rows.")
        return cases.scores[self.column]


class AsUsed(ColumnScorer):
    """A column as it is used today: yes from its cut-off on, and otherwise no."""

    def __init__(self, column: str, sign: float, cutoff: float) -> None:
        super().__init__(column, sign)
        self.cutoff = cutoff

    def fit(self, inputs: Array, rare: Array) -> Self:
        return self

    def predict(self, inputs: Array) -> Array:
        return (self.sign * inputs >= self.sign * self.cutoff).astype(float)


class CalibratedColumn(ColumnScorer):
    """An audited model's scores as true risks, in the model's own order."""

    def __init__(self, column: str, sign: float, probability: bool, common_weight: float) -> None:
        super().__init__(column, sign)
        self.probability, self.common_weight = probability, common_weight

    def fit(self, inputs: Array, rare: Array) -> Self:
        scored = ~np.isnan(inputs)
        ordered = np.sort(self.sign * inputs[scored]) if scored.any() else np.zeros(1)
        self.ordered_ = ordered
        self.knots_ = knots = np.unique(ordered[(RANK_SHARES * len(ordered)).astype(int)])
        ranks = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2
        self.ranks_ = ndtri(ranks / len(ordered))
        stacker = Stacker(self.common_weight, SCORE_SHRINKAGE)
        self.stacker_ = stacker.fit(self._signals(inputs[scored]), rare[scored])
        return self

    def predict(self, inputs: Array) -> Array:
        return np.where(np.isnan(inputs), np.nan, self.stacker_.predict(self._signals(inputs)))

    def _signals(self, scores: Array) -> Array:
        """Rising functions of the score, which bend at one and two standard deviations of rank."""
        rank = np.interp(self.sign * scores, self.knots_, self.ranks_)
        signals = [rank, np.maximum(rank - 1, 0), np.maximum(rank - 2, 0), np.minimum(rank, 1.5)]
        if self.probability:
            odds = logit(scores.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
            signals.append(self.sign * odds)
        return np.column_stack(signals)

    def scores_at(self, risks: Array) -> list[float | None]:
        """The score beyond which each risk is passed, or None if all scores or none pass it."""
        ordered = self.ordered_
        low, high = (np.full(len(risks), end) for end in (ordered[0], ordered[-1]))
        inside = (self.predict(self.sign * low) <= risks) & (risks < self.predict(self.sign * high))
        for _ in range(np.finfo(float).nmant):
            middle = (low + high) / 2
            above = self.predict(self.sign * middle) > risks
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        size = np.minimum(abs(low), ordered[-1] - ordered[0])
        magnitude = np.floor(np.log10(np.where(size > 0, size, 1)))
        printed = low
        for digits in reversed(CUTOFF_DIGITS):
            step = 10.0 ** (magnitude + 1 - digits)
            rounded = np.floor(low / step) * step
            same = ordered.searchsorted(rounded, "right") == ordered.searchsorted(low, "right")
            printed = np.where(same | (digits == CUTOFF_DIGITS[-1]), rounded, printed)
        return [
            float(f"{self.sign * score:.12g}") if within else None
            for score, within in zip(printed, inside, strict=True)
        ]
