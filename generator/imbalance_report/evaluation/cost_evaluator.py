"""The graded rows with their costs: what any flags would have caught, cost and saved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..policy.costs import Costs
from ..results import Baseline, Bill, Comparison, Counts, Interval, Performance, Span
from . import metrics
from .bootstrap import Bootstrap, spanning
from .savings import Totals

CONFIDENCE = 0.95
# A gap in savings this small is a tie, however sure it is.
TRIVIAL = 0.005
# For each bootstrap, the savings as a share and per case.
Draws = list[tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class CostEvaluator:
    rare: Array
    costs: Costs
    common_weight: float
    # The share of the cases that acting without a model can reach.
    reach: float
    # One for each way in which rows depend on each other.
    bootstraps: list[Bootstrap]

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
    def totals(self) -> Totals:
        return Totals(self.weights.sum(), self.losses.sum(), self.gains.sum())

    @cached_property
    def _class_means(self) -> Totals:
        sizes = np.bincount(self.rare, minlength=2)
        parts = self.weights, self.losses, self.gains
        return Totals(*(np.bincount(self.rare, part, 2) / sizes for part in parts))

    @cached_property
    def _drawn_totals(self) -> list[Totals]:
        parts = list(zip((self.weights, self.losses, self.gains), self._class_means, strict=True))
        return [Totals(*(each.total(*part).sum(0) for part in parts)) for each in self.bootstraps]

    @property
    def baseline(self) -> Baseline:
        """The cheaper way to do without a model."""
        if not self.totals.baseline_gain(self.reach):
            return "nobody"
        return "everybody" if self.reach == 1 else "random"

    def cost(self, gained: float) -> float:
        """For each case."""
        return float(max(self.totals.losses - gained, 0) / self.totals.cases)

    def savings_on(self, flags: Array, rows: Array) -> float | None:
        """On some rows, against the no-model rule that is cheaper on all of them."""
        gains = self.gains[rows]
        blind = 0 if self.baseline == "nobody" else gains.sum() * self.reach
        baseline = self.losses[rows].sum() - blind
        return float((gains[flags[rows]].sum() - blind) / baseline) if baseline > 0 else None

    def cost_on(self, flags: Array, rows: Array) -> float:
        cost = self.losses[rows].sum() - self.gains[rows][flags[rows]].sum()
        return float(max(cost, 0) / self.weights[rows].sum())

    def counts(self, flags: Array) -> Counts:
        return whole_counts(*metrics.confusion(flags, self.rare, self.common_weight))

    def draws(self, flags: Array, shadow_price: float = 0.0) -> Draws:
        """`shadow_price` is the worth of the last place in a list that the capacity fills."""
        means, drawn = self._class_means, []
        for bootstrap, totals in zip(self.bootstraps, self._drawn_totals, strict=True):
            gained = bootstrap.total(self.gains, means.gains, flags).sum(0)
            if shadow_price:
                flagged = bootstrap.total(self.weights, means.cases, flags).sum(0)
                share = self.weights[flags].sum() / self.totals.cases
                gained = totals.within_limit(gained, flagged, share, shadow_price)
            drawn.append(totals.saved(gained, self.reach))
        return drawn

    def _interval(self, value: float, draws: list[Array], most: float = np.inf) -> Interval:
        low, high = spanning(self.bootstraps, draws, CONFIDENCE)
        return Interval(value=value, low=min(low, value), high=max(min(high, most), value))

    def performance(self, flags: Array, draws: Draws) -> Performance:
        gained = self.gains[flags].sum()
        share, per_case = map(float, self.totals.saved(gained, self.reach))
        return Performance.model_validate(
            dict(self.counts(flags))
            | metrics.rates(*metrics.confusion(flags, self.rare, self.common_weight))
            | {
                "cost": self.cost(gained),
                "savings": self._interval(share, [each for each, _ in draws], most=1.0),
                "saved": self._interval(per_case, [each for _, each in draws]),
            }
        )

    def false_alarms(self, flags: Array, capacity: float | None) -> Interval:
        """Their likely number among as many new cases."""
        cases, means = self.totals.cases, self._class_means.cases
        draws = [
            bootstrap.total(self.weights, means, flags)[0] * cases / totals.cases
            for bootstrap, totals in zip(self.bootstraps, self._drawn_totals, strict=True)
        ]
        found = self._interval(self.counts(flags).false_alarms, draws, (capacity or 1) * cases)
        return found.model_copy(update={"low": max(found.low, 0)})

    def bill(self, flags: Array, share: float = 1.0) -> dict[str, float]:
        """The sums of a `Bill`, for acting on a share of the flagged cases."""
        each, caught = share / self.totals.cases, flags & self.rare
        stake = self.losses[caught].sum() * each
        return {
            "at_stake": self.cost(0),
            "caught_stake": stake,
            "averted": stake * self.costs.success_rate,
            "catch_cost": (caught * self.costs.catch).sum() * each,
            "false_alarm_cost": abs(self.gains[flags & ~self.rare].sum()) * each,
            "baseline_gain": self.totals.baseline_gain(self.reach) / self.totals.cases,
        }

    def compare(self, own: Draws, rival: Draws, level: float = CONFIDENCE) -> Comparison:
        """Whether one rule is clearly cheaper than another on the same rows."""
        gaps = [ours[0] - theirs[0] for ours, theirs in zip(own, rival, strict=True)]
        low, high = spanning(self.bootstraps, gaps, level)
        return "better" if low > TRIVIAL else "worse" if high < -TRIVIAL else "tie"

    def cheapest_between(self, bill: Bill) -> Span:
        """The multiples of the miss cost at which fixed flags cost no more than either baseline."""
        everybody = self.bill(np.ones(len(self.rare), bool), self.reach)
        blind = everybody["averted"], everybody["catch_cost"] + everybody["false_alarm_cost"]
        low, high = 0.0, np.inf
        for averted, acting in (0.0, 0.0), blind:
            # The lead over this rival is `factor * slope - extra`.
            slope = bill.averted - averted
            extra = bill.catch_cost + bill.false_alarm_cost - acting
            if slope and not np.isclose(bill.averted, averted, atol=0):
                edge = extra / slope
                low, high = (max(low, edge), high) if slope > 0 else (low, min(high, edge))
        return Span(low=low or None, high=None if high == np.inf else high)


def whole_counts(caught: float, missed: float, alarms: float, cleared: float) -> Counts:
    """Rounded so that each class keeps its size."""
    return Counts(
        caught=round(caught),
        missed=round(caught + missed) - round(caught),
        false_alarms=round(alarms),
        cleared=round(alarms + cleared) - round(alarms),
    )
