"""Every model under every strategy, at 0.5 and at its own cut-off."""

import numpy as np
from scipy.special import logit

from ..models.scorers import Blend, Scorer
from ..models.stacker import LEAST_RISK, reweigh
from ..policy.policies import AboveHalf
from ..results import Candidate, PerformanceByFold, Rebalancing
from ..validation.predictions import UNTREATED, Key, Predictions
from . import metrics
from .cost_evaluator import SURE
from .evaluator import Contender, Evaluator, Graded
from .selection import Selection


def compare(
    predictions: Predictions, selection: Selection, evaluator: Evaluator
) -> tuple[list[Candidate], Rebalancing]:
    """The candidates, and the answer to "did rebalancing help?"."""
    graded, rules = {}, {}
    for key, calibrated in selection.candidates.items():
        graded[key], rules[key] = _grade(key, calibrated, predictions, evaluator)
    by_merit = sorted(rules, key=lambda key: evaluator.merit(rules[key]), reverse=True)

    def against(key: Key, rival: Key) -> str:
        return evaluator.compare(rules[key], rules[rival], SURE)

    candidates, comparisons = [], {}
    for key in predictions.candidates:
        if key not in graded:
            why = predictions.failures[key]._asdict()
            candidates.append(Candidate(model=key.model, strategy=key.variant, **why))
            continue
        if (untreated := key._replace(variant=UNTREATED)) in graded.keys() - {key}:
            comparisons[key] = against(key, untreated)
        tied = "worse" not in (comparisons.get(key), against(key, by_merit[0]))
        update: dict[str, object] = {
            "against_untreated": comparisons.get(key),
            "tied_with_best": tied,
        }
        if evaluator.goal:
            update |= {"place": by_merit.index(key), "meets_goal": rules[key].meets_goal}
        candidates.append(graded[key].model_copy(update=update))

    helped = [key for key, comparison in comparisons.items() if comparison == "better"]
    if not helped:
        return candidates, "no_gain" if comparisons else "untested"
    best_untreated = next(key for key in by_merit if key.variant == UNTREATED)
    outright = any(against(key, best_untreated) == "better" for key in helped)
    return candidates, "helped" if outright else "helped_weaker"


def _grade(
    key: Key, calibrated: Contender, predictions: Predictions, evaluator: Evaluator
) -> tuple[Candidate, Graded]:
    risks, experiment = predictions.arrays[key], evaluator.experiment
    at_own = evaluator.grade(calibrated.caseload)
    # Uncalibrated risks, as they would be on data at the real rate. Balancing forgets any rate.
    weight = 1.0 if predictions.balanced(key.variant) else experiment.common_weight
    raw = reweigh(risks[:, evaluator.graded], weight)
    at_half = evaluator.grade(evaluator.caseload(raw.mean(0)), AboveHalf(evaluator.capacity))
    cutoff = _own_cutoff(calibrated.scorer, at_own, evaluator)
    candidate = Candidate(
        model=key.model,
        strategy=key.variant,
        status="ok",
        at_half=_by_fold(at_half, evaluator),
        at_own=_by_fold(at_own, evaluator),
        own_cutoff=None if cutoff is None else reweigh(cutoff, weight),
        **dict(evaluator.rank(raw)),
    )
    return candidate, at_own


def _by_fold(graded: Graded, evaluator: Evaluator) -> PerformanceByFold:
    flags, pricing = graded.flags, evaluator.pricing
    by_fold = (
        metrics.rates(*metrics.confusion(flags[rows], pricing.rare[rows], pricing.common_weight))
        | {"cost": pricing.cost_on(flags, rows)}
        for rows in evaluator.folds[0]
    )
    return PerformanceByFold(**dict(graded.performance), spread=metrics.spread(by_fold))


def _own_cutoff(scorer: Scorer, graded: Graded, evaluator: Evaluator) -> float | None:
    """The chosen cut-off on the candidate's own, uncalibrated scale."""
    cutoff = graded.policy.cutoff(evaluator.costs)
    if cutoff is None or evaluator.capacity or not (isinstance(scorer, Blend) and scorer.coef_[0]):
        return None
    odds = logit(np.clip(cutoff, LEAST_RISK, 1 - LEAST_RISK))
    return scorer.log_odds.inverse_transform((odds - scorer.intercept_) / scorer.coef_[0])
