"""The saved rule, unchanged, on later or outside cases."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..dataset.cases import Cases
from ..dataset.new_rows import NewRows, measured
from ..dataset.outcome import Meanings
from ..errors import InputError
from ..evaluation.delivery import NEARLY_ALL, Delivery, whose_are_known
from ..evaluation.disclosure import Pools
from ..evaluation.promise import Promise
from ..models.stacker import reweigh
from ..policy.caseload import Batches, Caseload
from ..policy.costs import Costs
from ..policy.policies import AboveHalf
from ..results import SMALLEST_GROUP, FollowUp, Results, Shift, standing_of
from ..results.history import with_follow_up
from ..settings import FollowUpSettings
from ..tables.cells import NO, NO_VALUE, YES
from ..tables.files import Source, fingerprint
from ..tables.table import Table
from ..values import as_typed
from .counted_rows import CountedRows, Overlap, Seen
from .rule import Rule
from .saved_model import SavedModel

# Where so many real cases are expected and none is recorded, nobody looked: chance is 1 in 1,000.
EXPECTED_UNSEEN = 7
# Outcomes are missing whatever the flag if their shares among flagged and other rows are this near.
UNRELATED = 0.1
MOST_SHIFTS = 5


def follow_up(
    saved: SavedModel,
    results: Results,
    source: Source,
    settings: FollowUpSettings,
    counted: CountedRows,
) -> Results:
    """With this follow-up, whose rows are entered in `counted`."""
    if not (promise := saved.promise):
        raise InputError(
            "This report advises no rule, so there is no promise to follow. Build it again on "
            "the newer rows."
        )
    name, digest = _name(source, settings), fingerprint(source)
    earlier = {}
    for each in results.follow_ups:
        if each.name.casefold() == name.casefold():
            continue
        if each.sha256 == digest:
            raise InputError(
                f"This file is already there as {each.name!r}. To replace that, give it as --name."
            )
        if each.adds_up and each.stamp == results.stamp and each.sha256 in counted:
            earlier[each.name] = counted[each.sha256]
    reader = saved.rule.reading(settings.reading_changes).reader
    [table] = reader.tables(source, None, [saved.meanings.column])
    overlap = Overlap(table, reader.reading, Seen(saved.learned_rows, saved.learned_ids), earlier)
    unseen, judge = overlap.unseen(), partial(_judge, saved, promise, results, settings)
    for each in results.follow_ups:
        # Outcomes come in late, so a file that repeats a whole follow-up has the last word on it.
        if each.name in earlier and overlap.counted[each.name].sum() == each.rows:
            again = judge(overlap.part(overlap.counted[each.name]), each.name, each.sha256)
            if again.known in ("all", each.known) and _counts(again) != _counts(each):
                kept = {"rows_set_aside": each.rows_set_aside, "revised_by": name}
                results = with_follow_up(results, again.model_copy(update=kept))
    added = judge(unseen, name, digest)
    counted[digest] = overlap.seen_in(unseen)
    old_ids = {"rows_with_old_ids": overlap.with_old_ids(unseen)}
    return with_follow_up(results, added.model_copy(update=old_ids))


def _counts(each: FollowUp) -> tuple[int, int, int]:
    return each.confirmed, each.cleared, round(each.delivered.missed)


def _judge(
    saved: SavedModel,
    promise: Promise,
    results: Results,
    settings: FollowUpSettings,
    table: Table,
    name: str,
    digest: str,
) -> FollowUp:
    """Rows without an outcome may be taken out of the table."""
    delivery, doubts = _LaterFile.score(saved, promise, results, table, settings).deliver()
    standing, causes = standing_of(delivery.measures), delivery.causes
    if results.costs.success_rate < 1 and not settings.not_acted:
        doubts.append("acting")
        if standing == "short" and delivery.could_be_the_acting():
            standing, causes, doubts = "unclear", [], [*doubts, "acted"]
    step = "rebuild" if standing == "short" else "carry_on"
    has_a_line = not promise.simple and saved.rule.scorer is None
    if [each.code for each in causes if (each.saved or -1) < 0] == ["rate"] and has_a_line:
        step = "move_line"
    return FollowUp.model_validate(
        delivery.figures()
        | {"name": name, "date": date.today().isoformat(), "sha256": digest, "stamp": results.stamp}
        | {"standing": standing, "causes": causes, "step": step, "doubts": doubts}
        | {"rows_set_aside": dict(table.set_aside)}
    )


def _name(source: Source, settings: FollowUpSettings) -> str:
    if name := (settings.name or "").strip():
        return name
    if isinstance(source, Path):
        return as_typed(source.name.split(".")[0] or source.name)
    raise InputError("Give the follow-up a name, such as name='March'.")


@dataclass(frozen=True, eq=False)
class _LaterFile:
    promise: Promise
    results: Results
    settings: FollowUpSettings
    rule: Rule
    table: Table
    cases: Cases
    outcomes: Array
    # The promised rule, and the risks that its flags go by.
    promised_rule: Rule
    risks: Array
    probabilities: Array

    @classmethod
    def score(
        cls,
        saved: SavedModel,
        promise: Promise,
        results: Results,
        table: Table,
        settings: FollowUpSettings,
    ) -> "_LaterFile":
        changes = settings.reading_changes
        rule, promised = saved.rule.reading(changes), saved.chosen(promise.simple).reading(changes)
        rows: NewRows = rule.reader.rows_of(table)
        rule.reader.compare(
            {n: measured(c, rule.reader.layout) for n, c in rows.cases.columns.items()}, table.name
        )
        if not rule.can_flag(rows.cases) and results.today:
            raise InputError(f"{table.name} lacks {results.today.column!r}, the flags to follow.")
        probabilities, risks = rule.risks(rows.cases)
        if promise.simple:
            risks = promised.risks(promised.reader.rows_of(table).cases)[1]
        probabilities = np.nan_to_num(probabilities, nan=results.decision.rate)
        outcomes = _outcomes(table, saved.meanings, settings)
        return cls(
            promise,
            results,
            settings,
            rule,
            table,
            rows.cases,
            outcomes,
            promised,
            risks,
            probabilities,
        )

    def deliver(self) -> tuple[Delivery, list[str]]:
        weight, cases, doubts = self._common_weight(), self.cases, []
        costs = Costs.of(cases.amounts, self.rule.success_rate)
        batches = self._batches(np.where(self.outcomes == 1, 1, weight))
        flags = self.promised_rule.policy.predict(Caseload(self.risks, costs, batches))
        today = cases.scores.get(self.results.today.column) if self.results.today else None
        likely, outcomes = reweigh(self.probabilities, 1 / weight), self.outcomes
        # The rule's flags, today's or none at all may be the only cases that anyone looked at.
        for looked_at in np.zeros(len(flags), bool), flags, flags if today is None else today > 0:
            unseen = ~looked_at & (outcomes == 0)
            if not (outcomes[~looked_at] == 1).any() and likely[unseen].sum() >= EXPECTED_UNSEEN:
                outcomes, doubts = np.where(unseen, np.nan, outcomes), ["unreviewed"]

        kept = _representative(outcomes, flags)
        self.table.remove(~kept, "no_outcome")
        claim, blind = self.promise.claims[0], np.array(self.promise.reach)
        of_today = claim.baseline in ("current", "current_limited")
        if whose_are_known(outcomes[kept], flags[kept]) == "flagged" or (
            of_today and today is None
        ):
            claim = self.promise.claims[-1]
        if claim.baseline == "nobody":
            blind = np.array(0)
        elif of_today and today is not None:
            limit = self.results.costs.capacity if claim.baseline == "current_limited" else None
            blind = AboveHalf(limit).predict(Caseload(np.nan_to_num(today), costs, batches))[kept]

        costs, outcomes, flags = costs[kept], outcomes[kept], flags[kept]
        if costs.per_row:
            sides = [outcomes == 1, flags, np.isnan(outcomes)]
            costs = Pools.of(costs, sides).apply(costs)
            sizes = np.bincount(2 * sides[0] + flags)
            doubts += ["pooled"] * bool(((sizes > 0) & (sizes < SMALLEST_GROUP)).any())
        priced = not self.results.costs.assumed
        delivery = Delivery(
            self.promise,
            claim,
            outcomes,
            flags,
            blind,
            likely[kept],
            costs,
            weight,
            priced,
            self._shifts(),
        )
        return delivery, doubts

    def _common_weight(self) -> float:
        known, data = self.outcomes[~np.isnan(self.outcomes)], self.results.data
        rate = float(known.mean()) if len(known) == len(self.outcomes) else 0
        if real := self.settings.prevalence:
            if not 0 < rate < 1:
                raise InputError("--prevalence needs an outcome in every row, of both kinds.")
            return (1 - real) / real * rate / (1 - rate)
        if (
            data.prevalence
            and data.rate > 3 * data.prevalence
            and rate**2 > data.rate * data.prevalence
        ):
            raise InputError(
                f"The report's real rate is {data.prevalence:.2%}, and {self.table.name} has "
                f"{rate:.2%}. Give its real rate as --prevalence, whether or not it is a sample."
            )
        return 1.0

    def _batches(self, weights: Array) -> Batches:
        """Of the size that was tested, and in time order if the file has one."""
        size, time = (
            self.results.costs.batch,
            self.cases.columns.get(self.results.validation.time or ""),
        )
        if not size:
            return Batches.one(weights)
        arrival = np.random.default_rng(0).permutation(len(weights))
        if time:
            arrival = arrival[np.argsort(time.values[arrival], kind="stable")]
        return Batches.of_size(size, arrival, weights)

    def _shifts(self) -> list[Shift]:
        """Weighted by what the model leans on. An audited score or an amount counts in full."""
        reader, shifts = self.rule.reader, []
        importance = {driver.column: driver.importance for driver in self.results.drivers}
        importance |= dict.fromkeys(
            [*reader.costs.columns, *(each.column for each in reader.audited)], 1
        )
        for name, profile in reader.profiles.items():
            column = self.cases.columns.get(name)
            if column and name in importance and reader.is_timeless(column):
                moved = profile.shift(measured(column, reader.layout))
                shifts.append(Shift(column=name, moved=moved, weighted=moved * importance[name]))
        return sorted(shifts, key=lambda each: -each.weighted)[:MOST_SHIFTS]


def _outcomes(table: Table, meanings: Meanings, settings: FollowUpSettings) -> Array:
    """NaN where they are not known, as all are in a file without the column."""
    if not (name := table.find(meanings.column)):
        return np.full(len(table.frame), np.nan)
    if settings.blank_means_no:
        meanings = replace(meanings, of_label=dict.fromkeys(NO_VALUE, 0.0) | meanings.of_label)
    outcomes = meanings.read(table.frame[name], settings.unknown, table.name)
    if not settings.reviewed:
        return outcomes
    answers = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO | NO_VALUE, 0.0)
    cells = table.frame[table.column(settings.reviewed, "--reviewed")]
    reviewed = Meanings(settings.reviewed, answers).read(cells, (), table.name) == 1
    return np.where(reviewed, outcomes, np.nan)


def _representative(outcomes: Array, flags: Array) -> Array:
    """The rows to judge: those with an outcome, if they can stand for all, and otherwise all."""
    known = ~np.isnan(outcomes)
    shares = [known[side].mean() for side in (flags, ~flags) if side.any()]
    # Where only the real cases were written down, the rest are missing for a reason.
    both = (outcomes == 0).sum() > (outcomes == 1).sum() or min(shares) >= NEARLY_ALL
    unrelated = max(shares) - min(shares) <= UNRELATED * max(shares)
    return (
        known if both and unrelated and known.sum() >= SMALLEST_GROUP else np.ones(len(known), bool)
    )
