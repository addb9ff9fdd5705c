"""A later file held against the promise: what came of it, whether that suffices, and if not why."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..arrays import Array
from ..policy.costs import Costs
from ..results import Cause, CauseCode, Measure, MeasureName, Shift, Yield, standing_of
from .promise import Claim, Promise, Tally

Known = Literal["all", "flagged", "some", "none"]
# With outcomes for this share of some rows, the few others change nothing.
NEARLY_ALL = 0.95
# The cases have changed if this share of a column's rows moved, beyond what the rate explains.
MOVED = 0.05
# Beside the main cause, one is named if it accounts for this share as much.
WORTH_NAMING = 0.25


@dataclass(frozen=True, eq=False)
class Delivery:
    promise: Promise
    claim: Claim
    # 1, 0, or NaN where it is not known.
    outcomes: Array
    flags: Array
    # How far the baseline acts on each row.
    blind: Array
    # The model's, with the rate's in place of any that it lacks.
    risks: Array
    costs: Costs
    # What a common row counts for, where the file is a sample.
    common_weight: float
    priced: bool
    shifts: list[Shift]

    @cached_property
    def known(self) -> Known:
        return whose_are_known(self.outcomes, self.flags)

    def _by_row(self, likely: Array) -> Tally:
        classes = np.array([(1 - likely) * self.common_weight, likely])
        return Tally.by_row(classes, self.flags, self.blind, self.costs, self.promise.fee)

    @cached_property
    def rows(self) -> Tally:
        """A case whose outcome is not known counts by its risk, and never as innocent."""
        return self._by_row(np.where(np.isnan(self.outcomes), self.risks, self.outcomes))

    @cached_property
    def delivered(self) -> Tally:
        return self.rows.summed()

    @cached_property
    def promised(self) -> Tally:
        return self.claim.tally.sized(self.delivered.cases.sum())

    @cached_property
    def measures(self) -> dict[MeasureName, Measure]:
        knowable: dict[Known, tuple[MeasureName, ...]] = {
            "all": ("saved", "savings", "recall", "precision"),
            "flagged": ("saved", "precision"),
        }
        goals, saves = self.promise.goals, self.promised.value("saved") > 0
        promised = [*goals, *(self.claim.errors if saves and (self.priced or not goals) else ())]
        names = [name for name in knowable.get(self.known, ()) if name in promised]
        return {n: self._measure(n) for n in names if self.delivered.ratio(n)[1] > 0}

    def _measure(self, name: MeasureName) -> Measure:
        goal, weight = self.promise.goals.get(name), float(self.delivered.ratio(name)[1])
        promised, own_error = goal or self.promised.value(name), self.claim.errors.get(name, 0)
        above, below = self.rows.ratio(name)
        seen = (
            np.sqrt(
                ((above - (promised if goal else self.delivered.value(name)) * below) ** 2).sum()
            )
            / weight
        )
        if goal:
            seen = np.sqrt(goal * (1 - goal) * (below**2).sum()) / weight
        # A file that catches little looks steadier than it is, and its rows may come in waves.
        as_in_the_test = own_error * np.sqrt(
            self.claim.tally.cases.sum() / self.delivered.cases.sum()
        )
        return Measure(
            promised=promised,
            delivered=self.delivered.value(name),
            promise_error=own_error,
            file_error=max(seen, as_in_the_test),
            weight=weight,
            is_goal=goal is not None,
        )

    @cached_property
    def changed_columns(self) -> list[Shift]:
        """Fewer rare rows alone would move the columns by as much as the rate."""
        before, after = (e.cases[1] / e.cases.sum() for e in (self.promised, self.delivered))
        explained = abs(after - before) if self.known == "all" else 0
        return [shift for shift in self.shifts if shift.moved > MOVED + explained]

    @cached_property
    def causes(self) -> list[Cause]:
        """From promised to delivered in three steps: other cases, another rate, and the rest."""
        short = [name for name, each in self.measures.items() if each.standing == "short"]
        if not short:
            return []
        promised, delivered = self.promised, self.delivered
        changed = bool(self.changed_columns)
        expected = (
            self._by_row(self.risks).summed().sized(delivered.cases.sum()) if changed else promised
        )
        steps: dict[CauseCode, tuple[Tally, Tally]] = {"cases": (promised, expected)}
        if self.known == "all":
            rescaled = expected.at(delivered.cases)
            steps |= {"rate": (expected, rescaled), "behaviour": (rescaled, delivered)}
        else:
            steps["fewer_hits"] = expected, delivered
        effects = {
            code: after.value(short[0]) - before.value(short[0])
            for code, (before, after) in steps.items()
        }
        money = {
            code: float(after.ratio("saved")[0] - before.ratio("saved")[0])
            for code, (before, after) in steps.items()
        }
        main, *others = sorted(effects, key=effects.__getitem__)
        sizes = money if self.priced else effects
        named = [
            code
            for code in others
            if sizes[code] and abs(sizes[code]) >= WORTH_NAMING * abs(sizes[main])
        ]
        return [
            Cause(code=code, saved=money[code] if self.priced else None) for code in (main, *named)
        ]

    def could_be_the_acting(self) -> bool:
        """Whether there is no shortfall once the cases that acting averted are put back."""
        real, fine = (self.flags & (self.outcomes == outcome) for outcome in (1, 0))
        works = self.costs.success_rate
        if works == 1 or not fine.any():
            return False
        averted = min(real.sum() * works / (1 - works) / fine.sum(), 1)
        before = replace(self, outcomes=np.where(fine, averted, self.outcomes))
        # The few cases that were left stand for all, and so does their luck.
        widened = {
            name: each.model_copy(update={"file_error": each.file_error / (1 - works)})
            for name, each in before.measures.items()
        }
        return standing_of(widened) != "short"

    def figures(self) -> dict[str, Any]:
        """Those of a `FollowUp`."""

        def totals(tally: Tally) -> Yield:
            return Yield(
                caught=tally.flagged[1],
                missed=tally.cases[1] - tally.flagged[1],
                false_alarms=tally.flagged[0],
                saved=tally.ratio("saved")[0] if self.priced else None,
                savings=tally.value("savings") if self.priced or not self.promise.goals else None,
            )

        return {
            "rows": len(self.flags),
            "cases": self.delivered.cases.sum(),
            "flagged": self.delivered.flagged.sum(),
            "known": self.known,
            "confirmed": (self.flags & (self.outcomes == 1)).sum(),
            "cleared": (self.flags & (self.outcomes == 0)).sum(),
            "baseline": self.claim.baseline,
            "promised": totals(self.promised),
            "delivered": totals(self.delivered),
            "measures": self.measures,
            "shifts": self.changed_columns,
        }


def whose_are_known(outcomes: Array, flags: Array) -> Known:
    known = ~np.isnan(outcomes)
    if known.all():
        return "all"
    if flags.any() and known[flags].mean() >= NEARLY_ALL:
        return "flagged"
    return "some" if known.any() else "none"
