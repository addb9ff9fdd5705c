"""The simple rule as a scorer: a case's risk is the hit rate of the first line that it matches."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ..arrays import Array
from ..dataset.cases import Cases
from ..results import Condition
from ..tables.columns import Column
from .stacker import LEAST_RISK, reweigh


def holds(condition: Condition, column: Column, rows: Array | slice) -> Array:
    values, test = column.values[rows], condition.test
    if test in ("blank", "filled"):
        return np.isnan(values) ^ (test == "filled")
    if condition.number is not None:
        return values >= condition.number if test == "at_least" else values < condition.number
    places = [column.type.labels.index(label) for label in condition.labels]
    return np.isin(values, places, invert=test == "none_of")


@dataclass(eq=False)
class LineScorer:
    """It gives a risk of 0 to the cases that it does not flag."""

    lines: list[list[Condition]]
    excepting: bool
    common_weight: float
    # For each line, and then for the rest.
    hit_rates: Array
    kind: Literal["lines"] = "lines"

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each.column for line in self.lines for each in line))

    def first_match(self, columns: Mapping[str, Column], rows: Array) -> Array:
        """The line's place, or the number of lines where none matches."""
        first = np.full(len(rows), len(self.lines))
        for place, line in reversed(list(enumerate(self.lines))):
            first[np.all([holds(each, columns[each.column], rows) for each in line], 0)] = place
        return first

    def read(self, cases: Cases) -> Array:
        return self.first_match(cases.columns, np.arange(len(cases)))

    def fit(self, inputs: Array, rare: Array) -> Self:
        hits, sizes = (np.bincount(inputs, each, len(self.lines) + 1) for each in (rare, None))
        self.hit_rates = reweigh(hits / np.maximum(sizes, 1), self.common_weight)
        return self

    def predict(self, inputs: Array) -> Array:
        flagged = (inputs == len(self.lines)) == self.excepting
        return np.where(flagged, np.maximum(self.hit_rates[inputs], LEAST_RISK), 0.0)
