"""The column that says when each case happened."""

import numpy as np

from ..tables import names
from ..tables.columns import Column
from .features import DAY

# A past to learn from, and two later periods to compare.
FEWEST_DATES = 3
# Every case has a time, but for a few slips.
MOST_BLANK = 0.05
# Dates that span more than this are birthdays.
LONGEST_SPAN = 30 * 365.25 * DAY


def evident_time(columns: dict[str, Column]) -> str | None:
    """The date column that says when each case happened: nearly complete, and the latest."""
    latest = {}
    for name, column in columns.items():
        dated = column.type.kind == "date" and column.levels >= FEWEST_DATES
        if dated and names.may_be_the_time(name):
            first, middle, last = np.nanquantile(column.values, [0.05, 0.5, 0.95])
            if (column.codes < 0).mean() <= MOST_BLANK and last - first < LONGEST_SPAN:
                latest[name] = middle
    return max(latest, key=latest.__getitem__, default=None)
