"""Results by column, by group and by period."""

from itertools import pairwise
from typing import Literal

from .figures import Bin, Counts, Interval, Performance, Record, Unit

# A difference below this share of the whole is none, to a reader.
FLAT = 0.15


class Driver(Record):
    column: str
    importance: float
    unit: Unit | None
    bins: list[Bin]

    @property
    def riskiest(self) -> Bin:
        return max(self.bins, key=lambda each: each.rate)

    @property
    def safest(self) -> Bin:
        return min(self.bins, key=lambda each: each.rate)

    @property
    def trend(self) -> Literal["rising", "falling", "uneven", "flat"] | None:
        """How the rate goes with the column's values."""
        if len(self.bins) < 2:
            return None
        spread = self.riskiest.rate - self.safest.rate
        if spread <= FLAT * self.riskiest.rate:
            return "flat"
        ordered = [each.rate for each in self.bins if each.kind in ("range", "value")]
        steps = [after - before for before, after in pairwise(ordered)]
        if steps and self.unit is None and abs(sum(steps)) > spread / 2:
            if min(steps) > -FLAT * spread:
                return "rising"
            if max(steps) < FLAT * spread:
                return "falling"
        return "uneven"


class Reliance(Record):
    """The savings of our own model without its main column and those that say the same."""

    columns: list[str]
    savings: Interval
    # The share of the ROC AUC above 0.5 that is left.
    skill: float | None = None


class SegmentMetrics(Record):
    bin: Bin
    rare: int
    recall: Interval | None
    false_alarm_rate: Interval | None
    # Plainly worse than the rest: beyond chance, allowing for the number of groups, or not.
    worse: list[Literal["recall", "false_alarm_rate"]]
    maybe_worse: list[Literal["recall", "false_alarm_rate"]] = []
    # The p-value of its clearest plain gap.
    chance: float = 1.0

    @property
    def caught(self) -> int:
        return round(self.recall.value * self.rare) if self.recall else 0

    @property
    def false_alarms(self) -> int:
        rate = self.false_alarm_rate
        return round(rate.value * (self.bin.rows - self.rare)) if rate else 0


class Segment(Record):
    column: str
    unit: Unit | None
    groups: list[SegmentMetrics]

    def elsewhere(self, group: SegmentMetrics) -> Counts:
        """The other groups together, in rows."""
        others = [each for each in self.groups if each is not group]
        rare, caught = sum(each.rare for each in others), sum(each.caught for each in others)
        common, alarms = sum(e.bin.rows for e in others) - rare, sum(e.false_alarms for e in others)
        return Counts(
            caught=caught, missed=rare - caught, false_alarms=alarms, cleared=common - alarms
        )

    @property
    def worst(self) -> SegmentMetrics | None:
        """The group with the clearest plain gap. Missed cases come before false alarms."""
        gapped = [group for group in self.groups if group.worse or group.maybe_worse]
        return min(
            gapped, key=lambda g: (not g.worse, "recall" not in g.worse, g.chance), default=None
        )


class Period(Record):
    start: float
    end: float
    rows: int
    rare: int
    rate: float
    recall: float | None = None
    savings: float | None = None
    roc_auc: float | None = None


class Timeline(Record):
    """Results by period. With `dated`, times are seconds since 1970."""

    dated: bool
    periods: list[Period]
    shuffled: Performance | None
