"""The stored advice in words, for the first page, the terminal and the list of reports."""

import math
from collections.abc import Callable
from datetime import date

from ...results import Bill, Interval
from . import follow_ups, goals, rivals, vocabulary
from .headline import headline
from .language import MINUS
from .next_steps import next_steps
from .scale import part_of
from .voice import Voice
from .working import working

# Catching the costly cases is worth a sentence when it adds this much to the share caught.
COSTLY = 0.03


class Summary(Voice):
    @property
    def _badge(self) -> tuple[str, str]:
        """By the reason where it changes the message, and otherwise by the action."""
        advice, badges = self.results.advice, vocabulary.BADGES
        if self.results.promise_is_broken:
            return vocabulary.BROKEN_PROMISE
        among_several = advice.reason == "move_cutoff" and len(self.results.vendors) > 1
        return badges[
            advice.reason if advice.reason in badges and not among_several else advice.action
        ]

    def badge(self) -> str:
        return self.gettext(self._badge[0])

    def tone(self) -> str:
        return self._badge[1]

    def latest_standing(self) -> list[str]:
        return follow_ups.latest_standing(self)

    def dateline(self) -> str:
        day = self.day(date.fromisoformat(self.results.run.date), "long")
        simulated = self.results.data.simulated
        return self.gettext("Simulated data, {day}", day=day) if simulated else day

    def headline(self) -> str:
        return headline(self)

    def counts_sentences(self) -> list[str]:
        """How common the outcome is, and what the advised rule does about it."""
        _, advice = self.gettext, self.results.advice
        if advice.reason == "too_few_cases":
            return self._too_few()
        if self.results.wording.event_name:
            opening = self.ngettext(
                "Among every {whole} {cases} there is {n} case of {event}.",
                "Among every {whole} {cases} there are {n} cases of {event}.",
                self.counts.rare,
            )
        else:
            opening = _(
                "In {n} of every {whole} {cases}, {target} is {label}.",
                n=self.number(self.counts.rare),
            )
        if advice.needs_no_rule and advice.action != "keep_current":
            return [opening, self._why_no_model()]
        if advice.too_early:
            unknown = _("So this report promises no saving.")
            return [opening, *self._false_alarm_range(), unknown]
        told = [opening, *self._flags(), *self._averted(advice.bill), rivals.kinds_sentence(self)]
        return [sentence for sentence in told if sentence]

    def today_sentences(self) -> list[str]:
        return rivals.today_sentences(self)

    def _too_few(self) -> list[str]:
        _, data, validation = self.gettext, self.results.data, self.results.validation
        counted = {"n": self.number(data.positives), "rows": self.number(data.rows)}
        told = [_("Rows in the file: {rows}. Of these, {events}: {n}.", **counted)]
        if validation.distinct_rare < data.positives:
            separate = self.number(validation.distinct_rare)
            told.append(_("They repeat or belong together, so they count as {n}.", n=separate))
        lucky = _(
            "That is too few to tell a good model from a lucky one, so this report promises no saving."
        )
        return [*told, lucky]

    def _why_no_model(self) -> str:
        _, results, costs = self.gettext, self.results, self.results.costs
        if results.advice.reason == "acting_costs_more":
            return _(
                "Acting on a real case costs {catch} and averts only {averted} on average, so no model "
                "could make it pay.",
                catch=self.amount(costs.catch.amount, 3 if costs.catch.column else None),
                averted=self.amount(costs.success_rate * costs.miss.amount, 3),
            )
        if results.advice.reason == "no_skill":
            return _("The model does not pick them out clearly better than chance.")
        if results.advice.reason == "meets_goal":
            return _(
                "To catch so many, the model would have to flag about as many as chance would."
            )
        return _("At these costs, the model does not pick them out well enough to save anything.")

    def _flags(self) -> list[str]:
        _, counts, advice = self.gettext, self.counts, self.results.advice
        named = {
            "flagged": self.number(counts.flagged),
            "caught": self.number(counts.caught),
            "missed": self.number(counts.missed),
        }
        if advice.action in ("by_amount", "use_simple_rule"):
            told = _(
                "This rule flags {flagged}, and so catches {caught} and misses {missed}.", **named
            )
        elif advice.reason == "today_is_best":
            told = _(
                "Today’s practice flags {flagged}, and so catches {caught} and misses {missed}.",
                **named,
            )
        elif advice.reason == "own_model_better":
            told = _(
                "A model built from this table flags {flagged}, and so catches {caught} and misses {missed}.",
                **named,
            )
        else:
            told = _(
                "The model flags {flagged}, and so catches {caught} and misses {missed}.", **named
            )
        if not counts.false_alarms:
            return [told, *self._false_alarm_range()]
        alarms = self.ngettext(
            "That leaves {n} false alarm.",
            "Of those {flagged} {actions}, {n} are false alarms.",
            counts.false_alarms,
            **named,
        )
        return [told, alarms, *(self._false_alarm_range() if self.results.data.prevalence else [])]

    def _false_alarm_range(self) -> list[str]:
        """None in the test does not mean none in service, least of all from a sample."""
        _, advice = self.gettext, self.results.advice
        if not advice.false_alarms:
            return [_("The test showed no false alarm, but some are likely.")] * (
                not advice.counts.false_alarms
            )
        scale = self.whole / advice.counts.total
        low, high = advice.false_alarms.low * scale, advice.false_alarms.high * scale
        ends = {"low": self.number(math.floor(low)), "high": self.number(math.ceil(round(high, 6)))}
        return [_("The number of false alarms could be anywhere from {low} to {high}.", **ends)]

    def _averted(self, bill: Bill | None) -> list[str]:
        _, counts, rate = self.gettext, self.counts, self.results.costs.success_rate
        told = []
        if rate < 1:
            told.append(
                _(
                    "Acting works {share} of the time, so the loss is really averted in about {n}.",
                    share=self.percent(rate, exact=True),
                    n=self.figure(counts.caught * rate, 1 if counts.caught * rate >= 10 else 2),
                )
            )
        # With costs by row, a rule can miss most cases and still catch most of the money.
        tested = self.results.advice.counts
        if bill and bill.stake_share >= tested.caught / tested.rare + COSTLY:
            share = self.share(bill.stake_share)
            told.append(
                _(
                    "The cases caught are the costly ones: {share} of the money at stake.",
                    share=share,
                )
            )
        return told

    def money_sentences(self) -> list[str]:
        """The saving or else the workload, then how sure it is."""
        results = self.results
        if results.advice.too_early:
            return []
        told = self._saving(results.advice.bill) if results.advice.bill else goals.workload(self)
        return told + rivals.saving_against_today(self) + goals.sentences(self)

    def _saving(self, bill: Bill) -> list[str]:
        _, advice, assumed = self.gettext, self.results.advice, self.results.costs.assumed
        if advice.terms.kind == bill.baseline:
            return [] if assumed else [self._baseline_money(bill)]
        if not advice.counts.flagged:
            return []
        show: Callable[[float], str] = self.share if assumed else self.scaled
        interval = bill.savings if assumed else bill.saved
        amount = self.share(interval.value) if assumed else self.printed_savings()[-1]
        if assumed:
            told = [_("That saves about {amount} against {baseline}.", amount=amount)]
        elif interval.value < 0:
            amount = amount.removeprefix(MINUS)
            told = [_("That costs about {amount} more {per} than {baseline}.", amount=amount)]
        else:
            told = [_("That saves about {amount} {per}, against {baseline}.", amount=amount)]
        if advice.action == "trial":
            told.append(_("That could be luck."))
        told.append(self._likely(interval, show))
        if bill.baseline != "nobody" and bill.gain > 0:
            amount = self.share(bill.gain / bill.at_stake) if assumed else self.printed_savings()[0]
            told.append(_("Against doing nothing, it saves about {amount}.", amount=amount))
        volume = self.results.wording.volume
        if volume and volume != self.whole and not assumed and interval.value > 0:
            named = {
                "amount": self.amount(interval.value * volume, self.digits),
                "per": self.per(volume),
            }
            told.append(_("At your volume, the saving is about {amount} {per}.", **named))
        return told

    def printed_savings(self) -> list[str]:
        """Against doing nothing, then any other baseline: the sum's own totals, rounded."""
        advice = self.results.advice
        steps = working(self, advice.counts, advice.bill, self.whole) if advice.bill else []
        return [self.amount(step.amount, self.digits) for step in steps if step.is_total]

    def _baseline_money(self, bill: Bill) -> str:
        _ = self.gettext
        if bill.baseline == "nobody":
            amount = self.amount(bill.at_stake * self.whole, 2)
            return _(
                "Doing nothing is the cheapest course, and costs about {amount} {per}.",
                amount=amount,
            )
        return _(
            "The cheapest course is {baseline}, which saves about {amount} {per} against doing nothing.",
            amount=self.printed_savings()[0],
        )

    def _likely(self, interval: Interval, show: Callable[[float], str]) -> str:
        _, ends = self.gettext, {"low": show(abs(interval.low)), "high": show(interval.high)}
        if interval.low > 0:
            return _("The saving is likely between {low} and {high}.", **ends)
        if interval.high < 0:
            ends = {"low": show(-interval.high), "high": show(-interval.low)}
            return _("The extra cost is likely between {low} and {high}.", **ends)
        return _("The likely range runs from a loss of {low} to a saving of {high}.", **ends)

    def trap_sentence(self) -> str:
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

    def leans_on(self) -> str:
        """What the advised rule must know in time."""
        _, results, advice = self.gettext, self.results, self.results.advice
        if advice.action == "by_amount":
            names = results.costs.columns
        elif advice.action == "use_simple_rule" and results.simple_rule:
            names = [each.name for each in results.simple_rule.columns]
        elif advice.needs_no_rule:
            return ""
        elif advice.column:
            return _(
                "We cannot see what the audited model leans on. Is all of it known before the decision?"
            )
        elif not advice.too_early:
            names = results.edition.columns
        else:
            return ""
        if not names:
            return _(
                "No one column stands out. Is all that the model uses known before the decision?"
            )
        return self.ngettext(
            "It leans most on {columns}. Is that known before the decision?",
            "It leans most on {columns}. Is each of them known before the decision?",
            len(names),
            columns=self.columns(names),
        )

    def holds_sentence(self) -> str:
        """The miss costs over which the advice stands. An end that was not found is not named."""
        _, span, costs = self.gettext, self.results.advice.holds, self.results.costs
        if span is None:
            return ""
        low, high = (
            None if factor is None else self._inwards(costs.miss.amount, factor)
            for factor in (span.low, span.high)
        )
        if low and low == high:
            told = _("Even a small change in the cost of a miss changes the advice.")
        elif low and high:
            told = _(
                "The advice holds, with no line moved, if a miss costs between {low} and {high}.",
                low=low,
                high=high,
            )
        elif low:
            told = _("The advice may change if a miss costs less than {low}.", low=low)
        elif high:
            told = _("The advice may change if a miss costs more than {high}.", high=high)
        else:
            return _("The advice held at every cost of a miss that we tried.")
        return " ".join([told, _("A false alarm counts as 1.")]) if costs.assumed else told

    def _inwards(self, amount: float, factor: float) -> str:
        """To three digits, rounded towards the cost given, and never past it."""
        step = 10.0 ** (math.floor(math.log10(amount * factor or 1)) - 2)
        steps = round(amount * factor / step, 6)
        if factor > 1:
            return self.amount(max(math.floor(steps) * step, amount), 3)
        return self.amount(min(math.ceil(steps) * step, amount), 3)

    def next_steps(self) -> list[str]:
        return next_steps(self)

    def thousandths(self) -> int:
        return part_of(1000, self.results.dummy.rare, self.results.dummy.total)
