"""The scorers that the advice chooses between."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.score_column import ScoreType
from ..models.scorers import AsUsed, BaseRate, Blend, CalibratedColumn
from ..models.stacker import LogOdds
from ..validation.predictions import Predictions
from .evaluator import Contender, Evaluator
from .metrics import standard_errors_above_chance

# Noise passes this many standard errors of the ROC AUC about once in forty.
SKILL = 2
# A credit score falls as risk rises. That is one bit, taken only on overwhelming evidence.
REVERSED = -4


@dataclass(frozen=True)
class Contenders:
    # What the report is about: the audited column if there is one, and otherwise our blend.
    model: Contender
    has_skill: bool
    blend: Blend
    # In an audit: our blend, if there is anything to learn from, and the column as used today.
    own: Contender | None
    as_used: Contender | None
    # With costs by row: the amounts alone.
    amounts: Contender | None

    @classmethod
    def gather(
        cls, dataset: Dataset, predictions: Predictions, cutoff: float | None, evaluator: Evaluator
    ) -> Self:
        """`cutoff` is the score from which an audited model flags today."""
        rare, weight = dataset.rare, evaluator.experiment.common_weight
        members = {name: risks.mean(0) for name, risks in predictions.members().items()}
        blend = Blend(list(members), LogOdds.around(rare), weight)
        inputs = blend.log_odds.transform(members.values()) if members else np.empty((len(rare), 0))
        model = evaluator.cross_validate(blend, inputs)

        own = as_used = amounts = None
        if dataset.score_type and dataset.scores is not None:
            own = model if members else None
            model, as_used = _audited(dataset.scores, dataset.score_type, cutoff, evaluator)
        if evaluator.costs.per_row:
            # Like the baselines, it knows the tested rows' rate and nothing else.
            rows = np.empty(len(evaluator.rare))
            base_rate = BaseRate(weight).fit(rows, evaluator.rare)
            amounts = Contender(base_rate, evaluator.caseload(base_rate.predict(rows)))
        skill = standard_errors_above_chance(model.caseload.risks, evaluator.rare) > SKILL
        return cls(model, skill, blend, own, as_used, amounts)

    @property
    def audited(self) -> CalibratedColumn | None:
        return self.model.scorer if isinstance(self.model.scorer, CalibratedColumn) else None


def _audited(
    scores: Array, score_type: ScoreType, cutoff: float | None, evaluator: Evaluator
) -> tuple[Contender, Contender | None]:
    experiment, scored, kind = evaluator.experiment, ~np.isnan(scores), score_type.kind
    lead = standard_errors_above_chance(scores[scored], experiment.rare[scored])
    sign = -1.0 if score_type.reversible and lead < REVERSED else 1.0
    scorer = CalibratedColumn(sign, kind == "probability", experiment.common_weight)
    calibrated = evaluator.cross_validate(scorer, scores)
    if kind == "answers" or (kind == "probability" and cutoff is None):
        cutoff = 0.5
    if cutoff is None:
        return calibrated, None
    return calibrated, evaluator.cross_validate(AsUsed(sign, cutoff), scores)
