"""The building blocks of results. Aggregates only; rates are fractions."""

import math
from typing import Literal

from pydantic import BaseModel, ConfigDict

# No published group, and no sum of amounts, rests on fewer rows than this.
SMALLEST_GROUP = 10
# Up to this many rare cases, a good model cannot be told from a lucky one.
TOO_FEW_CASES = 30
# The fewest events for an external validation, which ideally has 200 (Collins 2016).
ENOUGH_CASES = 100

Comparison = Literal["better", "tie", "worse"]
Unit = Literal["hour", "weekday", "date", "days_before", "length", "word"]
Line = list[tuple[float, float]]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Interval(Record):
    """An estimate with its 95% range."""

    value: float
    low: float
    high: float

    def could_equal(self, other: "Interval") -> bool:
        """Whether chance explains the gap between two independent estimates."""
        margins = ((each.high - each.low) / 2 for each in (self, other))
        return abs(self.value - other.value) <= math.hypot(*margins)


class Spread(Record):
    """The mean and standard deviation over folds."""

    mean: float
    sd: float


class Counts(Record):
    caught: int
    missed: int
    false_alarms: int
    cleared: int

    @property
    def rare(self) -> int:
        return self.caught + self.missed

    @property
    def flagged(self) -> int:
        return self.caught + self.false_alarms

    @property
    def total(self) -> int:
        return self.rare + self.common

    @property
    def common(self) -> int:
        return self.false_alarms + self.cleared

    @property
    def rate(self) -> float:
        return self.rare / self.total

    @property
    def flagged_share(self) -> float:
        return self.flagged / self.total


class Performance(Counts):
    """What a rule did on the tested rows. `cost` and `saved` are per case."""

    accuracy: float
    recall: float
    precision: float | None
    f1: float
    cost: float
    savings: Interval
    saved: Interval


class RiskBand(Record):
    predicted: float
    observed: Interval
    rows: int


class Ranking(Record):
    """How well scores sort the rows, whatever the cut-off."""

    roc_auc: float | None = None
    average_precision: float | None = None
    brier: float | None = None
    spread: dict[str, Spread] = {}
    precision_recall: Line = []
    roc: Line = []
    mean_risk: float | None = None
    calibration: list[RiskBand] = []


class Bin(Record):
    """Rows that share a value or a range (from `low`, and below `high`) of one column.

    A stand-in's label is a number in place of a value that could identify someone.
    """

    kind: Literal["label", "stand_in", "value", "range", "missing", "other"]
    label: str | None = None
    low: float | None = None
    high: float | None = None
    rows: int
    rate: float
