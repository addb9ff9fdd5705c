"""The graded rows with their costs: what any rule would have caught, cost and saved."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..policy.costs import Costs, depth
from ..results import Baseline, Counts, Interval, Outcome, Standing
from . import metrics
from .bootstrap import Bootstrap

# A gap in savings this small is a tie, however sure it is.
TRIVIAL = 0.005
Draws = list[tuple[Array, Array]]


@dataclass(frozen=True)
class Ledger:
    rare: Array
    costs: Costs
    common_weight: float
    capacity: float | None
    # Under time order each period has its own capacity. Otherwise all rows are one period.
    periods: list[Array | slice]
    # One for each way in which rows depend on each other. An interval spans them all.
    bootstraps: list[Bootstrap]

    def under(self, costs: Costs | None = None, capacity: float | None = None) -> "Ledger":
        return replace(self, costs=costs or self.costs, capacity=capacity or self.capacity)

    @cached_property
    def weights(self) -> Array:
        return np.where(self.rare, 1.0, self.common_weight)

    @cached_property
    def losses(self) -> Array:
        """What each row costs when it is not flagged."""
        return np.where(self.rare, self.costs.miss, 0.0)

    @cached_property
    def gains(self) -> Array:
        """How much less each row costs when it is flagged."""
        return np.where(self.rare, self.costs.benefit, -self.common_weight * self.costs.false_alarm)

    @cached_property
    def _totals(self) -> tuple[float, float, float]:
        return float(self.weights.sum()), float(self.losses.sum()), float(self.gains.sum())

    @cached_property
    def _drawn_totals(self) -> list[list[Array]]:
        parts = self.weights, self.losses, self.gains
        return [[bootstrap.total(part) for part in parts] for bootstrap in self.bootstraps]

    @cached_property
    def _mean_gains(self) -> Array:
        return np.array([self.gains[~self.rare].mean(), self.gains[self.rare].mean()])

    def no_model_costs(self) -> tuple[Baseline, float, float, float]:
        """The cheaper no-model rule, then the cost per case of it, of nobody and of everybody."""
        cases, losses, gains = self._totals
        name: Baseline = "everybody" if (self.capacity or 1) == 1 else "random"
        best = losses - self._blind_gain(np.array(gains))
        name = name if gains > 1e-9 * losses else "nobody"
        return name, max(float(best), 0) / cases, losses / cases, max(losses - gains, 0) / cases

    def _blind_gain(self, gains: Array) -> Array:
        """Without a model one can flag everybody, or under a limit as many as it allows."""
        return np.maximum(gains, 0) * (self.capacity or 1)

    def _saved(
        self, gained: Array, cases: Array, losses: Array, gains: Array
    ) -> tuple[Array, Array]:
        """Against the cheaper no-model rule: as a share of its cost, and per case."""
        blind = self._blind_gain(gains)
        baseline, saved = losses - blind, gained - blind
        saved = np.where(abs(saved) > 1e-9 * losses, saved, 0.0)
        payable = baseline > 1e-9 * losses
        return np.where(payable, saved / np.where(payable, baseline, 1), 0.0), saved / cases

    def savings(self, flags: Array) -> float:
        return float(self._saved(self.gains[flags].sum(), *map(np.array, self._totals))[0])

    def savings_on(self, flags: Array, rows: Array) -> float | None:
        """On some rows, against the no-model rule that is cheaper on all of them."""
        gains = self.gains[rows]
        blind = 0 if self.no_model_costs()[0] == "nobody" else gains.sum() * (self.capacity or 1)
        baseline = self.losses[rows].sum() - blind
        return float((gains[flags[rows]].sum() - blind) / baseline) if baseline > 0 else None

    def cost_on(self, flags: Array, rows: Array) -> float:
        cost = self.losses[rows].sum() - self.gains[rows][flags[rows]].sum()
        return float(max(cost, 0) / self.weights[rows].sum())

    def depth(self, risks: Array) -> Array:
        """Each row's place in the queue for review, as a share of the cases."""
        priority = self.costs.gain(risks) if self.costs.per_row else risks
        reached = np.empty(len(risks))
        for rows in self.periods if self.capacity else [slice(None)]:
            reached[rows] = depth(priority[rows], self.weights[rows])
        return reached

    def flags(self, risks: Array, reached: Array | None = None) -> Array:
        """The cheapest rule: flag where that is expected to pay, best first, up to the limit."""
        pays: Array = self.costs.gain(risks) > 0
        if self.capacity:
            pays &= (self.depth(risks) if reached is None else reached) <= self.capacity
        return pays

    def counts(self, flags: Array) -> Counts:
        caught, missed, alarms, cleared = metrics.confusion(flags, self.rare, self.common_weight)
        return Counts(
            caught=round(caught),
            missed=round(missed),
            false_alarms=round(alarms),
            cleared=round(alarms + cleared) - round(alarms),
        )

    def draws(self, flags: Array) -> Draws:
        """For each bootstrap, the savings as a share and per case."""
        return [
            self._saved(bootstrap.total(self.gains, flags, self._mean_gains), *totals)
            for bootstrap, totals in zip(self.bootstraps, self._drawn_totals, strict=True)
        ]

    def _bounds(self, draws: list[Array], level: float) -> tuple[float, float]:
        bounds = [b.bounds(d, level) for b, d in zip(self.bootstraps, draws, strict=True)]
        return min(low for low, _ in bounds), max(high for _, high in bounds)

    def outcome(self, flags: Array) -> Outcome:
        cases, losses, _ = self._totals
        gained = self.gains[flags].sum()
        values = self._saved(gained, *map(np.array, self._totals))
        intervals = []
        for value, draws in zip(values, zip(*self.draws(flags), strict=True), strict=True):
            low, high = self._bounds(list(draws), 0.95)
            intervals.append(Interval(value=value, low=min(low, value), high=max(high, value)))
        savings, saved = intervals
        return Outcome.model_validate(
            dict(self.counts(flags))
            | metrics.rates(*metrics.confusion(flags, self.rare, self.common_weight))
            | {
                "cost": max(losses - gained, 0) / cases,
                "savings": savings.model_copy(update={"high": min(savings.high, 1.0)}),
                "saved": saved,
            }
        )

    def standing(self, own: Draws, rival: Draws, level: float = 0.95) -> Standing:
        """Whether one rule is clearly cheaper than another on the same rows."""
        pairs = zip(own, rival, strict=True)
        low, high = self._bounds([ours[0] - theirs[0] for ours, theirs in pairs], level)
        return "better" if low > TRIVIAL else "worse" if high < -TRIVIAL else "tie"
