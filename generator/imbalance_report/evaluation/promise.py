"""What the report promised of the rule in service, in a form that any later file can be held to."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from ..arrays import Array
from ..policy.costs import Costs
from ..policy.policies import Blanket
from ..results import Baseline, Interval

if TYPE_CHECKING:
    from .advice import Contest

# The standard errors from an estimate to the end of its 95% range.
ERRORS_TO_AN_END = 1.96


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums by class, the common one first. `blind` is what the baseline gains."""

    cases: Array
    flagged: Array
    losses: Array
    gained: Array
    blind: Array

    @classmethod
    def by_row(cls, classes: Array, flags: Array, blind: Array, costs: Costs, fee: float) -> Self:
        """`classes[class, row]` is the cases of that class the row is, or is likely to be."""
        cases, ones = classes, np.ones(len(flags))
        value = np.array([-costs.false_alarm * ones, costs.benefit * ones])
        losses = cases * np.array([0 * ones, costs.miss * ones])
        return cls(
            cases, cases * flags, losses, cases * (flags * value - fee), cases * blind * value
        )

    def summed(self) -> Self:
        return type(self)(*(part.sum(1) for part in vars(self).values()))

    def at(self, cases: Array) -> Self:
        """With so many cases in each class, and each like the ones before."""
        scale = cases / np.where(self.cases > 0, self.cases, 1)
        return type(self)(*(part * scale for part in vars(self).values()))

    def sized(self, cases: float) -> Self:
        return self.at(self.cases * cases / self.cases.sum())

    def ratio(self, measure: str) -> tuple[Array, Array]:
        """What is above the line in a measure, and what is below it."""
        saved = (self.gained - self.blind).sum(0)
        return {
            "saved": (saved, self.cases.sum(0)),
            "savings": (saved, (self.losses - self.blind).sum(0)),
            "recall": (self.flagged[1], self.cases[1]),
            "precision": (self.flagged[1], self.flagged.sum(0)),
        }[measure]

    def value(self, measure: str) -> float:
        above, below = self.ratio(measure)
        return float(above / below) if below > 0 else 0.0


@dataclass(frozen=True, eq=False)
class Claim:
    """Against one baseline: the tested cases, and the standard errors of the two savings."""

    baseline: Baseline
    tally: Tally
    errors: dict[str, float]


@dataclass(frozen=True, eq=False)
class Promise:
    # Whether it was made of the simple rule.
    simple: bool
    fee: float
    # The share of the cases that acting without a model reaches.
    reach: float
    # Against the report's baseline, and last against doing nothing, which any file can show.
    claims: list[Claim]
    goals: dict[str, float]

    @classmethod
    def of(cls, contest: "Contest") -> Self | None:
        """None where the advice is to wait, or to treat all cases alike."""
        choice, evaluator, pricing = contest.choice, contest.evaluator, contest.evaluator.pricing
        if choice.action == "collect_more" or isinstance(contest.policy, Blanket):
            return None
        simple = contest.simple if choice.action == "use_simple_rule" else None
        graded, claims = simple or contest.in_service[1], []
        classes = np.array([~pricing.rare, pricing.rare]) * pricing.weights
        against = [replace(pricing, reach=0, current=None)]
        if pricing.baseline != "nobody" and graded is not contest.today and not evaluator.goal_only:
            against.insert(0, pricing)
        for each in against:
            blind = (
                each.current
                if each.current is not None and each.follows_today
                else np.array(each.reach)
            )
            tally = Tally.by_row(classes, graded.flags, blind, each.costs, graded.fee).summed()
            draws = each.draws(graded.flags, graded.policy.shadow_price, graded.fee)
            result = each.performance(graded.flags, draws, graded.fee)
            errors = {"saved": _error(result.saved), "savings": _error(result.savings)}
            claims.append(Claim(each.baseline, tally, errors))
        goals = {}
        if (goal := evaluator.goal) and (attained := graded.attained):
            wanted = (
                ("recall", goal.min_recall, attained.recall),
                ("precision", goal.min_precision, attained.precision),
            )
            goals = {
                name: min(share, within_reach) for name, share, within_reach in wanted if share
            }
        return cls(simple is not None, graded.fee, pricing.reach, claims, goals)


def _error(interval: Interval) -> float:
    """On the side on which a promise disappoints."""
    return (interval.value - interval.low) / ERRORS_TO_AN_END
