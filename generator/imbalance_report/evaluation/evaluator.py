"""Held-out scores on their way to a grade: calibrated on other folds, then priced."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..models.stacker import PULL, Blend, LogOdds, cross_fitted, fit_blend
from ..policy.costs import Costs
from ..results import Ranking
from ..settings import Settings
from ..validation.experiment import Study
from ..validation.splits import Plan
from . import metrics
from .bootstrap import Bootstrap
from .cost_evaluator import Ledger

TIME_BLOCKS = 40


@dataclass(frozen=True)
class Calibrated:
    """The graded rows' probabilities, and the blend that new rows get."""

    risks: Array
    final: Blend


@dataclass(frozen=True)
class Grader:
    study: Study
    ledger: Ledger
    log_odds: LogOdds

    @classmethod
    def prepare(cls, dataset: Dataset, study: Study, settings: Settings) -> "Grader":
        plan = study.plan
        rows = plan.graded
        rare = study.rare[rows]
        miss, false_alarm, catch = dataset.costs.amounts(dataset.columns)
        costs = Costs(miss, false_alarm, catch, settings.success_rate)[rows]
        clusterings = [study.units[rows]]
        periods: list[Array | slice] = [slice(None)]
        if plan.timed and dataset.screened.time:
            periods = [np.flatnonzero(plan.fold[0, rows] == fold) for fold in plan.folds]
            # Cases come in waves, so stretches of time are resampled as well.
            time = dataset.columns[dataset.screened.time].values[rows]
            edges = np.unique(np.quantile(time, np.arange(1, TIME_BLOCKS) / TIME_BLOCKS))
            if len(edges) >= 10:
                clusterings.append(edges.searchsorted(time))
        # Assumed costs follow the rate, so they cancel its uncertainty as a known rate does.
        fixed_rate = settings.prevalence is not None or settings.cost_miss is None
        bootstraps = [Bootstrap(rare, units, fixed_rate, study.seed) for units in clusterings]
        ledger = Ledger(rare, costs, study.common_weight, settings.capacity, periods, bootstraps)
        return cls(study, ledger, LogOdds.around(study.rare))

    @cached_property
    def graded(self) -> Array:
        return self.study.plan.graded

    @cached_property
    def folds(self) -> list[list[Array]]:
        """For each repeat and fold, its places among the graded rows."""
        plan = self.study.plan
        return [[np.flatnonzero(fold[self.graded] == k) for k in plan.folds] for fold in plan.fold]

    def calibrate(
        self, evidence: Array, pull: float = PULL, plan: Plan | None = None
    ) -> Calibrated:
        plan = plan or self.study.plan

        def fit(rows: Array) -> Blend:
            return fit_blend(evidence, self.study.rare, rows, self.study.common_weight, pull)

        return Calibrated(cross_fitted(evidence, plan, fit), fit(plan.fold[0] >= 0))

    def rank(self, scores: Array, risk_weight: float | None) -> Ranking:
        """Scores are `[repeat, graded row]`. A single row of them takes the first folds."""
        size = scores.shape[1]
        folds = [
            rows + r * size for r, each in enumerate(self.folds[: len(scores)]) for rows in each
        ]
        return metrics.rank(scores, self.ledger.rare, folds, self.study.common_weight, risk_weight)
