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
from ..policy.policies import AboveHalf, AboveLine, ExpectedGain, Policy
from ..results import Attainment, Bill, Comparison, Performance, Ranking
from ..settings import Settings
from ..validation.experiment import Experiment
from . import metrics
from .bootstrap import Bootstrap
from .cost_evaluator import CONFIDENCE, CostEvaluator, Draws
from .disclosure import Pools
from .goals import GoalTest

# Cases come in waves, so stretches of time are resampled too, if there are enough to resample.
TIME_BLOCKS, FEWEST_TIME_BLOCKS = 40, 10
# In a sample, one common row stands for many cases. A batch's list must have room for this many,
# or the rounding to whole rows would decide what is on it.
COMMON_ROWS_PER_LIST = 20
# No costs give a line of 0 or 1.
PRICED_LINES = 1e-6, 0.999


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
    fee: float
    attained: Attainment | None
    # Where two goals cannot be met together: what can be promised at the wanted precision.
    at_min_precision: Attainment | None

    @property
    def meets_goal(self) -> bool:
        return self.attained is None or self.attained.met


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
    # What the team flags today.
    current: Array | None = None
    goal: GoalTest | None = None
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
        current = dataset.scores[dataset.current.column][rows] > 0 if dataset.current else None
        wanted = settings.min_recall, settings.min_precision, settings.cost_miss is not None
        goal = GoalTest(*wanted, rare, experiment.common_weight, clusterings)
        return cls(
            experiment, rare, costs, settings.capacity_share, settings.volume, arrival, bootstraps,
            current, goal if settings.has_goal else None,
        )  # fmt: skip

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
    def weights(self) -> Array:
        """How many cases each row stands for."""
        return np.where(self.rare, 1.0, self.experiment.common_weight)

    @cached_property
    def cases(self) -> float:
        return float(self.rare.sum() + self.experiment.common_weight * (~self.rare).sum())

    @property
    def goal_only(self) -> bool:
        return self.goal is not None and not self.goal.priced

    @cached_property
    def current_policy(self) -> Policy:
        """Today's flags stand as they are, unless they are more than the capacity allows."""
        flagged = 0 if self.current is None else self.weights[self.current].sum()
        return AboveHalf(self.capacity if flagged > (self.capacity or 1) * self.cases + 1 else None)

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
        cv, weights = self.experiment.cv, self.weights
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
        current, policy = self.current, self.current_policy
        if current is not None:
            caseload = self.caseload(current.astype(float))
            current = policy.fit(caseload).predict(caseload)
        limited = policy.capacity is not None
        return CostEvaluator(
            self.rare, costs, weight, float(reach), self.bootstraps, current, limited
        )

    def caseload(self, risks: Array, fee: float = 0.0) -> Caseload:
        return Caseload(risks, self.costs, self.batches, fee=fee)

    def cross_validate(self, scorer: Scorer, inputs: Array, fee: float = 0.0) -> Contender:
        """`inputs` are for all rows, graded or not."""
        cv, rare = self.experiment.cv, self.experiment.rare
        risks, tested = cv.predict(scorer, inputs, rare), cv.fold[0] >= 0
        return Contender(scorer.fit(inputs[tested], rare[tested]), self.caseload(risks, fee))

    def grade(self, caseload: Caseload, policy: Policy | None = None) -> Graded:
        """Under this evaluator's terms, and by the goal or the costs unless told otherwise."""
        if caseload.costs is not self.costs or caseload.batches is not self.batches:
            caseload = caseload.under(self.costs, self.batches)
        attained = other = None
        if self.goal and not policy:
            policy, attained, other = self.goal.fit(caseload, self.capacity)
        else:
            policy = (policy or ExpectedGain(self.capacity)).fit(caseload)
        flags, fee = policy.predict(caseload), caseload.fee
        if self.goal and not attained:
            attained = self.goal.attained(flags)
        draws = self.pricing.draws(flags, policy.shadow_price, fee)
        performance = self.pricing.performance(flags, draws, fee)
        return Graded(policy, flags, draws, performance, fee, attained, other)

    def merit(self, graded: Graded) -> tuple[bool, float]:
        """The higher the better: meeting the goal, and then what is to be made of it."""
        goal, attained, result = self.goal, graded.attained, graded.performance
        if goal and attained and not attained.met:
            recall = min(attained.recall - (goal.min_recall or 0), 0)
            return False, recall + min(attained.precision - (goal.min_precision or 0), 0)
        if goal and not goal.priced:
            return True, -result.flagged if goal.min_recall else result.caught
        return True, -result.cost

    def compare(self, one: Graded, other: Graded, level: float = CONFIDENCE) -> Comparison:
        """Whether one rule is clearly better than another on the same rows."""
        lines = [each.policy.line for each in (one, other) if isinstance(each.policy, AboveLine)]
        if len(lines) == 2:
            # Where a goal's line falls is partly luck. A rule that flags more but catches more is
            # no worse, at the costs for which such a line is the right one.
            pricing = self._priced_for(sum(lines) / 2)
            ours, theirs = (pricing.draws(each.flags, fee=each.fee) for each in (one, other))
            return pricing.compare(ours, theirs, level)
        if one.meets_goal != other.meets_goal:
            return "better" if one.meets_goal else "worse"
        if not (self.goal and self.goal_only):
            return self.pricing.compare(one.draws, other.draws, level)
        if self.goal.min_recall:
            lead = self.pricing.change(other.flags, one.flags, [0, 1])
        else:
            lead = self.pricing.change(one.flags, other.flags, [1])
        return "better" if lead.low > 0 else "worse" if lead.high < 0 else "tie"

    def _priced_for(self, line: float) -> CostEvaluator:
        line = float(np.clip(line, *PRICED_LINES))
        alarm = float(self.costs.false_alarm.mean()) or 1.0
        costs = Costs.of([np.array(each) for each in (alarm * (1 - line) / line, alarm, 0.0)], 1)
        return replace(self.pricing, costs=costs, current=None)

    def bill(self, graded: Graded) -> Bill:
        result = graded.performance
        named = {
            "baseline": self.pricing.baseline,
            "savings": result.savings,
            "saved": result.saved,
            "fee": graded.fee,
        }
        return Bill.model_validate(self.pricing.bill(graded.flags) | named)

    def rank(self, scores: Array, probabilities: bool = True) -> Ranking:
        """Scores are `[repeat, graded row]`. A single row of them takes the first folds."""
        size = scores.shape[1]
        folds = [
            rows + r * size for r, each in enumerate(self.folds[: len(scores)]) for rows in each
        ]
        return metrics.rank(scores, self.rare, folds, self.experiment.common_weight, probabilities)
