"""Dates in any common spelling, with one reading for a whole column."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from .cells import distinct, is_no_value
from .months import WORD, in_english
from .numbers import AmbiguousError, Parsed

# A column of dates may hold this share of other things.
STRAY_SHARE = 0.1
# Days since 1970, from 1995 to 2045: few measurements stay within them.
LIKELY_DAYS = (9_131, 27_759)
# So many different values up to 31 are days, and not years.
DAYS_OF_THE_MONTH = 26
# Dates outside these, such as 9999-12-31 and 1900-01-01, stand for "none".
REAL_DATES = pd.Timestamp("1900-01-02").timestamp(), pd.Timestamp("2200").timestamp()
DIGIT_FORMS = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
YEAR = r"(?:\d{4}|\d{2})"
CLOCK = r"((?:[ t,_]+(?:at )?\d{1,2}[:.]\d{2}.*)?)"
NUMERIC = rf"^(\d{{1,2}})[-./](\d{{1,2}})[-./]({YEAR}){CLOCK}$"
SPELLINGS = "|".join(
    (
        rf"\d{{4}}[-./]\d{{1,2}}[-./]\d{{1,2}}{CLOCK}",
        r"(?:19|20)\d{2}[-/](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/](?:19|20)\d{2}",
        r"\d{8}t\d{4,6}z?",
        NUMERIC.strip("^$"),
        rf"(?:{WORD},? )?\d{{1,2}}(?:st|nd|rd|th|\.)?(?: de)?[-/ ]?{WORD}\.?"
        rf"(?: de)?[-/ ,]*{YEAR}(?:[ :].*)?",
        rf"(?:[a-z]+,? )?{WORD}\.?[-/ ]+(?:\d{{1,2}}(?:st|nd|rd|th)?[-/ ,]+)?{YEAR}{CLOCK}",
    )
)


def read_dates(cells: pd.Series, order: str | None, insist: bool = False) -> Parsed | None:
    """Seconds since 1970 in UTC, or None when this is not a column of dates."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        return Parsed(_real(_seconds(pd.to_datetime(cells, utc=True))))
    codes, texts, counts = distinct(cells)
    if not (insist or texts.str.contains(r"\d\d").any()):
        return None
    texts = _plain_clocks(texts.str.lower())
    filled = ~is_no_value(texts)
    dated = texts.str.fullmatch(SPELLINGS).to_numpy(bool)
    if not insist and counts[dated].sum() <= (1 - STRAY_SHARE) * counts[filled].sum():
        return None
    texts, order, proven = _year_first(str(cells.name), texts.where(dated, ""), order)
    seconds = _seconds(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True))
    if (rest := dated & np.isnan(seconds)).any():
        wordy = _wordy(texts[rest])
        seconds[rest] = _seconds(pd.to_datetime(wordy, format="mixed", errors="coerce", utc=True))
    unreadable = int(counts[filled & np.isnan(seconds)].sum())
    if not insist and unreadable > STRAY_SHARE * counts[filled].sum():
        return None
    return Parsed(_real(seconds)[codes], unreadable, order, proven)


def compact_dates(numbers: Array, named: bool) -> Array | None:
    """Dates stored as numbers, if all are.

    Many numbers such as 20240131 or 20240131093000 that are all real dates need no telling name. A
    spreadsheet's days, Unix time and 202401 do.
    """
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    for start, per_day in ((25_569, 1), (0, 86_400), (0, 86_400_000)) if named else ():
        if LIKELY_DAYS[0] <= (low - start) / per_day and (high - start) / per_day <= LIKELY_DAYS[1]:
            return np.asarray(((numbers - start) * (86_400 / per_day)).round())
    form = DIGIT_FORMS.get(len(f"{low:.0f}"))
    if not form or f"{low:.0f}"[:2] not in ("19", "20") or (form == "%Y%m" and not named):
        return None
    codes, values = pd.factorize(numbers)
    if (values % 1).any() or not (named or len(values) >= DAYS_OF_THE_MONTH):
        return None
    texts = pd.Series(values.astype(int).astype(str))
    seconds = _seconds(pd.to_datetime(texts, format=form, errors="coerce", utc=True))
    return None if np.isnan(seconds).any() else np.append(_real(seconds), np.nan)[codes]


def _real(seconds: Array) -> Array:
    return np.where((seconds >= REAL_DATES[0]) & (seconds < REAL_DATES[1]), seconds, np.nan)


