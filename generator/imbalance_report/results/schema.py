"""Every figure in a report, and its JSON."""

import hashlib
import json
from pathlib import Path
from typing import Literal, Self

from ..errors import InputError
from ..settings import Wording
from .breakdowns import Driver, Reliance, Segment, Timeline
from .data import Data
from .decision import Advice, Decision, Prices, Workload
from .figures import Bin, Comparison, Performance, Ranking, Record, Spread
from .follow_up import Edition, FollowUp, RunningTotal
from .migrations import FORMAT_VERSION, migrate
from .questions import Diagnostics, EventKind, Goal, Offer, Today
from .simple_rule import SimpleRule

Severity = Literal["serious", "warning", "note", "passed", "skipped"]
Rebalancing = Literal["helped", "helped_weaker", "no_gain", "untested"]
# Looking at unusual cases is worth advising if it finds this many, and that many times chance.
FEW, LIFT = 3, 2.5
# As many as a summary names.
MAIN_COLUMNS = 3


class Dummy(Performance):
    roc_auc: float


class PerformanceByFold(Performance):
    """A candidate at one cut-off."""

    spread: dict[str, Spread]


class Candidate(Ranking):
    model: str
    strategy: str
    status: Literal["ok", "skipped", "failed"]
    reason: str | None = None
    detail: str | None = None
    at_half: PerformanceByFold | None = None
    at_own: PerformanceByFold | None = None
    own_cutoff: float | None = None
    against_untreated: Comparison | None = None
    tied_with_best: bool = False
    # Under a goal: its place among the candidates, and whether it meets the goal.
    place: int | None = None
    meets_goal: bool | None = None


class Audit(Record):
    """The audited model. `Results.decision` holds it at its best cut-off."""

    column: str
    kind: Literal["probability", "ranking", "answers"]
    reversed: bool
    used_cutoff: float | None
    best_cutoff: float | None
    as_used: Performance | None
    as_given: Ranking
    own: Performance | None
    own_roc_auc: float | None
    own_standing: Comparison | None
    as_used_meets_goal: bool | None = None
    # Tested rows that it gave no score. They count as not flagged.
    unscored: int = 0


class LearningPoint(Record):
    """One point of the learning curve."""

    rare: int
    average_precision: Spread


class Validation(Record):
    folds: int
    repeats: int
    tested_rows: int
    tested_rare: int
    # The rare rows' worth as evidence: copies, and rows that cluster in groups, count for less.
    distinct_rare: int
    group: str | None
    groups: int | None
    time: str | None
    copies: int
    # Rows whose text repeats another's, but for numbers and punctuation.
    repeated_messages: int = 0
    common_sampled: int | None


class Finding(Record):
    code: str
    severity: Severity
    columns: list[str] = []
    figures: dict[str, float] = {}


class Run(Record):
    date: str
    options: dict[str, str | float | int | bool | list[str] | dict[str, float]]
    versions: dict[str, str]


class Logo(Record):
    suffix: Literal[".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif"]
    base64: str


