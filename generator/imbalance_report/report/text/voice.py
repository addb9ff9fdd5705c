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
# A saving gets a third digit only if its range is narrower than this share of it.
NARROW = 0.1
# A range of shares gets a decimal only if it is narrower than this.
WHOLE_PERCENTS = 0.015
# A price or a line is printed as it was given, up to this many digits.
EXACT_DIGITS = 6


def english_plural(noun: str) -> str:
    """The noun is asked for in the plural, but "1,000 payment" must never be printed."""
    if not re.fullmatch(r"[A-Za-z][a-z -]*[a-z]", noun) or ALREADY_PLURAL.search(noun):
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def period_noun(period: str) -> str:
    """ "daily", "per day" and "days" are all "day"."""
    noun = re.sub(r"(?i)^(an?|per|each|every) +", "", period.strip())
    plain = re.sub(r"(ly|s)$", "", noun.lower())
    plain = {"dai": "day", "annual": "year", "annum": "year"}.get(plain, plain)
    return plain if plain in vocabulary.PERIODS else noun


class Voice(Language):
    def __init__(self, results: Results) -> None:
        super().__init__(results.wording.lang)
        _ = self.gettext
        self.results, wording, data = results, results.wording, results.data
        self.whole = denominator(results)
        self.counts = out_of(self.whole, results.advice.counts)
        self.affixes = self.money_pattern(None if results.costs.assumed else wording.currency)
        plural = english_plural if self.code == "en" else str
        self.shared = {
            "cases": plural(wording.case_name or _("cases")),
            "actions": plural(wording.action_name or _("reviews")),
            "event": wording.event_name or "",
            "target": self.quoted(self.column(data.target)),
            "label": self.join(
                [*map(self.quoted, data.positive_labels or [data.positive_label])], "or"
            ),
            "whole": self.number(self.whole),
            "baseline": _(vocabulary.BASELINES[results.decision.baseline]),
            "limit": self.limit(results.costs.capacity),
        }
        named = bool(wording.event_name)
        self.shared |= {
            "events": _("cases of {event}") if named else _("cases where {target} is {label}"),
            "per": self.per(self.whole),
        }
        predicting = _("Predicting {event}") if named else _("Predicting when {target} is {label}")
        self.title = wording.title or predicting

    def per(self, volume: int) -> str:
        _, wording = self.gettext, self.results.wording
        if volume != wording.volume or not wording.period:
            return _("per {volume} {cases}", volume=self.number(volume))
        noun = period_noun(wording.period)
        known = vocabulary.PERIODS.get(noun)
        period = _(known) if known else _("each {period}", period=noun)
        return _("per {volume} {cases} {period}", volume=self.number(volume), period=period)

    def quoted(self, text: str) -> str:
        return self.gettext("“{text}”", text=text)

    def column(self, name: str) -> str:
        return self.results.wording.column_names.get(name, name)

    def columns(self, names: list[str], most: int = 7) -> str:
        quoted = [self.quoted(self.column(name)) for name in names]
        if len(quoted) > most:
            quoted[most - 1 :] = [self.gettext("{n} more", n=self.number(len(quoted) - most + 1))]
        return self.join(quoted)

    def amount(self, value: float, digits: int | None = None) -> str:
        """Money: to so many significant digits, or else as exact as it is."""
        size = abs(significant(value, digits) if digits else value)
        if size % 1 and round(size, 2) == round(size, 9) and not self.results.costs.assumed:
            text = self.number(size, 2, fixed=True)
        else:
            text = self.figure(size, digits or EXACT_DIGITS)
        return (MINUS if value < 0 else "") + self.affixes[0] + text + self.affixes[1]

    @property
    def digits(self) -> int:
        """As many as the headline's range supports."""
        bill = self.results.advice.bill or self.results.decision.bill
        return 3 if bill.saved.high - bill.saved.low < NARROW * abs(bill.saved.value) else 2

    def scaled(self, per_case: float) -> str:
        return self.amount(per_case * self.whole, self.digits)

    def limit(self, share: float | None) -> str:
        """As it was given, unless that was a count such as 40 out of 300."""
        return self.percent(share and significant(share, 4), exact=True)

    def risk(self, line: float) -> str:
        """A goal's line is a round number, and every digit of it counts."""
        binds = self.results.goal and self.results.goal.binds
        return self.percent(significant(line, 3), exact=True) if binds else self.percent(line)

    def score(self, value: float) -> str:
        """An audited model's cut-off, which was rounded where it was chosen."""
        return self.figure(value, 2 * EXACT_DIGITS)

    def share(self, value: float) -> str:
        """Savings and catch rates are never known to better than a whole percent."""
        return self.percent(value, 0)

    def _places(self, interval: Interval) -> int:
        return 0 if interval.high - interval.low > WHOLE_PERCENTS else 1

    def estimate(self, interval: Interval) -> str:
        """To the digits of its range, so that it never seems to lie outside it."""
        return self.percent(interval.value, self._places(interval))

    def span(self, interval: Interval, whole: bool = True) -> str:
        places = self._places(interval) if whole else None
        # A range that starts a hair below zero starts at zero, to any reader.
        hair = round(interval.low, 2 + (places or 0)) == 0 and interval.value >= 0
        ends = max(interval.low, 0) if hair else interval.low, interval.high
        low, high = (self.percent(end, places) for end in ends)
        return self.gettext("{low} to {high}", low=low, high=high)

    def name(self, kind: str, code: str) -> str:
        """A code's name. A user's own model or sampler goes by the name it was given."""
        message = getattr(vocabulary, kind).get(code)
        return self.gettext(message) if message else code

    def model_name(self, code: str) -> str:
        return self.name("MODELS", code)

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
        if value % 1 == 0 and 1e3 <= value < 1e4:
            return f"{value:.0f}"
        return self.figure(value, EXACT_DIGITS)

    def bin(self, group: Bin, unit: Unit | None) -> str:
        _ = self.gettext
        if group.kind == "stand_in":
            return _("Group {n}", n=group.label)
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
        return " – ".join(dict.fromkeys(map(self.moment, (period.start, period.end))))

    def moment(self, time: float) -> str:
        dated = self.results.timeline and self.results.timeline.dated
        return self.value(time, "date" if dated else None)
