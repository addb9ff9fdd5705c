"""Dates in any common spelling, with one reading for a whole column."""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from .cells import distinct, is_no_value
from .numbers import AmbiguousError, Parsed

MONTHS = {
    "jan": "january gen gennaio oca ocak januar",
    "feb": "february febbraio şub şubat februar",
    "mar": "march marzo mart märz mär",
    "apr": "april aprile nis nisan",
    "may": "mag maggio mayıs mai",
    "jun": "june giu giugno haz haziran juni",
    "jul": "july lug luglio tem temmuz juli",
    "aug": "august ago agosto ağu ağustos",
    "sep": "sept september set settembre eyl eylül",
    "oct": "october ott ottobre eki ekim okt oktober",
    "nov": "november novembre kas kasım",
    "dec": "december dic dicembre ara aralık dez dezember",
}
MONTH = (
    "(?:" + "|".join(f"{short}|{more.replace(' ', '|')}" for short, more in MONTHS.items()) + ")"
)
# A column of dates may hold this share of other things.
STRAY_SHARE = 0.1
# Days since 1970, from 1995 to 2045: few measurements stay within them.
LIKELY_DAYS = (9_131, 27_759)
YEAR = r"(?:\d{4}|\d{2})"
CLOCK = r"((?:[ t,_]+(?:at )?\d{1,2}[:.]\d{2}.*)?)"
NUMERIC = rf"^(\d{{1,2}})[-./](\d{{1,2}})[-./]({YEAR}){CLOCK}$"
SPELLINGS = "|".join(
    (
        rf"\d{{4}}[-./]\d{{1,2}}[-./]\d{{1,2}}{CLOCK}",
        r"(?:19|20)\d{2}[-/](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/](?:19|20)\d{2}",
        r"\d{8}t\d{4,6}z?",
        NUMERIC.strip("^$"),
        rf"(?:[a-z]+,? )?\d{{1,2}}(?:st|nd|rd|th|\.)?[-/ ]?{MONTH}\.?[-/ ,]*{YEAR}(?:[ :].*)?",
        rf"(?:[a-z]+,? )?{MONTH}\.?[-/ ]+(?:\d{{1,2}}(?:st|nd|rd|th)?[-/ ,]+)?{YEAR}{CLOCK}",
    )
)


def read_dates(cells: pd.Series, order: str | None, insist: bool = False) -> Parsed | None:
    """Seconds since 1970 in UTC, or None when this is not a column of dates."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        return Parsed(_seconds(pd.to_datetime(cells, utc=True)))
    codes, texts, counts = distinct(cells)
    if not (insist or texts.str.contains(r"\d\d").any()):
        return None
    texts = texts.str.lower()
    filled = ~is_no_value(texts)
    dated = texts.str.fullmatch(SPELLINGS).to_numpy(bool)
    if not insist and counts[dated].sum() <= (1 - STRAY_SHARE) * counts[filled].sum():
        return None
    texts, order, proven = _year_first(str(cells.name), texts.where(dated, ""), order)
    seconds = _seconds(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True))
    if (rest := dated & np.isnan(seconds)).any():
        wordy = _in_english(texts[rest])
        seconds[rest] = _seconds(pd.to_datetime(wordy, format="mixed", errors="coerce", utc=True))
    unreadable = int(counts[filled & np.isnan(seconds)].sum())
    if not insist and unreadable > STRAY_SHARE * counts[filled].sum():
        return None
    return Parsed(seconds[codes], unreadable, order, proven)


def compact_dates(numbers: Array) -> Array | None:
    """Dates stored as numbers, if all are: a spreadsheet's days, Unix time, 20240131 or 202401."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    for start, per_day in (25_569, 1), (0, 86_400), (0, 86_400_000):
        seconds = (numbers - start) * (86_400 / per_day)
        if LIKELY_DAYS[0] <= (low - start) / per_day and (high - start) / per_day <= LIKELY_DAYS[1]:
            return np.asarray(seconds.round())
    if 190001 <= low <= high <= 210012:
        numbers = numbers * 100 + 1
    elif not 19000101 <= low <= high <= 21001231:
        return None
    codes, values = pd.factorize(numbers)
    texts = pd.Series(values.astype(int).astype(str))
    seconds = _seconds(pd.to_datetime(texts, format="%Y%m%d", errors="coerce", utc=True))
    return None if np.isnan(seconds).any() else np.append(seconds, np.nan)[codes]


def _seconds(moments: pd.Series) -> Array:
    naive = moments.dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.where(np.isnat(naive), np.nan, naive.astype(float))


def _in_english(texts: pd.Series) -> pd.Series:
    for short, more in MONTHS.items():
        pattern = rf"(^|[^a-z])(?:{more.replace(' ', '|')})([^a-zçğıöşü]|$)"
        texts = texts.str.replace(pattern, rf"\1{short}\2", regex=True)
    # A spreadsheet writes March 2018 as Mar-18, which a parser would take for the 18th.
    return texts.str.replace(r"^([a-z]{3})[-/ ](\d{2})$", r"1 \1 \2", regex=True).str.upper()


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
    return rewritten.reindex(texts.index).fillna(texts), order, bool(orders)
