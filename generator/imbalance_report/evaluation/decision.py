"""The recommended rule, its verdict, and how both change with the costs and the capacity."""

from collections.abc import Callable
from itertools import takewhile

import numpy as np

from ..arrays import Array
from ..results import TOO_FEW_CASES, Decision, Outcome, Span, Verdict, WhatIf, Workload
from .cost_evaluator import Ledger
from .evaluator import Grader
from .metrics import weighted_mean
from .operating_points import stops

WORKLOADS = (0.01, 0.02, 0.05, 0.1, 0.2)
SHOWN_FACTORS = (0.1, 0.25, 0.5, 1, 2, 4, 10)
CHEAPER = (0.8, 2 / 3, 0.5, 1 / 3, 0.25, 1 / 6, 0.1, 0.05)
DEARER = (1.25, 1.5, 2, 3, 4, 6, 10, 20)


def verdict(outcome: Outcome, distinct_rare: int) -> Verdict:
    if distinct_rare <= TOO_FEW_CASES:
        return "too_few_cases"
    if outcome.savings.low > 0:
        return "use"
    return "uncertain" if outcome.savings.value > 0 else "do_not_use"


def least_gain(ledger: Ledger, risks: Array) -> float:
    """The gain that a row must promise to earn a place within the capacity."""
    if not ledger.capacity:
        return 0.0
    gains = ledger.costs.gain(risks)
    edge = np.quantile(gains, 1 - ledger.capacity, weights=ledger.weights, method="inverted_cdf")
    return max(float(edge), 0.0)


def workload(ledger: Ledger, reached: Array) -> list[Workload]:
    return [Workload(share=share, **dict(ledger.counts(reached <= share))) for share in WORKLOADS]


def decide(risks: Array, grader: Grader, blend: dict[str, float] | None) -> tuple[Decision, Array]:
    """The decision and its flags. `blend` is None when no model could be fitted."""
    ledger, cases = grader.ledger, grader.study.distinct_rare
    reached = ledger.depth(risks)
    flags = ledger.flags(risks, reached)
    outcome = ledger.outcome(flags)
    baseline, cost_baseline, cost_nobody, cost_everybody = ledger.no_model_costs()
    decision = Decision(
        **dict(outcome),
        verdict=verdict(outcome, cases),
        modelled=blend is not None,
        baseline=baseline,
        cost_baseline=cost_baseline,
        cost_nobody=cost_nobody,
        cost_everybody=cost_everybody,
        cutoff=ledger.costs.cutoff(least_gain(ledger, risks)),
    )
    if blend is None:
        return decision, flags

    def what_if(setting: float, other: Ledger) -> WhatIf:
        same_queue = other.costs is ledger.costs or not ledger.costs.per_row
        result = other.outcome(other.flags(risks, reached if same_queue else None))
        return WhatIf(**dict(result), setting=setting, verdict=verdict(result, cases))

    retuned, pays = {}, {}
    for factor in (*CHEAPER, 1, *DEARER):
        other = ledger.under(costs=ledger.costs.with_miss_times(factor))
        retuned[factor] = what_if(factor, other)
        pays[factor] = other.savings(flags) > 0
    limits = [min((ledger.capacity or 0) * times, 1) for times in (0.5, 1, 1.5, 2, 4)]
    details = {
        "blend": blend,
        "at_half": ledger.outcome(risks > 0.5),
        **(_against_costs_alone(ledger, flags) if ledger.costs.per_row else {}),
        "ranking": grader.rank(risks[None], ledger.common_weight),
        "workload": workload(ledger, reached),
        "other_costs": [retuned[factor] for factor in SHOWN_FACTORS],
        "other_capacities": [
            what_if(limit, ledger.under(capacity=limit)) for limit in dict.fromkeys(limits) if limit
        ],
        "verdict_stands": _span(lambda factor: retuned[factor].verdict == decision.verdict),
        "rule_pays": _span(pays.__getitem__) if pays[1] else None,
        **stops(ledger, risks, flags, reached),
    }
    return decision.model_copy(update=details), flags


def _against_costs_alone(ledger: Ledger, flags: Array) -> dict[str, object]:
    rate = weighted_mean(ledger.rare, ledger.rare, ledger.common_weight)
    by_amount = ledger.flags(np.full(len(ledger.rare), rate))
    standing = ledger.standing(ledger.draws(flags), ledger.draws(by_amount))
    savings = ledger.outcome(by_amount).savings
    return {"costs_alone": savings, "beats_costs_alone": standing == "better"}


def _span(holds: Callable[[float], bool]) -> Span:
    def reach(factors: tuple[float, ...]) -> float | None:
        held = [1.0, *takewhile(holds, factors)]
        return None if len(held) > len(factors) else held[-1]

    return Span(low=reach(CHEAPER), high=reach(DEARER))
