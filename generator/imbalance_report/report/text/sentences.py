"""The sentences that more than one place says: the pages, the terminal and the list of reports."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from ...results import Finding, Performance
from .findings import FINDINGS
from .voice import Voice


class Told(NamedTuple):
    title: str
    text: str


class Words(Voice):
    def badge(self) -> str:
        return self.name("VERDICTS", self.results.decision.verdict)

    def dateline(self) -> str:
        day = self.day(date.fromisoformat(self.results.run.date), "long")
        return (
            self.gettext("Simulated data, {day}", day=day) if self.results.data.simulated else day
        )

    def headline(self) -> str:
        _, ngettext = self.gettext, self.ngettext
        results, decision, audit = self.results, self.results.decision, self.results.audit
        share = self.share(decision.savings.value)
        if decision.verdict == "too_few_cases":
            return ngettext(
                "Too early to decide: the data holds only {n} case of {event}.",
                "Too early to decide: the data holds only {n} distinct cases of {event}.",
                results.validation.distinct_rare,
            )
        if decision.verdict == "do_not_use":
            if audit:
                return _("Do not use the audited model: it does not beat {baseline}.")
            return _("Do not use a model: it does not beat {baseline}.")
        if decision.verdict == "uncertain":
            return _(
                "Run a trial first: the model may save about {share}, or nothing at all.",
                share=share,
            )
        if decision.costs_alone and decision.costs_alone.low > 0 and not decision.beats_costs_alone:
            return _(
                "Review by the amounts at stake: the rule saves about {share}, "
                "but the model adds nothing clear.",
                share=share,
            )
        if audit and audit.as_used and audit.as_used.savings.high < decision.savings.value:
            return _(
                "Move the audited model’s cut-off, to cost about {share} less than {baseline}.",
                share=share,
            )
        if audit:
            return _(
                "Use the audited model: it costs about {share} less than {baseline}.", share=share
            )
        if results.costs.assumed:
            return _("Use the model: on assumed costs, it would save about {share}.", share=share)
        if decision.baseline == "nobody":
            return _(
                "Use the model: it would cut the cost of {event} by about {share}.", share=share
            )
        return _("Use the model: it would cost about {share} less than {baseline}.", share=share)

    def counts_told(self) -> list[str]:
        _, ngettext, counts = self.gettext, self.ngettext, self.counts
        decision = self.results.decision
        if decision.verdict == "too_few_cases":
            return [
                ngettext(
                    "Of {whole} {cases}, {n} involves {event}.",
                    "Of {whole} {cases}, {n} involve {event}.",
                    counts.rare,
                ),
                _(
                    "That is too few to tell a good model from a lucky one, "
                    "so this report promises no saving."
                ),
            ]
        opening = ngettext(
            "Of every {whole} {cases}, {n} involves {event}.",
            "Of every {whole} {cases}, {n} involve {event}.",
            counts.rare,
        )
        if not counts.flagged:
            return [
                opening,
                _("At these costs, the model finds none that is risky enough to review."),
            ]
        if counts.flagged == counts.total:
            return [opening, _("At these costs, the model finds none that is safe enough to skip.")]
        told = _(
            "Review the {flagged} that the model flags and you catch {caught} and miss {missed}.",
            flagged=self.number(counts.flagged),
            caught=self.number(counts.caught),
            missed=self.number(counts.missed),
        )
        alarms = ngettext(
            "The other review is a false alarm.",
            "The other {n} reviews are false alarms.",
            counts.false_alarms,
        )
        alarms = alarms if counts.false_alarms else _("None is a false alarm.")
        return [opening, told, alarms, *self._stakes_told()]

    def _stakes_told(self) -> list[str]:
        """With costs by row, a rule can miss most cases and still catch most of the money."""
        decision = self.results.decision
        if not (self.results.costs.miss.column and decision.stops and decision.stops[-1].miss_cost):
            return []
        share = decision.stops[decision.recommended_stop].miss_cost / decision.stops[-1].miss_cost
        if share < decision.recall + 0.03:
            return []
        return [
            self.gettext(
                "The cases caught are the costly ones: {share} of the money at stake.",
                share=self.share(share),
            )
        ]

    def over_limit(self, outcome: Performance) -> bool:
        return outcome.flagged > (self.results.costs.capacity or 1) * outcome.total + 1

    def money_told(self) -> list[str]:
        """The saving, then how sure it is."""
        _, decision = self.gettext, self.results.decision
        if decision.verdict == "too_few_cases" or not decision.savings.value:
            return []
        show: Callable[[float], str]
        if self.results.costs.assumed:
            interval, show = decision.savings, self.share
            gain = _(
                "That saves about {amount} against {baseline}.", amount=show(abs(interval.value))
            )
            loss = _(
                "That costs about {amount} more than {baseline}.", amount=show(abs(interval.value))
            )
        else:
            interval, show = decision.saved, self.scaled
            amount = show(abs(interval.value))
            gain = _("That saves about {amount} {per}, against {baseline}.", amount=amount)
            loss = _("That costs about {amount} more {per} than {baseline}.", amount=amount)
        low, high = show(abs(interval.low)), show(abs(interval.high))
        if interval.low > 0:
            likely = _("The saving is likely between {low} and {high}.", low=low, high=high)
        elif interval.high < 0:
            likely = _("The loss is likely between {low} and {high}.", low=high, high=low)
        else:
            likely = _(
                "The likely range runs from a loss of {low} to a saving of {high}.",
                low=low,
                high=high,
            )
        told = [gain if interval.value > 0 else loss, likely]
        if decision.verdict == "uncertain":
            told.insert(1, _("That could be luck."))
        volume = self.results.wording.volume
        if (
            volume
            and volume != self.whole
            and interval.value > 0
            and not self.results.costs.assumed
        ):
            amount = self.amount(interval.value * volume, self.digits)
            told.append(
                _(
                    "At your volume, that is about {amount} {per}.",
                    amount=amount,
                    per=self._per(volume),
                )
            )
        return told

    def trap_told(self) -> str:
        _, dummy = self.gettext, self.results.dummy
        accuracy = self.percent(dummy.accuracy)
        if dummy.recall:
            return _(
                "A rule that flags everything is {accuracy} “accurate” and tells you nothing.",
                accuracy=accuracy,
            )
        return _(
            "A rule that never flags anything is {accuracy} “accurate” and catches nothing.",
            accuracy=accuracy,
        )

    def effect(self, outcome: Performance) -> str:
        """What a rule does to the costs, as a short sentence."""
        _, savings = self.gettext, outcome.savings.value
        if savings < 0:
            return _("It costs {share} more than {baseline}.", share=self.share(-savings))
        return _("It saves {share} against {baseline}.", share=self.share(savings))

    def finding(self, finding: Finding) -> Told:
        names = [self.gettext("“{text}”", text=name) for name in finding.columns]
        if len(names) > 7:
            names[6:] = [self.gettext("{n} more", n=self.number(len(names) - 6))]
        values: dict[str, str] = {"columns": self.join(names)}
        for name, value in finding.figures.items():
            counted = name in ("cases", "rows", "groups", "columns_kept")
            rate = name in ("predicted", "observed", "low", "high", "half", "full")
            text = self.number(value) if counted else self.percent(value, None if rate else 0)
            values["count" if counted else name] = text
        values["ratio"] = self.figure(self.results.costs.miss.amount)
        title, text = FINDINGS[finding.code]
        return Told(self.gettext(title, **values), self.gettext(text, **values))