def _seconds(moments: pd.Series) -> Array:
    naive = moments.dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.where(np.isnat(naive), np.nan, naive.astype(float))


def _wordy(texts: pd.Series) -> pd.Series:
    """Dates with a month's name, in a form that pandas reads."""
    texts = in_english(texts).str.replace(r"\s+", " ", regex=True)
    # A spreadsheet writes March 2018 as Mar-18, which a parser would take for the 18th.
    texts = texts.str.replace(r"^([a-z]{3})\.?[-/ ](\d{2})$", r"1 \1 \2", regex=True)
    return texts.str.upper()


def _plain_clocks(texts: pd.Series) -> pd.Series:
    """Databases' own ways to join a time to a date, and zone names that pandas does not know."""
    for pattern, replacement in (
        (r"^(\d{4}-\d\d-\d\d)-(\d\d\.)", r"\1 \2"),
        (r"^(\d{1,2}[a-z]{3}\d{2,4}):", r"\1 "),
        (r" (\d{1,2})\.(\d\d)\.(\d\d)", r" \1:\2:\3"),
        (r"(:\d\d(?:\.\d+)?(?: [ap]m)?) (?:[a-z]{2,4}t|[a-z]+/[a-z_/]+)$", r"\1"),
    ):
        texts = texts.str.replace(pattern, replacement, regex=True)
    return texts


def _is_year_first(name: str, numeric: pd.Series, given: str | None) -> bool:
    """Whether dates such as 24-03-25 start with the year."""
    parts = numeric.astype(object).str.extract(r"^(\d\d)([-./])(\d\d)[-./](\d\d)(?!\d)")
    if parts.isna().any(axis=None):
        return False
    first, month, last = (parts[place].astype(int) for place in (0, 2, 3))
    if not (month.between(1, 12).all() and last.between(1, 31).all()):
        return False
    if given or not first.between(1, 31).all():
        return given in ("ymd", None) or not first.between(1, 31).all()
    # A few years with every day of the month are likelier than a few days in every year.
    if last.nunique() >= max(DAYS_OF_THE_MONTH, 2 * first.nunique()):
        return True
    if last.nunique() > first.nunique() and (parts[1] == "-").all():
        raise AmbiguousError(
            f"In column {name!r}, {numeric.iloc[0]} could have the year or the day first. "
            "Say which: --date-order ymd, dmy or mdy."
        )
    return False


def _year_first(
    name: str, texts: pd.Series, given: str | None
) -> tuple[pd.Series, str | None, bool]:
    """Rewrite 31/01/2024 and 01/31/2024 as 2024-01-31, in one order for the whole column."""
    numeric = texts[texts.str.fullmatch(NUMERIC)]
    if numeric.empty:
        return texts.str.upper().where(texts.str.match(r"\d{4}"), texts), None, False
    first, second, year, clock = (
        numeric.str.replace(NUMERIC, rf"\{part}", regex=True) for part in range(1, 5)
    )
    if year_first := _is_year_first(name, numeric, given):
        first, year = year, first
    given = "dmy" if year_first else None if given == "ymd" else given
    shown = {"dmy": numeric[first.astype(int) > 12], "mdy": numeric[second.astype(int) > 12]}
    orders = [order for order, cells in shown.items() if len(cells)]
    if len(orders) == 2:
        raise InputError(
            f"Column {name!r} has the day first in {shown['dmy'].iloc[0]} and the month first in "
            f"{shown['mdy'].iloc[0]}. Write the dates one way, or leave it out with --drop."
        )
    order = orders[0] if orders else given
    swappable = numeric[first.astype(int) != second.astype(int)]
    if order is None and len(swappable):
        raise AmbiguousError(
            f"In column {name!r}, {swappable.iloc[0]} could have the day or the month first. "
            "Say which: --date-order dmy or --date-order mdy."
        )
    day, month = (second, first) if order == "mdy" else (first, second)
    year = year.str.replace(r"^([0-3]\d)$", r"20\1", regex=True)
    year = year.str.replace(r"^(\d\d)$", r"19\1", regex=True)
    clock = clock.str.replace(r"^[ t,_]+(?:at )?(\d+)[:.]", r" \1:", regex=True).str.upper()
    rewritten = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + clock
    return (
        rewritten.reindex(texts.index).fillna(texts),
        "ymd" if year_first else order,
        bool(orders),
    )
