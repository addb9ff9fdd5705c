"""Why a case is on the work list, in the reader's words."""

from functools import cache

from ...results import Results, Unit
from . import simple_rule
from .language import significant
from .voice import Voice


class ReasonWords:
    def __init__(self, results: Results) -> None:
        self.voice = Voice(results)
        # A long list repeats its numbers, and a locale is slow to write one.
        self._figure = cache(self.voice.value)

    def _name(self, column: str) -> str:
        name = self.voice.column(column)
        return (
            name[:1].upper() + name[1:]
            if column in self.voice.results.wording.column_names
            else name
        )

    def blank(self, column: str) -> str:
        return self.voice.gettext("{column} is blank.", column=self._name(column))

    def unseen(self, column: str) -> str:
        return self.voice.gettext(
            "{column} has a value not seen before.", column=self._name(column)
        )

    def wording(self, column: str) -> str:
        return self.voice.gettext(
            "{column} is worded like earlier cases.", column=self._name(column)
        )

    def label(self, column: str, value: str, usual: str | None) -> str:
        _, named = self.voice.gettext, {"column": self._name(column), "value": value}
        if usual is None:
            return _("{column} is {value}.", **named)
        return _("{column} is {value}; usually {usual}.", usual=usual, **named)

    def moment(self, column: str, value: float, unit: Unit | None) -> str:
        _, voice = self.voice.gettext, self.voice
        if unit == "days_before":
            gap = {"column": self._name(column), "n": voice.figure(abs(value), 2)}
            return (
                _("{column}: days before the case, {n}.", **gap)
                if value >= 0
                else _("{column}: days after the case, {n}.", **gap)
            )
        shown = voice.value(value, unit or "date")
        return self.label(
            column, f"{shown}–{value + 1:02.0f}:00" if unit == "hour" else shown, None
        )

    def number_against(self, column: str, value: float, usual: list[float] | None) -> str:
        """`usual` are the quantiles at 10, 25, 75 and 90%. The furthest that it passes is named."""
        _, shown = self.voice.gettext, self._figure(value)
        if usual is None or usual[1] <= value <= usual[2]:
            return self.label(column, shown, None)
        lowest, low, high, highest = usual
        if low == high:
            return self.label(column, shown, self._figure(low))
        named = {"column": self._name(column), "value": shown}
        if value > high:
            bound = _short_of(highest if value > highest else high, value)
            return _(
                "{column} is {value}; usually {usual} or less.", usual=self._figure(bound), **named
            )
        bound = _short_of(lowest if value < lowest else low, value)
        return _(
            "{column} is {value}; usually {usual} or more.", usual=self._figure(bound), **named
        )

    def lines(self) -> list[str]:
        """For each of the simple rule's lines, and then for matching none."""
        rule = self.voice.results.simple_rule
        told = [simple_rule.line(self.voice, each) + "." for each in rule.lines] if rule else []
        return [*told, self.voice.gettext("None of the exceptions applies.")]


@cache
def _roundings(bound: float) -> list[float]:
    return [significant(bound, digits) for digits in (2, 3, 4)]


def _short_of(bound: float, value: float) -> float:
    """As round as it can be without reaching the value, or moving a year to another decade."""
    close = (each for each in _roundings(bound) if abs(each - bound) < abs(value - bound) / 4)
    return next(close, bound)
