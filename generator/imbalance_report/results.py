"""Every figure in a report, and its JSON. Aggregates only; rates are fractions."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError
from .settings import Wording

FORMAT_VERSION = 1
# No category, segment or range with fewer rows than this is ever named.
SMALLEST_GROUP = 10
TOO_FEW_CASES = 30

Verdict = Literal["use", "uncertain", "do_not_use", "too_few_cases"]
Standing = Literal["better", "tie", "worse"]
Baseline = Literal["nobody", "everybody", "random"]
Severity = Literal["serious", "warning", "note", "passed", "skipped"]
Unit = Literal["hour", "weekday", "date", "days_before"]
Line = list[tuple[float, float]]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Interval(Record):
    """An estimate with its 95% range."""

    value: float
    low: float
    high: float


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
        return self.rare + self.false_alarms + self.cleared


class Outcome(Counts):
    """What a rule did on the tested rows. `cost` and `saved` are per case."""

    accuracy: float
    recall: float
    precision: float | None
    f1: float
    cost: float
    savings: Interval
    saved: Interval


class Dummy(Outcome):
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
    band: Literal["balanced", "mild", "imbalanced", "severe"]
    prevalence: float | None
    rows_read: int
    rows_set_aside: dict[str, int]
    columns_used: list[str]
    columns_set_aside: dict[str, str]
    columns: list[ColumnNote]


class Price(Record):
    """One cost: a fixed amount, or a column's mean over the rows that can incur it."""

    amount: float
    column: str | None = None


class Prices(Record):
    miss: Price
    false_alarm: Price
    catch: Price
    success_rate: float
    capacity: float | None
    assumed: bool

    @property
    def per_row(self) -> bool:
        return any(price.column for price in (self.miss, self.false_alarm, self.catch))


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


class Trial(Outcome):
    """A candidate at one cut-off."""

    spread: dict[str, Spread]


class Candidate(Ranking):
    model: str
    strategy: str
    status: Literal["ok", "skipped", "failed"]
    reason: str | None = None
    detail: str | None = None
    at_half: Trial | None = None
    at_own: Trial | None = None
    own_cutoff: float | None = None
    against_untreated: Standing | None = None
    tied_with_best: bool = False


class Stop(Record):
    """A place to draw the line, with running totals over the rows flagged up to it."""

    at: float
    caught: int
    false_alarms: int
    miss_cost: float
    catch_cost: float
    false_alarm_cost: float


class Workload(Counts):
    share: float


class WhatIf(Outcome):
    """The best rule under another miss cost (`setting` multiplies it) or another capacity."""

    setting: float
    verdict: Verdict


class Span(Record):
    """Multiples of the miss cost. An open end is None."""

    low: float | None
    high: float | None


class Decision(Outcome):
    verdict: Verdict
    modelled: bool
    baseline: Baseline
    cost_nobody: float
    cost_everybody: float
    cost_baseline: float
    cutoff: float | None = None
    at_half: Outcome | None = None
    # With costs by row: the savings of flagging by the amounts, as if all were equally risky.
    costs_alone: Interval | None = None
    beats_costs_alone: bool | None = None
    ranking: Ranking = Ranking()
    blend: dict[str, float] = {}
    stops: list[Stop] = []
    # Whether a stop is `at` a risk, or at a share of the cases, most urgent first.
    stops_by: Literal["risk", "share"] = "risk"
    recommended_stop: int = 0
    workload: list[Workload] = []
    other_costs: list[WhatIf] = []
    other_capacities: list[WhatIf] = []
    verdict_stands: Span | None = None
    rule_pays: Span | None = None


class Audit(Record):
    """The audited model. `Results.decision` holds it at its best cut-off."""

    column: str
    kind: Literal["probability", "ranking", "answers"]
    reversed: bool
    used_cutoff: float | None
    best_cutoff: float | None
    as_used: Outcome | None
    as_given: Ranking
    own: Outcome | None
    own_roc_auc: float | None
    own_standing: Standing | None


class Bin(Record):
    """Rows that share a value or a range (from `low`, and below `high`) of one column."""

    kind: Literal["label", "value", "range", "missing", "other"]
    label: str | None = None
    low: float | None = None
    high: float | None = None
    rows: int
    rate: float


class Driver(Record):
    column: str
    importance: float
    unit: Unit | None
    bins: list[Bin]


class Served(Record):
    bin: Bin
    rare: int
    recall: Interval | None
    false_alarm_rate: Interval | None
    worse: list[Literal["recall", "false_alarm_rate"]]


class Segment(Record):
    column: str
    unit: Unit | None
    groups: list[Served]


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
    shuffled: Outcome | None


class Lesson(Record):
    """One point of the learning curve."""

    rare: int
    average_precision: Spread


class Validation(Record):
    folds: int
    repeats: int
    tested_rows: int
    tested_rare: int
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
    rebalancing: Literal["helped", "helped_weaker", "no_gain", "untested"]
    decision: Decision
    audit: Audit | None
    anomalies: list[Workload]
    drivers: list[Driver]
    segments: list[Segment]
    timeline: Timeline | None
    learning: list[Lesson]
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
                return cls.model_validate(stored)
        except (ValueError, KeyError, TypeError, ValidationError):
            raise InputError(f"{path} is damaged or is not a report's results. {remedy}") from None
        raise InputError(f"{path} comes from a newer release. Upgrade imbalance-report.")
