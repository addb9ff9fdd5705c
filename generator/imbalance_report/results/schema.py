"""Every figure in a report, and its JSON."""

import json
from pathlib import Path
from typing import Literal, Self

from ..errors import InputError
from ..settings import Wording
from .decision import Advice, Decision, Prices, Workload
from .figures import Bin, Comparison, Interval, Performance, Ranking, Record, Spread, Unit
from .migrations import FORMAT_VERSION, migrate

Severity = Literal["serious", "warning", "note", "passed", "skipped"]
Rebalancing = Literal["helped", "helped_weaker", "no_gain", "untested"]
Band = Literal["balanced", "mild", "imbalanced", "severe"]


class Dummy(Performance):
    roc_auc: float


class ColumnNote(Record):
    """How a used column was read."""

    name: str
    kind: str
    missing: int
    unreadable: int
    respelt: int
    read_as: str | None


class Data(Record):
    name: str | None
    sha256: str
    simulated: bool
    target: str
    positive_label: str
    other_labels: list[str]
    two_labels: bool
    rows: int
    positives: int
    imbalance_ratio: float
    band: Band
    prevalence: float | None
    rows_read: int
    rows_set_aside: dict[str, int]
    columns_used: list[str]
    columns_set_aside: dict[str, str]
    columns: list[ColumnNote]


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
    # Tested rows that it gave no score. They count as not flagged.
    unscored: int = 0


class Driver(Record):
    column: str
    importance: float
    unit: Unit | None
    bins: list[Bin]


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


class Segment(Record):
    column: str
    unit: Unit | None
    groups: list[SegmentMetrics]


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
    common_sampled: int | None


class Finding(Record):
    code: str
    severity: Severity
    columns: list[str] = []
    figures: dict[str, float] = {}
    # The segment that it is about, within the first of `columns`.
    group: Bin | None = None


class Run(Record):
    date: str
    options: dict[str, str | float | int | bool | list[str]]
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
    anomalies: list[Workload]
    drivers: list[Driver]
    segments: list[Segment]
    timeline: Timeline | None
    learning: list[LearningPoint]
    findings: list[Finding]
    other_checks: list[Finding]
    logo: Logo | None = None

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
