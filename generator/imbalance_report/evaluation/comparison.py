"""Every model under every strategy, at 0.5 and at its own cut-off."""

from typing import Literal

import numpy as np
from scipy.special import logit

from ..arrays import Array
from ..results import Candidate, Trial
from ..validation.predictions import UNTREATED, Key, Scores
from . import metrics
from .evaluator import Calibrated, Grader

# About ten comparisons are made at once, so each must be surer than 95%.
SURE = 0.99
Answer = Literal["helped", "helped_weaker", "no_gain", "untested"]


def compare(scores: Scores, grader: Grader) -> tuple[list[Candidate], Answer]:
    """The candidates, and the answer to "did rebalancing help?"."""
    ledger = grader.ledger
    graded = {key: _grade(key, scores.arrays[key], grader) for key in scores.candidates
              if key in scores.arrays}  # fmt: skip
    draws = {key: ledger.draws(flags) for key, (_, flags) in graded.items()}
    by_cost = sorted(graded, key=lambda key: -ledger.gains[graded[key][1]].sum())
    candidates = []
    for key in scores.candidates:
        if key not in graded:
            why = scores.failures[key]._asdict()
            candidates.append(Candidate(model=key.model, strategy=key.variant, **why))
            continue
        untreated = key._replace(variant=UNTREATED)
        standing = None
        if key != untreated and untreated in draws:
            standing = ledger.standing(draws[key], draws[untreated], SURE)
        tied = "worse" not in (standing, ledger.standing(draws[key], draws[by_cost[0]], SURE))
        update = {"against_untreated": standing, "tied_with_best": tied}
        candidates.append(graded[key][0].model_copy(update=update))

    standings = {Key("candidate", c.model, c.strategy): c.against_untreated for c in candidates}
    helped = [key for key, standing in standings.items() if standing == "better"]
    if not any(standings.values()):
        return candidates, "untested"
    if not helped:
        return candidates, "no_gain"
    best_untreated = draws[next(key for key in by_cost if key.variant == UNTREATED)]
    outright = any(ledger.standing(draws[key], best_untreated, SURE) == "better" for key in helped)
    return candidates, "helped" if outright else "helped_weaker"


def _grade(key: Key, scores: Array, grader: Grader) -> tuple[Candidate, Array]:
    calibrated = grader.calibrate(grader.log_odds([scores.mean(0)]))
    flags = grader.ledger.flags(calibrated.risks)
    scores = scores[:, grader.graded]
    candidate = Candidate(
        model=key.model,
        strategy=key.variant,
        status="ok",
        at_half=_trial(scores.mean(0) > 0.5, grader),
        at_own=_trial(flags, grader),
        own_cutoff=_own_cutoff(calibrated, grader),
        # A candidate learned the file's rate, so its risks are judged against that.
        **dict(grader.rank(scores, risk_weight=1.0)),
    )
    return candidate, flags


def _trial(flags: Array, grader: Grader) -> Trial:
    ledger = grader.ledger
    by_fold = (
        metrics.rates(*metrics.confusion(flags[rows], ledger.rare[rows], ledger.common_weight))
        | {"cost": ledger.cost_on(flags, rows)}
        for rows in grader.folds[0]
    )
    return Trial(**dict(ledger.outcome(flags)), spread=metrics.spread(by_fold))


def _own_cutoff(calibrated: Calibrated, grader: Grader) -> float | None:
    """The cost-chosen cut-off on the candidate's own, uncalibrated scale."""
    cutoff, blend = grader.ledger.costs.cutoff(), calibrated.final
    if cutoff is None or grader.ledger.capacity or not blend.weights[0]:
        return None
    odds = logit(np.clip(cutoff, 1e-12, 1 - 1e-12))
    return grader.log_odds.undo((odds - blend.offset) / blend.weights[0])
