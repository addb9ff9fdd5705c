"""A rebuild's answer for any fixed costs, worked out in advance for the explorer.

Such costs move only the break-even risk, and within a capacity the rows keep their places. So the
policy is run once with free false alarms, and each cut-off takes the rows above it from that list.
"""

from typing import get_args

import numpy as np

from ..arrays import Array
from ..policy.costs import Costs
from ..policy.policies import ExpectedGain
from ..results import Repricing, Verdict
from .advice import judge
from .bootstrap import Bootstrap, spanning
from .contenders import Contenders
from .cost_evaluator import CONFIDENCE
from .evaluator import Evaluator
from .savings import Totals
from .sensitivity import can_be_repriced, capacities

USUAL_CAPACITIES = (0.01, 0.02, 0.05, 0.1, 0.2)
# From one cut-off to the next, the flags grow by at most this share, and the odds by that.
FLAGS_STEP, ODDS_STEP = 0.015, 0.05
# Cut-offs are stored to this many digits.
DIGITS = 6
# The draws for so many cut-offs stay in the processor's cache.
STEPS_AT_ONCE = 24
FREE_ALARMS = Costs(np.array(1.0), np.array(0.0), np.array(0.0))


def repricings(contenders: Contenders, evaluator: Evaluator) -> list[Repricing]:
    if not can_be_repriced(contenders, evaluator):
        return []
    limits = sorted({*USUAL_CAPACITIES, *capacities(evaluator)})
    return [_reprice(contenders, evaluator.with_capacity(limit)) for limit in (*limits, None)]


def _reprice(contenders: Contenders, evaluator: Evaluator) -> Repricing:
    caseload = contenders.model.caseload.under(FREE_ALARMS, evaluator.batches)
    policy = ExpectedGain(evaluator.capacity).fit(caseload)
    risks = np.where(policy.predict(caseload), caseload.risks, 0)
    cutoffs = _cutoffs(risks, evaluator)
    # Steps run from the highest cut-off down. A row is flagged from the first that is below it.
    steps, falling = len(cutoffs), cutoffs[::-1]
    first_step = steps - cutoffs.searchsorted(risks)
    rare, weight, reach = (
        evaluator.rare,
        evaluator.experiment.common_weight,
        evaluator.pricing.reach,
    )
    alarms, caught = (
        np.bincount(first_step[side], minlength=steps + 1)[:steps].cumsum()
        for side in (~rare, rare)
    )
    flagged_share = (caught + weight * alarms)[:, None] / evaluator.cases

    def savings(flagged: Array, rows: Array, today: Array, at: Array) -> Array:
        """From counts by class, with costs scaled so that a false alarm costs the cut-off."""
        cutoff, flagged = falling[at, None], flagged[:, at]
        alarm_cost, benefit = weight * cutoff, 1 - cutoff
        losses = benefit * rows[1]
        gained, *blind = (
            benefit * each[1] - alarm_cost * each[0] for each in (flagged, rows, today)
        )
        totals = Totals(weight * rows[0] + rows[1], losses, *blind)
        if (shadow_price := np.maximum(policy.marginal_risk_ - cutoff, 0)).any():
            listed = weight * flagged[0] + flagged[1]
            gained = totals.within_limit(gained, listed, flagged_share[at], shadow_price)
        return totals.saved(gained, reach)[0]

    bootstraps, current = evaluator.bootstraps, evaluator.pricing.current

    def drawn_today(bootstrap: Bootstrap) -> Array:
        ones = np.ones(len(rare)), np.ones(2)
        return np.zeros(2) if current is None else bootstrap.total(*ones, current)

    today = np.zeros(2) if current is None else np.bincount(rare[current], minlength=2)
    tested = np.array([alarms, caught])[..., None], np.bincount(rare, minlength=2), today
    values = savings(*tested, np.arange(steps))[:, 0]
    drawn = [
        (b.running_counts(first_step, steps), b.rows * b.scale, drawn_today(b)) for b in bootstraps
    ]
    # Only a saving needs a range to be judged.
    lows, saving = values.copy(), np.flatnonzero(values > 0)
    for first in range(0, len(saving), STEPS_AT_ONCE):
        at = saving[first : first + STEPS_AT_ONCE]
        lows[at] = spanning(bootstraps, [savings(*each, at) for each in drawn], CONFIDENCE)[0]
    verdicts = [
        get_args(Verdict).index(judge(value, low, contenders.has_skill, evaluator))
        for value, low in zip(values, lows, strict=True)
    ]
    return Repricing(
        capacity=evaluator.capacity,
        reach=reach,
        cutoffs=cutoffs.tolist(),
        caught=caught[::-1].tolist(),
        false_alarms=(weight * alarms[::-1]).round().tolist(),
        verdicts=verdicts[::-1],
        scores=contenders.audited.scores_at(cutoffs) if contenders.audited else [],
        current=None if current is None else evaluator.pricing.counts(current),
        current_limited=evaluator.pricing.current_limited,
    )


def _cutoffs(risks: Array, evaluator: Evaluator) -> Array:
    """Rising from 0 to 1, with the report's own among them."""
    listed = np.flatnonzero(risks)
    listed = listed[np.argsort(-risks[listed])]
    ordered, flagged = risks[listed], np.cumsum(evaluator.pricing.weights[listed])
    points = [0.0, 1.0]
    if len(listed):
        # A row that takes the flags past another step makes a cut-off, unless it only does so
        # together with equal rows, which stand or fall with it.
        points += list(
            ordered[np.diff(np.log(flagged) // np.log1p(FLAGS_STEP), prepend=-np.inf) > 0]
        )
        lowest, highest = np.log(ordered[[-1, 0]] / (1 - ordered[[-1, 0]]))
        rate = evaluator.rare.sum() / evaluator.cases
        # The verdict can turn where the flags do not, most of all around the base rate.
        odds = np.exp(np.arange(min(lowest, np.log(rate) - 2), highest, ODDS_STEP))
        points += list((odds / (1 + odds))[odds > rate / 100])
    # Rounded up, so that a row is never above the cut-off that it made.
    rounded = [float(f"{point * (1 + 10.0 ** (1 - DIGITS)):.{DIGITS}g}") for point in points]
    return np.unique(np.minimum([*rounded, evaluator.costs.cutoff() or 0], 1))
