"""The costs, what the model would do under them, and the advice."""

from typing import Literal, get_args

from .figures import Counts, Interval, Performance, Ranking, Record

Verdict = Literal["use", "uncertain", "do_not_use", "too_few_cases"]
Baseline = Literal["nobody", "everybody", "random", "current", "current_limited"]
Action = Literal[
    "use_model",
    "use_simple_rule",
    "use_scores",
    "keep_current",
    "by_amount",
    "review_nothing",
    "review_everything",
    "trial",
    "collect_more",
    "goal_out_of_reach",
]
Reason = Literal[
    "saves",
    "move_cutoff",
    "own_model_better",
    "as_used_is_best",
    "model_adds_nothing",
    "could_be_luck",
    "no_saving",
    "no_skill",
    "acting_costs_more",
    "too_few_cases",
    "too_few_common_rows",
    "today_is_best",
    "meets_goal",
    "needs_no_software",
    "goal_too_high",
]
NO_MODEL: tuple[Action, ...] = ("review_nothing", "review_everything")


class Price(Record):
    """One cost: a fixed amount, or a column's mean over the rows that can incur it."""

    amount: float
    column: str | None = None

    def times(self, factor: float) -> float:
        return self.amount * factor


class Prices(Record):
    miss: Price
    false_alarm: Price
    catch: Price
    success_rate: float
    capacity: float | None
    assumed: bool
    # The size of the batches in which the capacity was tested. None: each period, or all at once.
    batch: int | None = None

    @property
    def per_row(self) -> bool:
        return any(price.column for price in (self.miss, self.false_alarm, self.catch))

    @property
    def columns(self) -> list[str]:
        named = (price.column for price in (self.miss, self.false_alarm, self.catch))
        return list(dict.fromkeys(filter(None, named)))

    @property
    def benefit(self) -> float:
        """What a catch saves, on average."""
        return self.success_rate * self.miss.amount - self.catch.amount

    @property
    def break_even(self) -> float:
        """The risk above which acting on an average case pays."""
        alarm = self.false_alarm.amount
        return alarm / (alarm + self.benefit) if self.benefit > 0 else 1.0

    @property
    def places(self) -> int | None:
        """How many cases of one batch can be flagged."""
        return int(round(self.capacity * self.batch, 6)) if self.capacity and self.batch else None

    def exceeded_by(self, counts: Counts) -> bool:
        """Whether a rule flags more than the capacity, allowing one case for rounding."""
        return counts.flagged > (self.capacity or 1) * counts.total + 1


class Terms(Record):
    """A rule as it can be followed: flag where `kind` is beyond `line`, within the capacity.

    `gain` is the expected gain, for costs by row. With it or `amount`, `risk` is given if all
    cases share one.
    """

    kind: Literal["risk", "score", "answers", "amount", "gain", "lines"] | Baseline
    line: float | None = None
    below: bool = False
    risk: float | None = None
    # A goal can add to `gain`: a risk that a case must also pass, or one that is enough by itself.
    least_risk: float | None = None
    sure_risk: float | None = None


class Bill(Record):
    """A rule's money, for each tested case."""

    at_stake: float
    # The losses in the cases caught, before the success rate.
    caught_stake: float
    averted: float
    catch_cost: float
    false_alarm_cost: float
    baseline: Baseline
    # What the baseline saves against doing nothing.
    baseline_gain: float
    savings: Interval
    saved: Interval
    fee: float = 0

    @property
    def gain(self) -> float:
        """What the rule saves against doing nothing."""
        return self.averted - self.catch_cost - self.false_alarm_cost - self.fee

    @property
    def baseline_cost(self) -> float:
        return self.at_stake - self.baseline_gain

    @property
    def stake_share(self) -> float:
        """The share of the money at stake that is in the cases caught."""
        return self.caught_stake / self.at_stake if self.at_stake else 0.0


