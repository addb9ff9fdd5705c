"""The sentences that more than one place says, in the reader's nouns, currency and scale.

A user's nouns go only where no article, ending or verb has to agree with them.
"""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from ..results import Bin, Finding, Interval, Outcome, Period, Results, Unit
from . import vocabulary
from .language import MINUS, Language, significant
from .scale import denominator, out_of

ALREADY_PLURAL = re.compile(
    r"(^|\s)(\w*[^su]s|people|children|\w*men|staff|data|\w*craft)(\s|$)", re.I
)


class Told(NamedTuple):
    title: str
    text: str


def english_plural(noun: str) -> str:
    """The noun is asked for in the plural, but "1,000 payment" must never be printed."""
    if not re.fullmatch(r"[A-Za-z][a-z -]*[a-z]", noun) or ALREADY_PLURAL.search(noun):
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


class Words(Language):
    def __init__(self, results: Results) -> None:
        super().__init__(results.wording.lang)
        _ = self.gettext
        self.results, wording, data = results, results.wording, results.data
        self.whole = denominator(results)
        self.counts = out_of(self.whole, results.decision)
        self.affixes = self.money_pattern(None if results.costs.assumed else wording.currency)
        cases = wording.case_name or _("cases")
        outcome = f"{data.target} = {data.positive_label}"
        self.shared = {
            "cases": english_plural(cases) if self.code == "en" else cases,
            "event": wording.event_name or _("“{text}”", text=outcome),
            "whole": self.number(self.whole),
            "baseline": _(vocabulary.BASELINES[results.decision.baseline]),
        }
        self.shared["per"] = self._per(self.whole)
        self.title = wording.title or _("Predicting {event}")

    def _per(self, volume: int) -> str:
        _, wording = self.gettext, self.results.wording
        if volume != wording.volume or not wording.period:
            return _("per {volume} {cases}", volume=self.number(volume))
        period = wording.period
        if (known := period.lower().removesuffix("ly").removesuffix("s")) in vocabulary.PERIODS:
            period = _(vocabulary.PERIODS[known])
        else:
            period = _("each {period}", period=period)
        return _("per {volume} {cases} {period}", volume=self.number(volume), period=period)

    def amount(self, value: float, digits: int | None = None) -> str:
        """Money: exact to the cent, or to so many significant digits."""
        size = abs(significant(value, digits) if digits else value)
        cents = round(size, 2) % 1 != 0 and size >= 0.1
        text = self.number(size, 2, fixed=True) if cents else self.figure(size, digits or 3)
        return (MINUS if value < 0 else "") + self.affixes[0] + text + self.affixes[1]

    @property
    def digits(self) -> int:
        """As many as the headline's range supports."""
        saved = self.results.decision.saved
        return 3 if saved.high - saved.low < 0.1 * abs(saved.value) else 2

    def scaled(self, per_case: float) -> str:
        return self.amount(per_case * self.whole, self.digits)

    def share(self, value: float) -> str:
        """Savings and catch rates are never known to better than a whole percent."""
        return self.percent(value, 0)

    def span(self, interval: Interval, whole: bool = True) -> str:
        places = None if not whole else 0 if interval.high - interval.low > 0.015 else 1
        # A range that starts a hair below zero starts at zero, to any reader.
        ends = 0 if -0.005 < interval.low < 0 else interval.low, interval.high
        low, high = (self.percent(end, places) for end in ends)
        return self.gettext("{low} to {high}", low=low, high=high)

    def name(self, kind: str, code: str) -> str:
        """A code's name. A user's own model or sampler goes by the name it was given."""
        message = getattr(vocabulary, kind).get(code)
        return self.gettext(message) if message else code

    def explain(self, code: str) -> str:
        return self.name("EXPLANATIONS", code) if code in vocabulary.EXPLANATIONS else ""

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

    def over_limit(self, outcome: Outcome) -> bool:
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

    def effect(self, outcome: Outcome) -> str:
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
        title, text = vocabulary.FINDINGS[finding.code]
        return Told(self.gettext(title, **values), self.gettext(text, **values))

    def value(self, value: float, unit: Unit | None = None) -> str:
        if unit == "date":
            return self.day(date(1970, 1, 1) + timedelta(seconds=value))
        if unit == "weekday":
            return self.weekday(int(value))
        if unit == "hour":
            return f"{value:02.0f}:00"
        # Four digits may be a year or a code, which takes no thousands mark.
        return f"{value:.0f}" if value % 1 == 0 and 1e3 <= value < 1e4 else self.figure(value, 6)

    def bin(self, group: Bin, unit: Unit | None) -> str:
        _ = self.gettext
        if group.kind in ("missing", "other", "label"):
            return group.label or (_("(blank)") if group.kind == "missing" else _("(all others)"))
        low, high = (
            None if end is None else self.value(end, unit) for end in (group.low, group.high)
        )
        if unit == "hour" and group.kind == "range":
            return f"{low or '00:00'} – {high or '24:00'}"
        if group.kind == "value":
            return str(low)
        if low and high:
            return _("{low} to under {high}", low=low, high=high)
        return _("{low} and over", low=low) if low else _("under {high}", high=high)

    def period(self, period: Period) -> str:
        unit: Unit | None = (
            "date" if self.results.timeline and self.results.timeline.dated else None
        )
        return " – ".join(
            dict.fromkeys(self.value(end, unit) for end in (period.start, period.end))
        )
