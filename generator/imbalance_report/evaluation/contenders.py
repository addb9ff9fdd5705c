"""The scorers that the advice chooses between."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.score_column import Vendor
from ..models.scorers import AsUsed, BaseRate, Blend, CalibratedColumn
from ..models.stacker import LogOdds
from ..policy.costs import Costs
from ..validation.predictions import Predictions
from .evaluator import Contender, Evaluator
from .metrics import standard_errors_above_chance
from .selection import Selection
from .simple_rule import find_simple_rule

# Noise passes this many standard errors of the ROC AUC about once in forty.
SKILL = 2
# A credit score falls as risk rises. That is one bit, taken only on overwhelming evidence.
REVERSED = -4


@dataclass(frozen=True)
class Audited:
    """A vendor's model, with its scores made into true risks, and as it comes."""

    vendor: Vendor
    scorer: CalibratedColumn
    calibrated: Contender
    as_used: Contender | None

    @classmethod
    def test(cls, vendor: Vendor, scores: Array, evaluator: Evaluator) -> Self:
        experiment, scored, column = evaluator.experiment, ~np.isnan(scores), vendor.type.column
        lead = standard_errors_above_chance(scores[scored], experiment.rare[scored])
        sign = -1.0 if vendor.type.reversible and lead < REVERSED else 1.0
        probability = vendor.type.kind == "probability"
        scorer = CalibratedColumn(column, sign, probability, experiment.common_weight)
        calibrated = evaluator.cross_validate(scorer, scores, vendor.fee)
        if evaluator.goal:
            # A goal's line is one score for all folds, which their own calibrations would blur.
            risks = scorer.predict(scores[evaluator.graded])
            calibrated = Contender(scorer, evaluator.caseload(risks, vendor.fee))
        if vendor.cutoff is None:
            return cls(vendor, scorer, calibrated, None)
        as_used = evaluator.cross_validate(AsUsed(column, sign, vendor.cutoff), scores, vendor.fee)
        return cls(vendor, scorer, calibrated, as_used)


@dataclass(frozen=True)
class Contenders:
    # What the report is about: the best audited model if there is one, and otherwise our blend.
    model: Contender
    has_skill: bool
    blend: Blend
    selection: Selection
    # The best first.
    vendors: list[Audited]
    # In an audit: our blend, if there is anything to learn from.
    own: Contender | None
    today: Contender | None
    # The same risk for every case. With costs by row, it goes by the amounts alone.
    base_rate: Contender
    simple: Contender | None

    @classmethod
    def gather(cls, dataset: Dataset, predictions: Predictions, evaluator: Evaluator) -> Self:
        rare, weight = dataset.rare, evaluator.experiment.common_weight
        members = {name: risks.mean(0) for name, risks in predictions.members().items()}
        blend = Blend(list(members), LogOdds.around(rare), weight)
        inputs = blend.log_odds.transform(members.values()) if members else np.empty((len(rare), 0))
        selection = Selection.make(evaluator.cross_validate(blend, inputs), predictions, evaluator)
        ours = selection.ours
        vendors = [
            Audited.test(vendor, dataset.scores[vendor.type.column], evaluator)
            for vendor in dataset.vendors
        ]
        vendors = ranked(vendors, evaluator)
        model = vendors[0].calibrated if vendors else ours
        today = None
        if current := dataset.current:
            flags = dataset.scores[current.column]
            today = evaluator.cross_validate(AsUsed(current.column, 1, 0.5), flags)
        # Like the baselines, it knows the tested rows' rate and nothing else.
        rows = np.empty(len(evaluator.rare))
        flat = BaseRate(weight).fit(rows, evaluator.rare)
        base_rate = Contender(flat, evaluator.caseload(flat.predict(rows)))
        simple, tested = None, evaluator.experiment.cv.fold[0] >= 0
        if members:
            risks, costs = (
                np.zeros(len(rare)),
                Costs.of(dataset.cases.amounts, evaluator.costs.success_rate),
            )
            risks[tested] = blend.predict(inputs[tested])
            simple = find_simple_rule(
                dataset, risks, evaluator.grade(ours.caseload), costs, evaluator
            )
        skill = has_skill(model, evaluator)
        own = ours if vendors and members else None
        return cls(model, skill, blend, selection, vendors, own, today, base_rate, simple)

    @property
    def audited(self) -> CalibratedColumn | None:
        return self.vendors[0].scorer if self.vendors else None

    @property
    def as_used(self) -> Contender | None:
        return self.vendors[0].as_used if self.vendors else None


def has_skill(contender: Contender, evaluator: Evaluator) -> bool:
    return standard_errors_above_chance(contender.caseload.risks, evaluator.rare) > SKILL


def ranked(vendors: list[Audited], evaluator: Evaluator) -> list[Audited]:
    def merit(each: Audited) -> tuple[bool, float]:
        return evaluator.merit(evaluator.grade(each.calibrated.caseload))

    return sorted(vendors, key=merit, reverse=True) if len(vendors) > 1 else vendors
