"""What a rebuild would find under other costs, capacities, goals and success rates."""

from dataclasses import replace
from functools import cache

from ..results import Advice, OtherGoal, Span, WhatIf
from .advice import Contest
from .contenders import Contenders, ranked
from .evaluator import Evaluator

SHOWN_FACTORS = (0.1, 0.25, 0.5, 1, 2, 4, 10)
CAPACITY_FACTORS = (0.5, 1, 1.5, 2, 4)
SUCCESS_RATES = (0.1, 0.25, 0.5, 0.75, 1)
GOALS = (0.5, 0.7, 0.8, 0.9, 0.95)
# The multiples of the miss cost at which the advice is tried, outwards from the one given.
CHEAPER = (0.75, 0.5, 0.25, 0.1, 0.05)
DEARER = (1.5, 2, 4, 10, 20)
# Halving the last step this often finds where the advice turns to within a few percent.
BISECTIONS = 4
# Just inside an edge, at which two rules cost the same.
INSIDE = 1e-6


class Sensitivity:
    def __init__(self, contest: Contest) -> None:
        self.contest, self.evaluator = contest, contest.evaluator
        self._at_factor = cache(self._rebuilt_at_factor)

    def _what_if(self, setting: float, evaluator: Evaluator) -> tuple[WhatIf, str | None]:
        """Only the figures and the action are kept, so that the rows' arrays can go."""
        vendors = self.contest.contenders.vendors
        rebuilt = Contest(self.contest.contenders, evaluator)
        figures = dict(rebuilt.model.performance)
        figures["meets_goal"] = rebuilt.model.meets_goal if evaluator.goal else None
        choice = rebuilt.choice
        overtaken = bool(vendors) and ranked(vendors, evaluator)[0] is not vendors[0]
        return WhatIf(
            **figures, setting=setting, verdict=choice.verdict
        ), None if overtaken else choice.action

    def _rebuilt_at_factor(self, factor: float) -> tuple[WhatIf, str | None]:
        costs = self.evaluator.costs.with_miss_times(factor)
        return self._what_if(factor, self.evaluator.with_costs(costs))

    def other_costs(self) -> list[WhatIf]:
        return [self._at_factor(factor)[0] for factor in SHOWN_FACTORS]

    def other_capacities(self) -> list[WhatIf]:
        evaluator = self.evaluator
        return [self._what_if(c, evaluator.with_capacity(c))[0] for c in capacities(evaluator)]

    def other_success_rates(self) -> list[WhatIf]:
        """Where the explorer cannot answer."""
        evaluator, costs = self.evaluator, self.evaluator.costs
        if can_be_repriced(self.contest.contenders, evaluator) or evaluator.goal_only:
            return []
        rates = sorted({*SUCCESS_RATES, costs.success_rate})
        others = (evaluator.with_costs(replace(costs, success_rate=rate)) for rate in rates)
        return [self._what_if(other.costs.success_rate, other)[0] for other in others]

    def other_goals(self) -> list[OtherGoal]:
        goal, found = self.evaluator.goal, []
        if goal is None:
            return []
        for level in sorted({*GOALS, goal.min_recall or goal.min_precision or 0}):
            other = (
                replace(goal, min_recall=level)
                if goal.min_recall
                else replace(goal, min_precision=level)
            )
            graded = replace(self.evaluator, goal=other).grade(
                self.contest.contenders.model.caseload
            )
            counts = dict(self.evaluator.pricing.counts(graded.flags))
            found.append(OtherGoal(**counts, setting=level, met=graded.meets_goal))
        return found

    def holds(self, advice: Advice) -> Span | None:
        """Where a rebuild gives the same advice, and its rule, left as it is, is still cheapest."""
        if advice.bill is None or self.evaluator.goal:
            return None
        pays = self.evaluator.pricing.cheapest_between(advice.bill)
        cheaper = [factor for factor in CHEAPER if factor > (pays.low or 0)]
        dearer = [factor for factor in DEARER if pays.high is None or factor < pays.high]
        return Span(
            low=self._reach(cheaper, pays.low if len(cheaper) < len(CHEAPER) else None),
            high=self._reach(dearer, pays.high if len(dearer) < len(DEARER) else None),
        )

    def _reach(self, factors: list[float], edge: float | None) -> float | None:
        def stands(factor: float) -> bool:
            return self._at_factor(factor)[1] == self.contest.choice.action

        held = 1.0
        for factor in [*factors, *([] if edge is None else [edge + (1 - edge) * INSIDE])]:
            if not stands(factor):
                for _ in range(BISECTIONS):
                    middle = (held * factor) ** 0.5
                    held, factor = (middle, factor) if stands(middle) else (held, middle)
                return held
            held = factor
        return edge


def can_be_repriced(contenders: Contenders, evaluator: Evaluator) -> bool:
    """Whether costs matter only through their break-even risk."""
    return not (evaluator.costs.per_row or evaluator.goal or contenders.model.caseload.fee)


def capacities(evaluator: Evaluator) -> list[float]:
    """The given one, and some around it."""
    given = evaluator.capacity
    limits = (min(given * times, 1) for times in CAPACITY_FACTORS) if given else ()
    return list(dict.fromkeys(limit if limit == given else round(limit, 12) for limit in limits))
