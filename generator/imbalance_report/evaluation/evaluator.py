"""Grades a scorer and a policy on held-out rows, by running them as they would run in service."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..models.scorers import Scorer
from ..policy.caseload import Batches, Caseload
from ..policy.costs import Costs
from ..policy.policies import ExpectedGain, Policy
from ..results import Bill, Performance, Ranking
from ..settings import Settings
from ..validation.experiment import Experiment
from . import metrics
from .bootstrap import Bootstrap
from .cost_evaluator import CostEvaluator, Draws
from .disclosure import Pools

# Cases come in waves, so stretches of time are resampled too, if there are enough to resample.
TIME_BLOCKS, FEWEST_TIME_BLOCKS = 40, 10
# In a sample, one common row stands for many cases. A batch's list must have room for this many,
# or the rounding to whole rows would decide what is on it.
COMMON_ROWS_PER_LIST = 20


@dataclass(frozen=True)
class Contender:
    """A scorer fitted on all rows, and the graded rows with the risks that it gave them unseen."""

    scorer: Scorer
    caseload: Caseload


@dataclass(frozen=True)
class Graded:
    """A fitted policy's flags on the graded rows, and what came of them."""

    policy: Policy
    flags: Array
    draws: Draws
    performance: Performance


@dataclass(frozen=True, eq=False)
class Evaluator:
    experiment: Experiment
    # Of the graded rows, as everything here is.
    rare: Array
    costs: Costs
    capacity: float | None
    volume: int | None
    # The rows in the order in which they come in.
    arrival: Array
    bootstraps: list[Bootstrap]
    # Rules see each row's own amounts, and figures only the pooled ones.
    pools: Pools | None = None

    @classmethod
    def prepare(cls, dataset: Dataset, experiment: Experiment, settings: Settings) -> Self:
        rows = experiment.cv.graded
        rare, clusterings = experiment.rare[rows], [experiment.groups[rows]]
        costs = Costs.of(dataset.cases.amounts, settings.success_rate)[rows]
        arrival = np.random.default_rng(experiment.seed).permutation(len(rare))
        if experiment.cv.timed and dataset.roles.time:
            time = dataset.columns[dataset.roles.time].values[rows]
            arrival = arrival[np.argsort(time[arrival], kind="stable")]
            edges = np.unique(np.quantile(time, np.arange(1, TIME_BLOCKS) / TIME_BLOCKS))
            if len(edges) >= FEWEST_TIME_BLOCKS:
                clusterings.append(edges.searchsorted(time))
        # Assumed costs follow the rate, so they cancel its uncertainty as a known rate does.
        fixed_rate = settings.prevalence is not None or settings.cost_miss is None
        bootstraps = [Bootstrap(rare, each, fixed_rate, experiment.seed) for each in clusterings]
        return cls(experiment, rare, costs, settings.capacity, settings.volume, arrival, bootstraps)

    def with_costs(self, costs: Costs) -> Self:
        return replace(self, costs=costs)

    def with_capacity(self, capacity: float | None) -> Self:
        return replace(self, capacity=capacity)

    @cached_property
    def graded(self) -> Array:
        return self.experiment.cv.graded

    @cached_property
    def folds(self) -> list[list[Array]]:
        """For each repeat and fold, its places among the graded rows."""
        cv = self.experiment.cv
        return [[np.flatnonzero(fold[self.graded] == k) for k in cv.folds] for fold in cv.fold]

    @cached_property
    def cases(self) -> float:
        """How many the graded rows stand for."""
        return float(self.rare.sum() + self.experiment.common_weight * (~self.rare).sum())

    @cached_property
    def batch_size(self) -> float | None:
        """The user's volume, if the rows fill one batch. None: each period, or all at once."""
        if not self.capacity:
            return None
        cv, weight = self.experiment.cv, self.experiment.common_weight
        size = self.volume if self.volume and self.volume <= self.cases else None
        usual = size or self.cases / (len(cv.folds) if cv.timed else 1)
        least = COMMON_ROWS_PER_LIST * weight / self.capacity if weight > 1 else 0
        return size if usual >= least else min(least, self.cases)

    @cached_property
    def batches(self) -> Batches:
        cv, weights = self.experiment.cv, self.pricing.weights
        if self.batch_size:
            return Batches.of_size(self.batch_size, self.arrival, weights)
        if self.capacity and cv.timed:
            return Batches(cv.fold[0, self.graded] - cv.folds.start, weights)
        return Batches.one(weights)

    @cached_property
    def pricing(self) -> CostEvaluator:
        reach, weight = self.capacity or 1.0, self.experiment.common_weight
        if self.batch_size and self.batch_size == self.volume:
            # Acting at random gets the same whole places in each batch as the model does.
            reach = np.floor(round(reach * self.batch_size, 6)) / self.batch_size or reach
        costs = self.pools.apply(self.costs) if self.pools else self.costs
        return CostEvaluator(self.rare, costs, weight, float(reach), self.bootstraps)

    def caseload(self, risks: Array) -> Caseload:
        return Caseload(risks, self.costs, self.batches)

    def cross_validate(self, scorer: Scorer, inputs: Array) -> Contender:
        """`inputs` are for all rows, graded or not."""
        cv, rare = self.experiment.cv, self.experiment.rare
        risks, tested = cv.predict(scorer, inputs, rare), cv.fold[0] >= 0
        return Contender(scorer.fit(inputs[tested], rare[tested]), self.caseload(risks))

    def grade(self, caseload: Caseload, policy: Policy | None = None) -> Graded:
        """Under this evaluator's costs and batches, and by expected gain unless told otherwise."""
        if caseload.costs is not self.costs or caseload.batches is not self.batches:
            caseload = caseload.under(self.costs, self.batches)
        policy = (policy or ExpectedGain(self.capacity)).fit(caseload)
        flags = policy.predict(caseload)
        draws = self.pricing.draws(flags, policy.shadow_price)
        return Graded(policy, flags, draws, self.pricing.performance(flags, draws))

    def bill(self, graded: Graded) -> Bill:
        result = graded.performance
        named = {
            "baseline": self.pricing.baseline,
            "savings": result.savings,
            "saved": result.saved,
        }
        return Bill.model_validate(self.pricing.bill(graded.flags) | named)

    def rank(self, scores: Array, probabilities: bool = True) -> Ranking:
        """Scores are `[repeat, graded row]`. A single row of them takes the first folds."""
        size = scores.shape[1]
        folds = [
            rows + r * size for r, each in enumerate(self.folds[: len(scores)]) for rows in each
        ]
        return metrics.rank(scores, self.rare, folds, self.experiment.common_weight, probabilities)
