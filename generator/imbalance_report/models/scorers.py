"""A scorer turns cases into risks. Our blend, an audited column and the base rate are all one."""

from dataclasses import dataclass
from typing import Literal, Protocol, Self

import numpy as np
from scipy.special import logit, ndtri

from ..arrays import Array
from ..dataset.cases import Cases
from ..errors import InputError
from .ensemble import Ensemble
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


@dataclass(init=False, eq=False)
class Blend(Stacker):
    """Base models' risks, stacked. It is fitted on their held-out predictions."""

    members: list[str]
    log_odds: LogOdds
    # For new rows: the members that carry weight, once they are refitted on all rows.
    ensemble: Ensemble | None = None
    kind: Literal["blend"] = "blend"

    def __init__(self, members: list[str], log_odds: LogOdds, common_weight: float) -> None:
        super().__init__(common_weight)
        self.members, self.log_odds = members, log_odds

    @property
    def shares(self) -> dict[str, float]:
        total = self.coef_.sum() or 1
        return {n: float(w / total) for n, w in zip(self.members, self.coef_, strict=True)}

    def read(self, cases: Cases) -> Array:
        inputs = np.zeros((len(cases), len(self.members)), np.float32)
        if self.ensemble:
            risks = self.ensemble.predict(cases)
            inputs[:, [*map(self.members.index, risks)]] = self.log_odds.transform(risks.values())
        return inputs


@dataclass(eq=False)
class BaseRate:
    """The same risk for every case, so that only the amounts at stake set them apart."""

    common_weight: float
    rate_: float = 0.0
    kind: Literal["base_rate"] = "base_rate"

    def read(self, cases: Cases) -> Array:
        return np.empty(len(cases))

    def fit(self, inputs: Array, rare: Array) -> Self:
        self.rate_ = reweigh(float(rare.mean()), self.common_weight)
        return self

    def predict(self, inputs: Array) -> Array:
        return np.full(len(inputs), self.rate_)


@dataclass(eq=False)
class ColumnScorer:
    """Reads an audited column, or today's flags. `sign` is -1 where low scores mean risk."""

    column: str
    sign: float

    def read(self, cases: Cases) -> Array:
        if self.column not in cases.scores:
            raise InputError(f"The advice is to go by {self.column!r}. Add it to the new rows.")
        return cases.scores[self.column]


@dataclass(eq=False)
class AsUsed(ColumnScorer):
    """A column as it is used today: yes from its cut-off on, and otherwise no."""

    cutoff: float
    kind: Literal["as_used"] = "as_used"

    def fit(self, inputs: Array, rare: Array) -> Self:
        return self

    def predict(self, inputs: Array) -> Array:
        return (self.sign * inputs >= self.sign * self.cutoff).astype(float)


@dataclass(init=False, eq=False)
class CalibratedColumn(ColumnScorer):
    """An audited model's scores as true risks, in the model's own order."""

    probability: bool
    common_weight: float
    knots_: Array
    ranks_: Array
    stacker_: Stacker
    kind: Literal["calibrated"] = "calibrated"

    def __init__(self, column: str, sign: float, probability: bool, common_weight: float) -> None:
        super().__init__(column, sign)
        self.probability, self.common_weight = probability, common_weight

    def fit(self, inputs: Array, rare: Array) -> Self:
        scored = ~np.isnan(inputs)
        ordered = np.sort(self.sign * inputs[scored]) if scored.any() else np.zeros(1)
        # For the report alone: as no field, it is not saved.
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
