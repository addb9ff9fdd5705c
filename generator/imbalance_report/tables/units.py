"""What people write around a number: a currency, a unit of measure, or the parts of a duration."""

import unicodedata
from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError

NUMBER = r"[-+−(]?\d(?:[\d.,'’ \u00a0\u202f]*\d)?\)?"
AFFIXED = rf"^([-+−<>≤≥]?)([^\d\s(+−-]*\s?)({NUMBER})(\s?[^\d\s][^\d]*|\s?[^\d\s]+[23])?$"
NOT_A_UNIT = "[-+−–\\d\\s.,'’()<>≤≥\u00a0\u202f]"
# One unit must be on this share of a column's amounts.
SHARED = 0.9
# Enough different cells to see whether a column has a unit.
SAMPLED = 200
DURATION = (
    r"(?i)-?\d+ days?,? \+?\d+:\d\d:\d\d(?:\.\d+)?|-?P(?:\d+D)?T(?:[\d.]+[HMS])+|P\d+D|"
    r"(?:[\d.]+ ?(?:d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?),? ?){2,}"
)


def without_unit(texts: pd.Series) -> tuple[pd.Series, str | None]:
    """The texts without the one unit that they share, and that unit. Codes keep their letters."""
    numeric = texts[texts.str.contains(r"\d")]
    sample = numeric.iloc[:: len(numeric) // SAMPLED + 1].astype(object).str.extract(AFFIXED)
    units = _units(sample).value_counts()
    if units.empty or not units.index[0] or units.iloc[0] < SHARED * len(sample):
        return texts, None
    unit = str(units.index[0])
    _, before, numbers, after = (
        sample[_units(sample) == unit][part].fillna("") for part in range(4)
    )
    fractional = numbers.str.contains(r"[.,]").mean() > 0.5
    # "12 kg" and "12kg" are amounts. "12B" and "Branch 12" are names, unless they have decimals.
    measured = not before.any() and after.str.len().min() > 1 and unit not in ("th", "nd", "rd")
    if not (fractional or measured or _is_currency(unit)):
        return texts, None
    parts = numeric.astype(object).str.extract(AFFIXED)
    plain = (parts[0] + parts[2])[_units(parts) == unit]
    return plain.reindex(texts.index).fillna(texts).astype("str"), unit


def _units(parts: pd.DataFrame) -> pd.Series:
    """In one spelling, singular or plural."""
    joined = (parts[1].str.strip() + parts[3].fillna("").str.strip()).dropna().astype(object)
    return joined.str.lower().str.replace(r"(?<=\w\w)s$", "", regex=True).reindex(parts.index)


def same_unit(one: str, other: str) -> bool:
    return bool(_spellings(one) & _spellings(other) & {one, other})


def _spellings(unit: str) -> set[str]:
    """A currency's code is the same unit as its symbol, in English or in its own country."""
    from babel import UnknownLocaleError
    from babel.numbers import get_currency_symbol

    found = {unit}
    for locale in "en", f"und_{unit[:2]}":
        with suppress(UnknownLocaleError, ValueError):
            found.add(get_currency_symbol(unit.upper(), locale).lower())
    return found


def check_one_currency(name: str, texts: pd.Series) -> None:
    amounts = texts[texts.str.contains(r"\d")].str.lower()
    units = amounts.str.replace(r"us\$", "$", regex=True).str.replace(NOT_A_UNIT, "", regex=True)
    currencies = [unit for unit in units.unique()[:SAMPLED] if unit and _is_currency(unit)]
    for one, other in combinations(currencies, 2):
        if not same_unit(one, other):
            raise InputError(
                f"Column {name!r} has amounts in both {one.upper()} and {other.upper()}. Convert "
                "them to one currency, or leave it out with --drop."
            )


def _is_currency(unit: str) -> bool:
    from babel.numbers import is_currency

    return any(unicodedata.category(letter) == "Sc" for letter in unit) or is_currency(unit.upper())


def durations(texts: pd.Series, counts: Array) -> Array | None:
    """Seconds, if the texts are spans of time such as "2 days 03:04:05", "1h 20m" or "PT5M"."""
    if (
        counts[texts.str.fullmatch(DURATION).to_numpy(bool)].sum()
        < (1 - SHARED) * counts[texts != ""].sum()
    ):
        return None
    spans = texts.where(texts.str.contains(r"[A-Za-z:]"), "").astype(object)
    spans = spans.str.replace(r"(?<=\d)( ?)d\b", r"\1D", regex=True).str.replace("hrs", "h")
    spans = spans.str.replace(r"(min|sec)s\b", r"\1", regex=True)
    seconds: Array = pd.to_timedelta(spans, errors="coerce").dt.total_seconds().to_numpy(float)
    return (
        seconds if counts[~np.isnan(seconds)].sum() >= SHARED * counts[texts != ""].sum() else None
    )
