"""Promised against delivered, on later files, and the editions that went before."""

import math
from typing import Literal, Self

from .decision import Action, Baseline, Reason
from .figures import Interval, Record

Standing = Literal["kept", "short", "unclear"]
MeasureName = Literal["saved", "savings", "recall", "precision"]
CauseCode = Literal["rate", "cases", "behaviour", "fewer_hits"]
# In standard errors. A shortfall must be surer than 97.5%, as two measures can show one.
SHORT_ERRORS, KEPT_ERRORS = 2.1, 1.645
# As shares of a promised saving: a shortfall that is too small to matter, the most that still
# counts as kept, and the most that chance may be hiding then. A goal has no such slack.
TRIVIAL, TOLERATED, HIDDEN = 0.1, 0.2, 0.5
# A goal counts as kept only if chance cannot be hiding a gap of this size.
HIDDEN_FROM_A_GOAL = 0.12
# A team would feel this many times more flags, or fewer.
OTHER_WORKLOAD = 1.5


class Measure(Record):
    """One thing that was promised, with the standard errors of the promise and of the file."""

    promised: float
    delivered: float
    promise_error: float
    file_error: float
    # What it is a mean over, for adding files up.
    weight: float
    is_goal: bool = False

    @property
    def margin(self) -> float:
        return SHORT_ERRORS * math.hypot(self.promise_error, self.file_error)

    @property
    def standing(self) -> Standing:
        size, shortfall = 0 if self.is_goal else self.promised, self.promised - self.delivered
        if shortfall > max(self.margin, TRIVIAL * size):
            return "short"
        hidden = HIDDEN_FROM_A_GOAL if self.is_goal else HIDDEN * size
        sure = shortfall + KEPT_ERRORS * self.file_error <= hidden
        return "kept" if sure and shortfall <= TOLERATED * size else "unclear"

    @classmethod
    def together(cls, parts: list[Self]) -> Self:
        """The files' luck evens out. The promise's does not: it is the same promise each time."""
        weight = sum(part.weight for part in parts)
        means = {
            name: sum(getattr(part, name) * part.weight for part in parts) / weight
            for name in ("promised", "delivered", "promise_error")
        }
        error = math.hypot(*(part.file_error * part.weight for part in parts)) / weight
        return cls(**means, file_error=error, weight=weight, is_goal=parts[0].is_goal)


def standing_of(measures: dict[MeasureName, Measure]) -> Standing:
    standings = {each.standing for each in measures.values()}
    return "short" if "short" in standings else "kept" if standings == {"kept"} else "unclear"


class Yield(Record):
    """Totals for one file. `saved` is None where no costs were given."""

    caught: float
    missed: float
    false_alarms: float
    saved: float | None
    savings: float | None

    @property
    def flagged(self) -> float:
        return self.caught + self.false_alarms


class Cause(Record):
    code: CauseCode
    # What it did to the saving.
    saved: float | None


class Shift(Record):
    """The share of a column's rows that moved, and that times the column's importance."""

    column: str
    moved: float
    weighted: float


class FollowUp(Record):
    name: str
    standing: Standing
    step: Literal["carry_on", "move_line", "rebuild"]
    date: str
    sha256: str
    # Of the results whose rule was run.
    stamp: str
    rows: int
    rows_set_aside: dict[str, int]
    # What the rows stand for, which is more where the file is a sample.
    cases: float
    flagged: float
    # Whose outcomes are known.
    known: Literal["all", "flagged", "some", "none"]
    # Among the flagged cases whose outcome is known: the real ones, and the others.
    confirmed: int
    cleared: int
    baseline: Baseline
    promised: Yield
    delivered: Yield
    measures: dict[MeasureName, Measure]
    # The main one first.
    causes: list[Cause]
    shifts: list[Shift]
    # `unreviewed`: rows marked as fine were taken as not known. `acting`: it can change outcomes,
    # and `acted`: that would explain the shortfall. `pooled`: the money is approximate.
    doubts: list[Literal["unreviewed", "acting", "acted", "pooled"]]
    # Counted as new cases, although training or another follow-up had the same ID.
    rows_with_old_ids: int = 0
    # The later follow-up whose file had other outcomes for these rows.
    revised_by: str | None = None

    @property
    def estimated(self) -> tuple[str, ...]:
        """The parts of `delivered` that rest on the model's own risks."""
        parts = {"all": (), "flagged": ("missed", "savings")}
        return parts.get(self.known, tuple(Yield.model_fields))

    @property
    def adds_up(self) -> bool:
        """Whether it enters the running total: at least the flagged cases' outcomes are known."""
        return self.known in ("all", "flagged")

    @property
    def workload_is_off(self) -> bool:
        fewer, more = sorted((self.flagged, self.promised.flagged))
        return more > OTHER_WORKLOAD * fewer and more - fewer > 3 * math.sqrt(more)

    def rate(self, of: Yield) -> float:
        return (of.caught + of.missed) / self.cases


class RunningTotal(Record):
    count: int
    standing: Standing
    cases: float
    promised: Yield
    delivered: Yield
    estimated: tuple[str, ...]

    @classmethod
    def of(cls, follow_ups: list[FollowUp]) -> Self | None:
        counted = [each for each in follow_ups if each.adds_up]
        if len(counted) < 2:
            return None

        def total(parts: list[Yield]) -> Yield:
            sums = {
                name: sum(getattr(part, name) or 0 for part in parts) for name in Yield.model_fields
            }
            return Yield.model_validate(
                sums | {"savings": None} | ({"saved": None} if parts[0].saved is None else {})
            )

        names = dict.fromkeys(name for each in counted for name in each.measures)
        measures = {
            n: Measure.together([e.measures[n] for e in counted if n in e.measures]) for n in names
        }
        standing = standing_of(measures)
        doubtful = standing == "short" and any("acted" in each.doubts for each in counted)
        return cls(
            count=len(counted),
            standing="unclear" if doubtful else standing,
            cases=sum(each.cases for each in counted),
            promised=total([each.promised for each in counted]),
            delivered=total([each.delivered for each in counted]),
            estimated=max((each.estimated for each in counted), key=len),
        )


class Edition(Record):
    """The headline figures of a build. Savings are None where it promised none."""

    date: str
    table: str | None
    rows: int
    rate: float
    action: Action
    reason: Reason
    baseline: Baseline
    savings: Interval | None
    # For each case, where costs were given.
    saved: Interval | None
    recall: float
    flagged_share: float
    columns: list[str]
    follow_ups: list[FollowUp]
