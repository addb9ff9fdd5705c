"""The simple rule: found inside each fold to be graded, and on all rows to be printed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..models.conditions import Binned
from ..models.encoding import strength
from ..models.rule_search import search
from ..models.simple_rule import LineScorer
from ..models.stacker import reweigh
from ..policy.costs import Costs
from ..policy.policies import AboveLine
from ..results import SMALLEST_GROUP, Condition
from ..validation.splits import bounded_sample
from . import disclosure
from .evaluator import PRICED_LINES, Contender, Evaluator, Graded

# A rule learns from the model's risks as well as from the outcomes, which are far noisier.
MODEL_SHARE = 0.7
# In a wider table, so many columns are cut into bins for each fold.
MOST_COLUMNS = 40
# A few lines are coarser than a model, so they may have to aim further to meet a goal.
AIMS = (1, 1.6, 2.5, 4, 8)


def find_simple_rule(
    dataset: Dataset, risks: Array, model: Graded, costs: Costs, evaluator: Evaluator
) -> Contender | None:
    """`risks` and `costs` are for all rows. `model` is our own, with the line that it was given."""
    if not (names := disclosure.rule_columns(dataset)):
        return None
    finder = _Finder(dataset, names, risks, costs, model.policy.shadow_price, evaluator)
    cv, goal = evaluator.experiment.cv, evaluator.goal
    tested, graded = cv.fold[0] >= 0, np.flatnonzero(cv.graded)
    if goal and isinstance(model.policy, AboveLine):
        line = float(np.clip(model.policy.line, *PRICED_LINES))
        for aim in AIMS:
            miss = (1 - line) / line * (aim if goal.min_recall else 1 / aim)
            finder = replace(finder, costs=Costs.of([*map(np.array, (miss, 1.0, 0.0))], 1))
            rule = finder.fit(tested)
            if goal.attained(rule.predict(rule.first_match(dataset.columns, graded)) > 0).met:
                break
    else:
        rule = finder.fit(tested)
    held_out = np.empty(len(graded))
    for fold in cv.folds:
        unseen, other = cv.fold[0, graded] == fold, finder.fit(cv.calibration_rows(fold))
        held_out[unseen] = other.predict(other.first_match(dataset.columns, graded[unseen]))
    return Contender(rule, evaluator.caseload(held_out))


@dataclass(frozen=True, eq=False)
class _Finder:
    dataset: Dataset
    names: list[str]
    risks: Array
    costs: Costs
    # What a place on a full list is worth.
    shadow_price: float
    evaluator: Evaluator

    @cached_property
    def sample(self) -> tuple[Array, float]:
        """The rows that are searched, and the share of the common ones among them."""
        experiment = self.evaluator.experiment
        tested = np.flatnonzero(experiment.cv.fold[0] >= 0)
        return bounded_sample(tested, experiment.rare, np.random.default_rng(experiment.seed))

    @cached_property
    def binned(self) -> dict[str, Binned]:
        return {}

    def fit(self, seen: Array) -> LineScorer:
        (sample, kept), dataset = self.sample, self.dataset
        places = np.flatnonzero(seen[sample])
        rows, common_weight = sample[places], self.evaluator.experiment.common_weight
        rare, weight, costs = dataset.rare[rows], common_weight / kept, self.costs[rows]
        # As likely to be rare as it is among these rows, where a common one stands for `weight`.
        likely = MODEL_SHARE * reweigh(self.risks[rows], 1 / weight) + (1 - MODEL_SHARE) * rare
        weights = likely + (1 - likely) * weight
        gains = likely * costs.benefit - (1 - likely) * weight * costs.false_alarm
        names = self._strongest(rows)
        for name in set(names) - self.binned.keys():
            column = dataset.columns[name]
            self.binned[name] = Binned.of(replace(column, values=column.values[sample]))
        found = search(
            [self.binned[name] for name in names],
            places,
            gains - self.shadow_price * weights,
            weights,
            self.evaluator.capacity or 1,
        )
        return self._tidied(
            LineScorer(found.lines, found.excepting, common_weight, np.empty(0)), seen
        )

    def _strongest(self, rows: Array) -> list[str]:
        if len(self.names) <= MOST_COLUMNS:
            return self.names
        dataset, allowed = self.dataset, set(self.names)
        sources = dataset.layout.numeric_sources + dataset.layout.categories
        order = np.argsort(-strength(dataset.features[rows], dataset.rare[rows]), kind="stable")
        ranked = [*dataset.costs.columns, *(sources[place] for place in order)]
        return [name for name in dict.fromkeys(ranked) if name in allowed][:MOST_COLUMNS]

    def _tidied(self, rule: LineScorer, seen: Array) -> LineScorer:
        """The clearest line first, and none that the others leave too few rows to publish."""
        columns, rows = self.dataset.columns, np.flatnonzero(seen)
        rare = self.dataset.rare[rows]
        lines: list[list[Condition]] = []

        def clarity(line: list[Condition]) -> float:
            matched = replace(rule, lines=[line]).first_match(columns, rows) == 0
            return float(rare[matched].mean() * (1 if rule.excepting else -1))

        for line in sorted(rule.lines, key=clarity):
            first = replace(rule, lines=[*lines, line]).first_match(columns, rows)
            if (first == len(lines)).sum() >= SMALLEST_GROUP:
                lines.append(line)
        rule = replace(rule, lines=lines)
        return rule.fit(rule.first_match(columns, rows), rare)