class Results(Record):
    format_version: int = FORMAT_VERSION
    wording: Wording = Wording()
    run: Run
    data: Data
    costs: Prices
    validation: Validation
    dummy: Dummy
    candidates: list[Candidate]
    rebalancing: Rebalancing
    # The rate at which the candidates' risks are stated.
    candidates_rate: float
    decision: Decision
    advice: Advice
    audit: Audit | None
    goal: Goal | None = None
    simple_rule: SimpleRule | None = None
    today: Today | None = None
    offers: list[Offer] = []
    kinds: list[EventKind] = []
    diagnostics: Diagnostics | None = None
    # The user's own estimators in the rule, which keep it from being saved.
    unsaved_members: list[str] = []
    anomalies: list[Workload]
    drivers: list[Driver]
    reliance: Reliance | None = None
    segments: list[Segment]
    timeline: Timeline | None
    learning: list[LearningPoint]
    findings: list[Finding]
    other_checks: list[Finding]
    # Both are in the order in which they were added.
    follow_ups: list[FollowUp] = []
    editions: list[Edition] = []
    logo: Logo | None = None

    @property
    def goal_only(self) -> bool:
        """Whether a goal stands in place of costs, so that no page speaks of savings."""
        return self.goal is not None and self.costs.assumed

    @property
    def vendors(self) -> list[Offer]:
        """The ranked ones. The first is the one in `audit`."""
        return [offer for offer in self.offers if offer.kind == "vendor"]

    @property
    def caveats(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.code in self.advice.caveats]

    @property
    def serious_warnings(self) -> list[Finding]:
        """Those that the headline does not already give."""
        serious = (finding for finding in self.findings if finding.severity == "serious")
        return [finding for finding in serious if finding.code != self.advice.reason]

    @property
    def tables(self) -> list[tuple[str, list[Bin]]]:
        """Each table of rates by a column's values."""
        by_segment = [(s.column, [group.bin for group in s.groups]) for s in self.segments]
        return [(driver.column, driver.bins) for driver in self.drivers] + by_segment

    @property
    def public_columns(self) -> list[str]:
        """Those whose labels, values or ranges can be read in the report."""
        shown = {"label", "value", "range"}
        tabled = [name for name, bins in self.tables if any(b.kind in shown for b in bins)]
        timed = [self.validation.time] if self.validation.time else []
        ruled = [each.name for each in self.simple_rule.columns] if self.simple_rule else []
        return list(dict.fromkeys([self.data.target, *tabled, *ruled, *timed]))

    @property
    def rescaled(self) -> bool:
        """Whether the volume was changed after the capacity was tested in batches of another."""
        return bool(self.costs.capacity) and self.wording.volume != self.run.options.get("volume")

    @property
    def anomalies_help(self) -> bool:
        """Whether the most unusual cases hold clearly more than their share of the rare ones."""
        return any(e.caught >= max(FEW, LIFT * e.share * e.rare) for e in self.anomalies)

    @property
    def featured(self) -> tuple[Candidate, Candidate] | None:
        """The best rebalanced candidate, clear helpers first, and its twin without rebalancing."""
        costs = {
            (c.model, c.strategy): (c, c.at_own.cost if c.place is None else c.place)
            for c in self.candidates
            if c.at_own
        }
        treated = [pair for pair in costs.values() if pair[0].against_untreated]
        if not treated:
            return None
        best, _ = min(treated, key=lambda pair: (pair[0].against_untreated != "better", pair[1]))
        return best, costs[best.model, "none"][0]

    @property
    def rebalancing_beats_the_blend(self) -> bool:
        """Whether a candidate that rebalancing clearly helped is above the blend's range."""
        blend = self.audit.own if self.audit else self.decision
        best = self.featured[0].at_own if self.featured else None
        helped = self.rebalancing == "helped" and not (self.goal or self.decision.chosen)
        return bool(helped and best and blend and best.savings.value > blend.savings.high)

    @property
    def running_total(self) -> RunningTotal | None:
        return RunningTotal.of([each for each in self.follow_ups if each.stamp == self.stamp])

    @property
    def promise_is_broken(self) -> bool:
        """A shortfall stands until a later file keeps the promise, however many are unclear."""
        clear = [each.standing for each in self.follow_ups if each.standing != "unclear"]
        in_total = self.running_total is not None and self.running_total.standing == "short"
        return clear[-1:] == ["short"] or (in_total and self.follow_ups[-1].standing != "kept")

    @property
    def edition(self) -> Edition:
        advice, bill = self.advice, self.advice.bill
        return Edition(
            date=self.run.date,
            table=self.data.name,
            rows=self.data.rows,
            rate=self.data.prevalence or self.data.rate,
            action=advice.action,
            reason=advice.reason,
            baseline=self.decision.baseline,
            savings=bill.savings if bill else None,
            saved=bill.saved if bill and not self.costs.assumed else None,
            recall=advice.counts.caught / advice.counts.rare,
            flagged_share=advice.counts.flagged_share,
            columns=[driver.column for driver in self.drivers[:MAIN_COLUMNS]],
            follow_ups=self.follow_ups,
        )

    @property
    def stamp(self) -> str:
        """Ties a saved model to these figures, in any wording and in any later format."""
        facts = self.data.sha256, self.run.options, self.decision.caught, self.decision.false_alarms
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def save(self, path: Path) -> None:
        path.write_bytes(self.model_dump_json(indent=1).encode())

    @classmethod
    def load(cls, path: Path) -> Self:
        remedy = "Give a folder that `build` wrote, or build the report again."
        if not path.is_file():
            raise InputError(f"{path.parent} is not a folder with a {path.name}. {remedy}")
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] <= FORMAT_VERSION:
                return cls.model_validate(migrate(stored))
        except (ValueError, LookupError, TypeError, ArithmeticError):
            raise InputError(f"{path} is damaged or is not a report's results. {remedy}") from None
        raise InputError(f"{path} comes from a newer release. Upgrade imbalance-report.")
