"""The sentences that the pages share, beyond the summary's."""

from typing import NamedTuple

from ...results import (
    Bill,
    Counts,
    Driver,
    Finding,
    FollowUp,
    Performance,
    RuleLine,
    Segment,
    SegmentMetrics,
    Terms,
)
from . import follow_ups, goals, rivals, rules, simple_rule
from .findings import COUNTED, FINDINGS, RATES
from .summary import Summary
from .working import Step, working


class Statement(NamedTuple):
    title: str
    text: str


class Words(Summary):
    def rule(self, terms: Terms) -> str:
        return rules.rule(self, terms)

    def inputs(self) -> list[tuple[str, str]]:
        return rules.inputs(self)

    def goal_rows(self) -> list[tuple[str, str, str, str]]:
        return goals.table(self)

    def today_rows(self) -> list[tuple[str, list[tuple[str, str]]]]:
        return rivals.today_rows(self)

    def rule_opening(self) -> str:
        return simple_rule.opening(self)

    def rule_line(self, line: RuleLine) -> str:
        return simple_rule.line(self, line)

    def rule_against_the_model(self) -> list[str]:
        return simple_rule.against_the_model(self)

    def follow_up_story(self, follow_up: FollowUp) -> follow_ups.Story:
        return follow_ups.story(self, follow_up)

    def step_after_follow_ups(self) -> str:
        return follow_ups.next_step(self)

    def chosen_candidate(self) -> str:
        model, strategy = self.results.decision.chosen or ("", "")
        return self.gettext(
            "{model} with “{strategy}” is clearly better than our blend at these costs, so it is our model here. Each round of testing made that choice without its own cases.",
            model=self.name("MODELS", model),
            strategy=self.name("STRATEGIES", strategy),
        )

    def line_name(self) -> str:
        _ = self.gettext
        return _("Line set by the goal") if self.results.goal else _("Line set by the costs")

    def worked_case(self) -> str:
        return rules.worked_case(self)

    def working(self, counts: Counts, bill: Bill, whole: int) -> list[Step]:
        return working(self, counts, bill, whole)

    def share_of_baseline(self, bill: Bill, whole: int) -> str:
        """The last step from the sum to the headline's share."""
        return self.gettext(
            "That is {share} of the {cost} that {baseline} costs.",
            share=self.share(bill.savings.value),
            cost=self.amount(bill.baseline_cost * whole, 4),
        )

    def effect(self, performance: Performance) -> str:
        """What a rule does to the costs, as a short sentence."""
        _, savings = self.gettext, performance.savings.value
        if savings < 0:
            return _("It costs {share} more than {baseline}.", share=self.share(-savings))
        return _("It saves {share} against {baseline}.", share=self.share(savings))

    def discount(self) -> str:
        """Why a saving of the model's does not lead to using it."""
        _, verdict = self.gettext, self.results.decision.verdict
        if self.results.advice.action == "by_amount":
            return _("The amounts alone do about as well.")
        if self.results.goal and self.results.advice.action != "trial":
            return ""
        if verdict == "do_not_use":
            return _("That is luck: the model sorts cases no better than chance.")
        return _("That could be luck.") if verdict == "uncertain" else ""

    def cost_change(self, other: Performance) -> str:
        decision = self.results.decision
        change = decision.cost_change(other)
        assumed = self.results.costs.assumed
        shown = self.share(change / (decision.cost or 1)) if assumed else self.scaled(change)
        return "+" * (change > 0) + shown

    def direction(self, driver: Driver) -> str:
        """Which way a column points, with the rates that show it."""
        _, trend = self.gettext, driver.trend
        if driver.unit == "word":
            return _("These are the words that go most with the outcome.")
        if driver.unit == "length":
            return _(
                "The model reads the wording, which is not shown. These are the rates by length."
            )
        if trend is None:
            return ""
        if trend == "flat":
            return _(
                "On its own it makes little difference. It may matter together with other columns."
            )
        named = {
            "top": self.quoted(self.bin(driver.riskiest, driver.unit)),
            "most": self.percent(driver.riskiest.rate),
            "bottom": self.quoted(self.bin(driver.safest, driver.unit)),
            "least": self.percent(driver.safest.rate),
        }
        rates = _(
            "The rate is highest for {top} ({most}) and lowest for {bottom} ({least}).", **named
        )
        lead = {
            "rising": _("Higher values are riskier."),
            "falling": _("Lower values are riskier."),
        }
        return f"{lead[trend]} {rates}" if trend in lead else rates

    def gap(self, segment: Segment, group: SegmentMetrics) -> str:
        """How a group is served worse than the rest."""
        _, told, rest = self.gettext, [], segment.elsewhere(group)
        name, measures = (
            self.quoted(self.bin(group.bin, segment.unit)),
            group.worse or group.maybe_worse,
        )
        if "recall" in measures and group.recall:
            told.append(
                _(
                    "In the group {group}, the rule catches {caught} of {total} cases: {share}, against {rest} elsewhere.",
                    group=name,
                    caught=self.number(group.caught),
                    total=self.number(group.rare),
                    share=self.share(group.recall.value),
                    rest=self.percent(rest.caught / rest.rare if rest.rare else None, 0),
                )
            )
        if "false_alarm_rate" in measures and group.false_alarm_rate:
            told.append(
                _(
                    "In the group {group}, {share} of the ordinary cases are flagged by mistake, against {rest} elsewhere.",
                    group=name,
                    share=self.percent(group.false_alarm_rate.value),
                    rest=self.percent(rest.false_alarms / rest.common if rest.common else None),
                )
            )
        return " ".join(told)

    def finding(self, finding: Finding) -> Statement:
        values = {"columns": self.columns(finding.columns)}
        for name, value in finding.figures.items():
            places = None if name in RATES else 0
            text = self.number(value) if name in COUNTED else self.percent(value, places)
            values[COUNTED.get(name, name)] = text
        if "amount" in finding.figures:
            values["amount"] = self.amount(finding.figures["amount"], 2)
        without = self.gettext(
            "Without {columns}, our model would save about {savings}.", **{"savings": ""} | values
        )
        values["without"] = without * ("savings" in values)
        values["kinds"] = self.join([self.quoted(k.label) for k in self.results.kinds if k.worse])
        values["holds"] = self.holds_sentence()
        values["ratio"] = self.figure(self.results.costs.miss.amount)
        for segment in self.results.segments:
            if finding.columns[:1] == [segment.column] and segment.worst:
                values["first"] = self.columns([segment.column])
                values["gap"] = self.gap(segment, segment.worst)
        title, text = FINDINGS[finding.code]
        return Statement(self.gettext(title, **values), self.gettext(text, **values).strip())
