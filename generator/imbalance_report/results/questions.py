"""The answers to what a team may also ask: of its goal, its own rule, and the offers it has."""

from typing import Literal

from .figures import Comparison, Counts, Interval, Line, Performance, Record


class Attainment(Record):
    """The recall and precision that a rule can promise on new cases, and whether they suffice."""

    recall: float
    precision: float
    met: bool


class OtherGoal(Counts):
    """A rebuild with another goal for the recall or, without one, for the precision."""

    setting: float
    met: bool


class Goal(Record):
    min_recall: float | None
    min_precision: float | None
    # By the advised rule, or else by the model.
    attained: Attainment
    # Where the two goals cannot be met together: what can be promised at `min_precision`.
    at_min_precision: Attainment | None
    # Whether it sets the model's line, which the costs do where theirs meets the goal.
    binds: bool
    others: list[OtherGoal]


class Today(Record):
    """The team's own flags, and what another rule changes against them, for each case."""

    column: str
    performance: Performance
    attained: Attainment | None
    # As a baseline it keeps to the capacity. Its counts then, and its mean amounts.
    within_limit: Counts
    benefit: float
    false_alarm: float
    # The advised rule or, where the advice is to change nothing, the model.
    other: Counts
    other_is_advised: bool
    saved: Interval
    more_caught: Interval
    more_flagged: Interval
    only_today: int
    only_other: int


class Offer(Record):
    """One line of the ranking. Savings are after the fee, and `worth` is per case before it."""

    kind: Literal["vendor", "own", "today"]
    column: str | None
    fee: float
    as_used: Performance | None
    at_best: Performance
    worth: Interval
    attained: Attainment | None
    # Against the first line, and against the first vendor. None for that one itself.
    standing: Comparison | None
    against_best_vendor: Comparison | None


class EventKind(Record):
    """How one of the event's labels is served."""

    label: str
    rare: int
    caught: int
    recall: Interval | None
    # Whether it is plainly worse than the others, beyond chance.
    worse: bool


class DiagnosticAccuracy(Record):
    sensitivity: Interval
    specificity: Interval
    positive_predictive_value: Interval | None
    negative_predictive_value: Interval | None


class Diagnostics(DiagnosticAccuracy):
    """The model as a diagnostic test. The curves give net benefit by the threshold risk."""

    today: DiagnosticAccuracy | None
    # If it is advised.
    simple_rule: DiagnosticAccuracy | None
    roc_auc: Interval
    calibration_slope: Interval | None
    net_benefit: Line
    net_benefit_of_all: Line
    net_benefit_today: Line
