"""What a clinical reviewer asks of a test, with ranges from the report's own bootstrap."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, logit

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..models.scorers import LEAST_PROBABILITY
from ..results import DiagnosticAccuracy, Diagnostics, Interval, Line
from . import metrics
from .advice import Contest
from .cost_evaluator import CostEvaluator

CURVE_POINTS = 20
# The decision curve ends at the first of these that is past the rate, the line and most cases.
CURVE_ENDS = (0.002, 0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8)
NEWTON_STEPS, SETTLED = 25, 1e-6


def diagnose(dataset: Dataset, contest: Contest) -> Diagnostics:
    evaluator, pricing, flags = contest.evaluator, contest.evaluator.pricing, contest.model.flags
    rare, weight = evaluator.rare, pricing.common_weight
    risks = stated = contest.contenders.model.caseload.risks
    ranked = risks
    if scorer := contest.contenders.audited:
        # An audited model is judged on its own scores, not on our corrected ones.
        scores = dataset.scores[scorer.column][evaluator.graded]
        ranked = scores if scorer.sign > 0 else 1 - scores
        stated = ranked if scorer.probability else np.full(len(rare), np.nan)

    line = contest.model.policy.cutoff(evaluator.costs) or 0
    far = max(2 * contest.model.performance.rate, 1.5 * line, np.median(np.nan_to_num(risks[rare])))
    end = next((each for each in CURVE_ENDS if each >= far), CURVE_ENDS[-1])
    thresholds = (np.arange(1, CURVE_POINTS + 1) * end / CURVE_POINTS).round(9)
    today = evaluator.current
    simple = contest.simple if contest.choice.action == "use_simple_rule" else None

    def curve(flagged_at: Callable[[float], Array]) -> Line:
        return [(float(t), net_benefit(flagged_at(t), rare, weight, t)) for t in thresholds]

    return Diagnostics(
        **dict(_accuracy(flags, pricing)),
        today=None if today is None else _accuracy(today, pricing),
        simple_rule=_accuracy(simple.flags, pricing) if simple else None,
        roc_auc=_roc_auc(ranked, pricing),
        calibration_slope=_calibration_slope(stated, pricing),
        net_benefit=curve(lambda threshold: risks >= threshold),
        net_benefit_of_all=curve(lambda _: np.ones(len(rare), bool)),
        net_benefit_today=[] if today is None else curve(lambda _: today),
    )


def _accuracy(flags: Array, pricing: CostEvaluator) -> DiagnosticAccuracy:
    counts = metrics.confusion(flags, pricing.rare, pricing.common_weight)
    drawn = [
        (caught, cases - caught, alarms, common - alarms)
        for (alarms, caught), (common, cases) in zip(
            pricing.drawn_shares(flags), pricing.drawn_shares(None), strict=True
        )
    ]

    def share(part: int, rest: int) -> Interval:
        """Of two places in `counts`."""
        value = counts[part] / (counts[part] + counts[rest])
        return _within_one(pricing, value, [d[part] / (d[part] + d[rest]) for d in drawn])

    return DiagnosticAccuracy(
        sensitivity=share(0, 1),
        specificity=share(3, 2),
        positive_predictive_value=share(0, 2) if flags.any() else None,
        negative_predictive_value=None if flags.all() else share(3, 1),
    )


def net_benefit(flags: Array, rare: Array, weight: float, threshold: float) -> float:
    """Catches for each case, less false alarms at the threshold's odds (Vickers and Elkin 2006)."""
    caught, _, alarms, _ = counts = metrics.confusion(flags, rare, weight)
    return float((caught - alarms * threshold / (1 - threshold)) / sum(counts))


def _within_one(pricing: CostEvaluator, value: float, draws: list[Array]) -> Interval:
    found = pricing.interval(value, draws, most=1.0)
    return found.model_copy(update={"low": max(found.low, 0)})


def _roc_auc(scores: Array, pricing: CostEvaluator) -> Interval:
    """Each row's share of rightly ordered pairs carries its part of the error (DeLong 1988)."""
    scores, rare = np.nan_to_num(scores, nan=-np.inf), pricing.rare
    placements = np.empty(len(rare))
    for side in rare, ~rare:
        others, own = np.sort(scores[~side]), scores[side]
        below = (others.searchsorted(own) + others.searchsorted(own, "right")) / (2 * len(others))
        placements[side] = below if side is rare else 1 - below
    area, ones = float(placements[rare].mean()), np.ones(len(rare))
    # The imagined half cases are of no skill, so that a perfect order is not taken for certain.
    unsure = np.full(2, (area + 0.5) / 2)
    draws = [
        (each.total(placements, unsure) / each.total(ones, np.ones(2))).sum(0) - area
        for each in pricing.bootstraps
    ]
    return _within_one(pricing, area, draws)


def _calibration_slope(risks: Array, pricing: CostEvaluator) -> Interval | None:
    """Of a logistic regression of the outcome on the log-odds. Above 1, the risks are too timid."""
    known = ~np.isnan(risks)
    odds = logit(np.where(known, risks, 0.5).clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
    rare, weights = pricing.rare, pricing.weights * known
    if not metrics.has_both(rare[known]) or odds[known & rare].min() >= odds[known & ~rare].max():
        return None
    design = np.vstack([np.ones(len(odds)), odds])
    line = np.array([logit(np.average(rare, weights=weights)), 0.0])
    for _ in range(NEWTON_STEPS):
        fitted = expit(line @ design)
        inverse = np.linalg.pinv((design * (weights * fitted * (1 - fitted))) @ design.T)
        influence = inverse @ design * (weights * (rare - fitted))
        step = influence.sum(1)
        if abs(step).max() < SETTLED:
            break
        # From a flat start, a full step overshoots where the event is rare.
        line += step / max(abs(step[1]) / 0.3, 1)
    else:
        return None
    draws = [line[1] + each.total(influence[1], np.zeros(2)).sum(0) for each in pricing.bootstraps]
    return pricing.interval(float(line[1]), draws)
