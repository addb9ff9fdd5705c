"""One language's messages, numbers and dates."""

import gettext
import io
import math
import re
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Literal

from babel import Locale, dates, lists, numbers

from ...resources import LOCALES

MINUS = "−"
# Beyond this, a share's decimals are rounding error.
MOST_PLACES = 9


def N_(message: str) -> str:
    """Marks a message for the catalogues, to be translated where it is used."""
    return message


def nearest_whole(value: float) -> int:
    """Halves go up, as they do in the explorer's script."""
    return math.floor(value + 0.5)


def significant(value: float, digits: int) -> float:
    if not value:
        return 0.0
    places = digits - 1 - math.floor(math.log10(abs(value)))
    return math.copysign(
        float(Decimal(nearest_whole(abs(value) * 10**places)).scaleb(-places)), value
    )


def _elide(text: str) -> str:
    """An Italian article follows the number's sound: il 5%, l’8%, lo 0,5%. No catalogue can."""
    for number, ending in (r"(1|8\d?|11)", "l’"), ("0", "lo "):
        before = rf" (?={number}(,\d+)?%)"
        text = re.sub(rf"\bil{before}", ending, text)
        text = re.sub(rf"\b(al|del|dal|nel){before}", rf"\1{ending}", text)
    return text


@cache
def _translations(code: str) -> gettext.NullTranslations:
    path = LOCALES / f"{code}.po"
    if not path.is_file():
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    mofile.write_mo(compiled, pofile.read_po(io.BytesIO(path.read_bytes())))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


class Language:
    def __init__(self, code: str) -> None:
        self.code, self.locale = code, Locale.parse(code)
        self._messages = _translations(code)
        # Values that any message may use.
        self.shared: dict[str, str] = {}

    def gettext(self, message: str, **values: object) -> str:
        text = self._messages.gettext(message).format_map(self.shared | values)
        return _elide(text) if self.code == "it" else text

    def ngettext(self, singular: str, plural: str, n: float, **values: object) -> str:
        message = self._messages.ngettext(singular, plural, int(n))
        return message.format_map(self.shared | {"n": self.number(n)} | values)

    def number(self, value: float, places: int = 0, fixed: bool = False) -> str:
        pattern = "#,##0" + ("." + ("0" if fixed else "#") * places if places else "")
        rounded = Decimal(nearest_whole(abs(value) * 10**places)).scaleb(-places)
        return (MINUS if value < 0 and rounded else "") + numbers.format_decimal(
            rounded, pattern, self.locale
        )

    def figure(self, value: float, digits: int = 3) -> str:
        """At most this many significant digits, though whole numbers stay whole."""
        places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
        return self.number(value, min(max(places, 0), 12))

    def percent(self, share: float | None, places: int | None = None, exact: bool = False) -> str:
        """Never a false 0% or 100%. `exact` is for a share that was given and not measured."""
        if share is None:
            return "–"
        size = abs(share)
        edge = min(size, abs(1 - share)) * 100
        if exact:
            places = MOST_PLACES
        elif places is None:
            # Two telling digits near 0%, and one near 100%.
            places = 0 if edge >= 10 or not edge else 1 - math.floor(math.log10(edge))
            places -= size > 0.5 and edge < 1 and places > 0
        while edge and places < MOST_PLACES and nearest_whole(edge * 10**places) == 0:
            places += 1
        text = self.percent_pattern().replace(
            "{}", self.number(size * 100, min(places, MOST_PLACES))
        )
        return MINUS + text if share < 0 else text

    def percent_pattern(self) -> str:
        return numbers.format_percent(0.01, locale=self.locale).replace("1", "{}")

    def money_pattern(self, currency: str | None) -> tuple[str, str]:
        """What goes before and after an amount."""
        if not currency:
            return "", ""
        code = currency.upper()
        symbol = (
            numbers.get_currency_symbol(code, self.locale)
            if numbers.is_currency(code)
            else currency
        )
        pattern = self.locale.currency_formats["standard"]
        before, after = pattern.prefix[0], pattern.suffix[0]
        gap = "\u00a0" if before.endswith("¤") and symbol[-1].isalpha() else ""
        return before.replace("¤", symbol) + gap, after.replace("¤", symbol)

    def marks(self) -> tuple[str, str]:
        return numbers.get_group_symbol(self.locale), numbers.get_decimal_symbol(self.locale)

    def day(self, day: date, style: str = "medium") -> str:
        return dates.format_date(day, style, self.locale)

    def weekday(self, number: int) -> str:
        return str(dates.get_day_names(locale=self.locale)[number])

    def join(self, items: list[str], style: Literal["standard", "or"] = "standard") -> str:
        return lists.format_list(items, style, locale=self.locale)
