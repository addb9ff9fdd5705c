"""Our own model is the blend, unless one of the compared candidates is clearly better."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Array
from ..models.scorers import Blend
from ..models.stacker import LogOdds
from ..policy.policies import ExpectedGain
from ..validation.predictions import Key, Predictions
from .cost_evaluator import TRIVIAL
from .evaluator import Contender, Evaluator

# With a dozen candidates, chance takes one past so many standard errors about once in fifty.
CLEARLY = 2.8


@dataclass(frozen=True)
class Selection:
    blend: Contender
    # Each compared candidate, calibrated on other folds.
    candidates: dict[Key, Contender]
    # The one that takes the blend's place on all rows, if any.
    chosen: Key | None
    # Each fold's risks come from what was chosen without that fold.
    ours: Contender

    @classmethod
    def make(cls, blend: Contender, predictions: Predictions, evaluator: Evaluator) -> Self:
        experiment, candidates = evaluator.experiment, {}
        for key in predictions.candidates:
            if key in predictions.arrays:
                scorer = Blend(
                    [key.model], LogOdds.around(experiment.rare), experiment.common_weight
                )
                inputs = scorer.log_odds.transform([predictions.arrays[key].mean(0)])
                candidates[key] = evaluator.cross_validate(scorer, inputs)
        # A goal's line runs across all folds, so their risks must all be one model's.
        if evaluator.goal or not candidates:
            return cls(blend, candidates, None, blend)

        ours = _gains(blend, evaluator)
        # A user's estimator is in the blend already, and could not be saved in its place.
        own = {*experiment.own.models, *experiment.own.samplers}
        leads = {
            k: _gains(each, evaluator) - ours
            for k, each in candidates.items()
            if not own & {k.model, k.variant}
        }
        risks, cv = blend.caseload.risks.copy(), experiment.cv
        for fold, rows in zip(cv.folds, evaluator.folds[0], strict=True):
            if better := _clearly_better(
                leads, cv.calibration_rows(fold)[evaluator.graded], evaluator
            ):
                risks[rows] = candidates[better].caseload.risks[rows]
        chosen = _clearly_better(leads, np.ones(len(risks), bool), evaluator)
        scorer_in_service = candidates[chosen].scorer if chosen else blend.scorer
        return cls(
            blend, candidates, chosen, Contender(scorer_in_service, evaluator.caseload(risks))
        )


def _gains(contender: Contender, evaluator: Evaluator) -> Array:
    """What each row really gains under the contender's flags."""
    flags = ExpectedGain(evaluator.capacity).fit(contender.caseload).predict(contender.caseload)
    gains: Array = (evaluator.pricing.gains * flags).astype(np.float32)
    return gains


def _clearly_better(leads: dict[Key, Array], rows: Array, evaluator: Evaluator) -> Key | None:
    if not rows.any():
        return None
    pricing, groups = evaluator.pricing, evaluator.experiment.groups[evaluator.graded][rows]
    # Half an imagined miss, because dropping false alarms without a miss may have been luck.
    unseen = np.mean(pricing.gains[pricing.rare] ** 2) / 2
    totals = pricing.totals
    trivial = TRIVIAL * (totals.losses - totals.baseline_gain(pricing.reach)) * rows.mean()
    errors = {}
    for key, lead in leads.items():
        by_group = np.bincount(groups, lead[rows])
        if by_group.sum() > trivial:
            errors[key] = (by_group.sum() - trivial) / np.sqrt(by_group @ by_group + unseen)
    best = max(errors, key=errors.__getitem__, default=None)
    return best if best and errors[best] > CLEARLY else None