class OperatingPoint(Record):
    """A place to draw the line, with running totals over the rows flagged up to it."""

    at: float
    caught: int
    false_alarms: int
    miss_cost: float
    catch_cost: float
    false_alarm_cost: float
    # In an audit, the line in the audited model's own scale.
    score: float | None = None

    @property
    def flagged(self) -> int:
        return self.caught + self.false_alarms

    def gain(self, success_rate: float) -> float:
        """Against doing nothing, over all tested cases."""
        return success_rate * self.miss_cost - self.catch_cost - self.false_alarm_cost


class Workload(Counts):
    share: float

    @property
    def hit_rate(self) -> float | None:
        return self.caught / self.flagged if self.flagged else None


class WhatIf(Performance):
    """A rebuild under another miss cost (`setting` multiplies it), capacity or success rate."""

    setting: float
    verdict: Verdict
    meets_goal: bool | None = None


class Repricing(Record):
    """What a rebuild finds under one capacity, at any costs that are the same for all cases.

    Such costs matter only through their break-even risk. Each entry holds from its own `cutoffs`
    value up to the next. `verdicts` index the values of `Verdict`.
    """

    capacity: float | None
    # The share of the cases that acting at random reaches.
    reach: float
    cutoffs: list[float]
    caught: list[int]
    false_alarms: list[int]
    verdicts: list[int]
    scores: list[float | None] = []
    # Today's practice under this capacity.
    current: Counts | None = None
    current_limited: bool = False


class Span(Record):
    """Multiples of the miss cost. An open end is None."""

    low: float | None
    high: float | None


class Decision(Performance):
    """Our model, or the audited one, at the line that the costs set."""

    verdict: Verdict
    modelled: bool
    baseline: Baseline
    cost_nobody: float
    cost_everybody: float
    cost_baseline: float
    # The share of the cases that acting without a model can reach.
    reach: float
    terms: Terms
    bill: Bill
    cutoff: float | None = None
    at_half: Performance | None = None
    # With costs by row: the savings of flagging by the amounts, as if all were equally risky.
    costs_alone: Interval | None = None
    beats_costs_alone: bool | None = None
    ranking: Ranking = Ranking()
    blend: dict[str, float] = {}
    # The compared model and strategy that took the blend's place, by being clearly better.
    chosen: tuple[str, str] | None = None
    stops: list[OperatingPoint] = []
    # Whether a stop is `at` a risk, or at a share of the cases, most urgent first.
    stops_by: Literal["risk", "share"] = "risk"
    recommended_stop: int = 0
    workload: list[Workload] = []
    other_costs: list[WhatIf] = []
    other_capacities: list[WhatIf] = []
    other_success_rates: list[WhatIf] = []
    repricings: list[Repricing] = []
    verdict_stands: Span | None = None
    rule_pays: Span | None = None

    def cost_change(self, other: Performance) -> float:
        """How much more another rule costs for each case."""
        return other.cost - self.cost

    @property
    def more_capacity_is_idle(self) -> bool:
        """Whether the largest capacity that was tried would flag no more than this one."""
        larger = self.other_capacities[-1:]
        return any(other.flagged == self.flagged for other in larger)


class Advice(Record):
    """What to do and why. The counts and the bill are those of the advised rule."""

    action: Action
    reason: Reason
    # The scores to use, if any.
    column: str | None = None
    terms: Terms
    counts: Counts
    # On the scale of `counts`.
    false_alarms: Interval | None = None
    # None where no saving can be promised, or a goal was given in place of costs.
    bill: Bill | None
    # The miss costs over which the advice stands, and its rule still saves.
    holds: Span | None = None
    # The codes of the findings that could overturn it, worst first.
    caveats: list[str] = []

    @property
    def follows_decision(self) -> bool:
        """Whether the advised rule is the one in `Results.decision`."""
        modelled = self.action in ("use_model", "use_scores", "trial", "goal_out_of_reach")
        return modelled and self.reason != "own_model_better" and not self.needs_no_rule

    @property
    def needs_no_rule(self) -> bool:
        return self.terms.kind in get_args(Baseline)

    @property
    def too_early(self) -> bool:
        return self.action == "collect_more"
