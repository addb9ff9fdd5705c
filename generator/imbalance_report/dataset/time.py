"""The column that says when each case arose, and the recent cases whose outcome is still open."""

from datetime import date

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..tables import names
from ..tables.columns import Column
from .features import DAY
from .row_ids import is_evenly_spread, is_whole

# A past to learn from, and two later periods to compare.
FEWEST_DATES = 3
# Every case has a time, but for a few slips.
MOST_BLANK = 0.05
# Dates that span more years than this are birthdays.
LONGEST_SPAN = 30
# A date that most rows share, among this many others, is when the file was made.
MOST_SHARED, MANY_DATES = 0.5, 10
# So is one whose span is under this share of another date's, and comes after it.
EXTRACT_SPAN = 0.05
# Two spans within this factor are alike, and two dates this correlated order the rows alike.
ALIKE_SPAN, SAME_ORDER = 1.25, 0.9
# Day numbers are many, and count from long ago. Years are from this one on.
DAY_NUMBERS, FIRST_DAY_NUMBER, FIRST_YEAR = 30, 1_000, 1950

# The rate is followed over this many stretches of equal size.
STRETCHES = 40
# The last rows must be enough to expect this many cases, and hold at most that share of them.
EXPECTED_AT_THE_END, COLLAPSED = 12, 0.2
# They must also hold under this share of the quietest earlier spell, as cases come in waves.
BELOW_QUIETEST = 0.5


def evident_time(columns: dict[str, Column], group: Column | None) -> str | None:
    """A file is drawn by when its cases arose, so that date has the narrowest span.

    Due dates run on beyond it, and birthdays and sign-ups reach back before it.
    """
    complete = {
        name: column
        for name, column in columns.items()
        if column.levels >= FEWEST_DATES and (column.codes < 0).mean() <= MOST_BLANK
    }
    dates = {n: c.values for n, c in complete.items() if c.type.kind == "date" and _is_spread(c)}
    named = {name: values for name, values in dates.items() if names.may_be_the_time(name)}
    if not named:
        return next((n for n, c in complete.items() if _counts_time(n, c, group)), None)
    spans = {name: _span(values) for name, values in named.items()}
    for name, values in list(named.items()):
        earlier = (other for other in named if np.nanmedian(values - named[other]) > 0)
        if any(spans[name] < EXTRACT_SPAN * spans[other] for other in earlier):
            del named[name]
    narrowest = min(spans[name] for name in named)
    fitting = [name for name in named if spans[name] <= ALIKE_SPAN * narrowest]
    # Of dates that move together, the first is the case's, and the others follow from it.
    first = min(fitting, key=lambda name: np.nanmedian(named[name]))
    for other in fitting:
        if pd.Series(named[first]).corr(pd.Series(named[other])) < SAME_ORDER:
            raise InputError(
                f"Both {first!r} and {other!r} could say when each case arose, and they put the "
                "rows in different orders. Name the right one with --time, or add --no-time."
            )
    return first


def _span(values: Array) -> float:
    return float(np.ptp(np.nanquantile(values, [MOST_BLANK, 1 - MOST_BLANK])))


def _is_spread(column: Column) -> bool:
    shared = np.bincount(column.codes + 1).max() > MOST_SHARED * len(column.codes)
    brief = _span(column.values) < LONGEST_SPAN * 365.25 * DAY
    return brief and not (shared and column.levels >= MANY_DATES)


def _counts_time(name: str, column: Column, group: Column | None) -> bool:
    """Whole years or day numbers. The values must allow it, and the order or the name say so."""
    values = column.values
    if column.type.kind != "number" or not names.may_be_the_time(name):
        return False
    low, high = np.nanmin(values), np.nanmax(values)
    if low >= FIRST_YEAR and high <= date.today().year:
        in_order = (np.diff(values) >= 0).all()
        panel = group and not pd.DataFrame({0: group.codes, 1: values}).duplicated().any()
        evident = (in_order or panel) and _span(values) < LONGEST_SPAN
        return is_whole(values) and bool(evident or names.says_year(name))
    numbered = column.levels >= DAY_NUMBERS and low >= FIRST_DAY_NUMBER
    dated = numbered and names.says_calendar_date(name) and is_whole(values)
    return dated or counts_periods(column)


def counts_periods(column: Column) -> bool:
    """Days or weeks since the start, in order. Only the name tells them from a sorted code."""
    many = column.type.kind == "number" and column.levels >= DAY_NUMBERS
    if not (many and names.says_period(column.type.name)):
        return False
    values = column.values
    return bool((np.diff(values) >= 0).all()) and is_whole(values) and is_evenly_spread(values)


def last_moment(until: str, column: Column) -> float:
    """`--until` on the time column's own scale. A day counts to its end."""
    try:
        if column.type.kind != "date":
            return float(until)
        return float((date.fromisoformat(until) - date(1970, 1, 1)).days + 1) * DAY - 1
    except ValueError:
        form = "a date as in 2026-03-31" if column.type.kind == "date" else "a number"
        raise InputError(f"--until: {column.type.name!r} needs {form}, not {until!r}.") from None


def outcomes_known_until(time: Array, rare: Array) -> float | None:
    """Where the rate starts its fall to nothing at the end of the file, if it makes one."""
    known = ~np.isnan(time)
    edges = np.unique(
        np.quantile(time[known], np.linspace(0, 1, STRETCHES + 1)[1:], method="lower")
    )
    stretch = edges.searchsorted(time[known])
    rows, cases = np.bincount(stretch), np.bincount(stretch, rare[known])
    if len(rows) < FEWEST_DATES:
        return None

    def fit(start: int, end: int) -> float:
        """The likelihood of a level rate that falls in a line from `start`, to nothing at `end`."""
        shape = np.clip((end - np.arange(len(rows))) / (end - start + 1), COLLAPSED / 10, 1)
        expected = rows * shape * cases.sum() / (rows @ shape)
        return float(cases @ np.log(expected))

    ramps = [(s, e) for s in range(len(rows) // 4 + 1, len(rows)) for e in range(s, len(rows) + 1)]
    start, _ = max(ramps, key=lambda ramp: fit(*ramp))
    rate = cases[:start].sum() / rows[:start].sum()
    enough = np.flatnonzero(rate * np.cumsum(rows[: start - 1 : -1]) >= EXPECTED_AT_THE_END)
    if not len(enough) or (width := enough[0] + 1) > start:
        return None
    spells = np.convolve(cases, np.ones(width), "valid") / np.convolve(
        rows, np.ones(width), "valid"
    )
    quietest = spells[: start - width + 1].min()
    collapsed = spells[-1] <= COLLAPSED * rate and spells[-1] < BELOW_QUIETEST * quietest
    return float(edges[start - 1]) if collapsed else None
