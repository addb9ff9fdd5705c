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
# Where several comparisons are made at once, each must be surer.
SURE = 0.99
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
    # Today's flags within the capacity, and whether that left some out.
    current: Array | None = None
    current_limited: bool = False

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
        current = 0.0 if self.current is None else self.gains[self.current].sum()
        return Totals(self.weights.sum(), self.losses.sum(), self.gains.sum(), current)

    @cached_property
    def _class_means(self) -> Totals:
        sizes = np.bincount(self.rare, minlength=2)
        parts = self.weights, self.losses, self.gains
        return Totals(*(np.bincount(self.rare, part, 2) / sizes for part in parts))

    @cached_property
    def _drawn_totals(self) -> list[Totals]:
        means = self._class_means
        parts: list[tuple[Array, ...]] = [
            (self.weights, means.cases),
            (self.losses, means.losses),
            (self.gains, means.gains),
        ]
        parts += [] if self.current is None else [(self.gains, means.gains, self.current)]
        return [Totals(*(each.total(*part).sum(0) for part in parts)) for each in self.bootstraps]

    @property
    def baseline(self) -> Baseline:
        """The cheapest way to do without a model."""
        if not self.totals.baseline_gain(self.reach):
            return "nobody"
        if self.totals.current >= self.totals.gains * self.reach:
            return "current_limited" if self.current_limited else "current"
        return "everybody" if self.reach == 1 else "random"

    def cost(self, gained: float) -> float:
        """For each case."""
        return float(max(self.totals.losses - gained, 0) / self.totals.cases)

    @property
    def follows_today(self) -> bool:
        return self.baseline in ("current", "current_limited")

    def savings_on(self, flags: Array, rows: Array, fee: float) -> float | None:
        """On some rows, against the no-model rule that is cheapest on all of them."""
        gains = self.gains[rows]
        blind = 0 if self.baseline == "nobody" else gains.sum() * self.reach
        if self.current is not None and self.follows_today:
            blind = gains[self.current[rows]].sum()
        baseline = self.losses[rows].sum() - blind
        gained = gains[flags[rows]].sum() - fee * self.weights[rows].sum()
        return float((gained - blind) / baseline) if baseline > 0 else None

    def cost_on(self, flags: Array, rows: Array) -> float:
        cost = self.losses[rows].sum() - self.gains[rows][flags[rows]].sum()
        return float(max(cost, 0) / self.weights[rows].sum())

    def counts(self, flags: Array) -> Counts:
        return whole_counts(*metrics.confusion(flags, self.rare, self.common_weight))

    def draws(self, flags: Array, shadow_price: float = 0.0, fee: float = 0.0) -> Draws:
        """`shadow_price` is the worth of the last place in a list that the capacity fills."""
        means, drawn = self._class_means, []
        for bootstrap, totals in zip(self.bootstraps, self._drawn_totals, strict=True):
            gained = bootstrap.total(self.gains, means.gains, flags).sum(0) - fee * totals.cases
            if shadow_price:
                flagged = bootstrap.total(self.weights, means.cases, flags).sum(0)
                share = self.weights[flags].sum() / self.totals.cases
                gained = totals.within_limit(gained, flagged, share, shadow_price)
            drawn.append(totals.saved(gained, self.reach))
        return drawn

    def interval(self, value: float, draws: list[Array], most: float = np.inf) -> Interval:
        low, high = spanning(self.bootstraps, draws, CONFIDENCE)
        return Interval(value=value, low=min(low, value), high=max(min(high, most), value))

    def performance(self, flags: Array, draws: Draws, fee: float = 0.0) -> Performance:
        gained = self.gains[flags].sum() - fee * self.totals.cases
        share, per_case = map(float, self.totals.saved(gained, self.reach))
        return Performance.model_validate(
            dict(self.counts(flags))
            | metrics.rates(*metrics.confusion(flags, self.rare, self.common_weight))
            | {
                "cost": self.cost(gained),
                "savings": self.interval(share, [each for each, _ in draws], most=1.0),
                "saved": self.interval(per_case, [each for _, each in draws]),
            }
        )

    def drawn_shares(self, flags: Array | None) -> list[Array]:
        """For each bootstrap, `[class, draw]`: the flagged rows, or all, for each case."""
        return [
            bootstrap.total(self.weights, self._class_means.cases, flags) / totals.cases
            for bootstrap, totals in zip(self.bootstraps, self._drawn_totals, strict=True)
        ]

    def change(self, flags: Array, before: Array, classes: list[int]) -> Interval:
        """How many more rows of these classes are flagged, for each case, with a paired range."""
        counted = np.isin(self.rare, classes) * self.weights
        value = (counted[flags].sum() - counted[before].sum()) / self.totals.cases
        pairs = zip(self.drawn_shares(flags), self.drawn_shares(before), strict=True)
        return self.interval(value, [(now - then)[classes].sum(0) for now, then in pairs])

    def false_alarms(self, flags: Array, capacity: float | None) -> Interval:
        """Their likely number among as many new cases."""
        cases = self.totals.cases
        draws = [alarms * cases for alarms, _ in self.drawn_shares(flags)]
        found = self.interval(self.counts(flags).false_alarms, draws, (capacity or 1) * cases)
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
        """The multiples of the miss cost at which fixed flags cost no more than any baseline."""
        rivals = [(0.0, 0.0)]
        for flags, share in (np.ones(len(self.rare), bool), self.reach), (self.current, 1):
            if flags is not None:
                sums = self.bill(flags, share)
                rivals.append((sums["averted"], sums["catch_cost"] + sums["false_alarm_cost"]))
        low, high = 0.0, np.inf
        for averted, acting in rivals:
            # The lead over this rival is `factor * slope - extra`.
            slope = bill.averted - averted
            extra = bill.catch_cost + bill.false_alarm_cost + bill.fee - acting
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
