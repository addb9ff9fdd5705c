"""The reader's nouns, currency and scale, and the names of things in them.

A user's nouns go only where no article, ending or verb has to agree with them.
"""

import re
from datetime import date, timedelta

from ...results import Bin, Interval, Period, Results, Unit
from . import vocabulary
from .language import MINUS, Language, significant
from .scale import denominator, out_of

ALREADY_PLURAL = re.compile(
    r"(^|\s)(\w*[^su]s|people|children|\w*men|staff|data|\w*craft)(\s|$)", re.I
)


def english_plural(noun: str) -> str:
    """The noun is asked for in the plural, but "1,000 payment" must never be printed."""
    if not re.fullmatch(r"[A-Za-z][a-z -]*[a-z]", noun) or ALREADY_PLURAL.search(noun):
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


class Voice(Language):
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
