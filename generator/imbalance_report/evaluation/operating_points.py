"""The places where the line could be drawn: the curve of savings, and the slider's stops."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..results import OperatingPoint
from .contenders import Contenders
from .evaluator import Evaluator, Graded

DECADE = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
ROUND_SHARES = np.array([round(step * 10.0**e, 9) for e in range(-7, 0) for step in DECADE])
# The stops reach down to this share of the cases, or to a tenth of those flagged.
SMALLEST_SHARE = 1e-3
# Below the risks of this share of the cases, the line flags as good as everybody.
BOTTOM = 0.02


def operating_points(contenders: Contenders, model: Graded, evaluator: Evaluator) -> dict[str, Any]:
    """From nobody to everybody. One stop is exactly the headline's rule, on its rows."""
    caseload, pricing = contenders.model.caseload, evaluator.pricing
    flags = model.flags
    cutoff = None if evaluator.capacity else model.policy.cutoff(evaluator.costs)
    risks, chosen = np.nan_to_num(caseload.risks), int(flags.sum())
    order = np.argsort(caseload.batches.depth(caseload.order) + ~flags)
    if cutoff is None:
        shares = np.append(0, np.cumsum(pricing.weights[order])) / pricing.weights.sum()
        wanted = ROUND_SHARES[min(SMALLEST_SHARE, shares[chosen] / 10 or 1) <= ROUND_SHARES]
        ends = np.unique([0, chosen, len(order), *shares.searchsorted(wanted, "right") - 1])
        places = shares[ends].clip(0, 1)
        recommended = int(ends.searchsorted(chosen))
    else:
        lowest = max(min(np.quantile(risks, BOTTOM), cutoff or 1), cutoff * BOTTOM)
        wanted = ROUND_SHARES[min(lowest, BOTTOM) <= ROUND_SHARES]
        places = np.unique([0, cutoff, 1, *wanted[~np.isclose(wanted, cutoff, rtol=0.01)]])[::-1]
        ends = len(risks) - np.sort(risks).searchsorted(places, "right")
        recommended = int(np.flatnonzero(places == cutoff)[0])
        ends[-1], ends[recommended] = len(risks), chosen

    rare, costs, weight = pricing.rare[order], pricing.costs[order], pricing.common_weight

    def running(values: Array) -> Array:
        totals: Array = np.append(0, np.cumsum(values, dtype=float))[ends]
        return totals

    caught, alarms = running(rare), running(~rare)
    miss, catch = running(rare * costs.miss), running(rare * costs.catch)
    alarm_cost = running(~rare * costs.false_alarm) * weight
    audited = contenders.audited if cutoff is not None else None
    scores = audited.scores_at(places) if audited else [None] * len(places)
    return {
        "stops": [
            OperatingPoint(
                at=places[i],
                caught=round(caught[i]),
                false_alarms=round(alarms[i] * weight),
                miss_cost=miss[i],
                catch_cost=catch[i],
                false_alarm_cost=alarm_cost[i],
                score=scores[i],
            )
            for i in range(len(ends))
        ],
        "stops_by": "share" if cutoff is None else "risk",
        "recommended_stop": recommended,
    }
