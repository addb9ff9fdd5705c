"""Columns that can teach a model nothing: empty or constant ones, and row IDs."""

import numpy as np

from ..arrays import Array
from ..tables import names
from ..tables.columns import Column
from .text import is_text

# Fewer different values than this are categories, unless the table is smaller still.
FEWEST_IDS, FEWEST_IDS_IN_A_TINY_TABLE = 20, 5
# The share of different values at which text, or whole numbers, are as good as unique.
UNIQUE_TEXT, UNIQUE_NUMBERS = 0.8, 0.9
# Measurements would have coincided this often, and issued numbers show under this share of that.
TELLING_REPEATS, SEEN_OF_EXPECTED = 8, 0.05
# An even spread spans 1.9 interquartile ranges between these quantiles, and a bell curve 3.
TAILS, EVEN_SPREAD = (0.02, 0.98), 2.4
# A short column can rise by chance.
FEWEST_COUNTED = 100
# Few measurements have eleven digits.
LONG_NUMBER = 1e10


def is_whole(values: Array) -> bool:
    return bool((np.nan_to_num(values) % 1 == 0).all())


def is_evenly_spread(values: Array) -> bool:
    low, high, first, third = np.nanquantile(values, [*TAILS, 0.25, 0.75])
    return bool(high - low < EVEN_SPREAD * (third - first))


def uselessness(column: Column, originals: Array) -> str | None:
    """Why a column is no use as a number or category, judged on rows that are not exact repeats."""
    if column.levels == 0:
        return "empty"
    if column.levels == 1 and not (column.codes < 0).any():
        return "constant"
    filled = int((column.codes[originals] >= 0).sum())
    fewest = np.clip(filled, FEWEST_IDS_IN_A_TINY_TABLE, FEWEST_IDS)
    if column.type.kind == "date" or column.levels < fewest:
        return None
    if column.type.kind == "number":
        return "identifier" if _numbers_the_rows(column, filled) else None
    if is_text(column, filled):
        return "free_text"
    return "identifier" if column.levels > UNIQUE_TEXT * filled else None


def _numbers_the_rows(column: Column, filled: int) -> bool:
    if column.levels < UNIQUE_NUMBERS * filled or not is_whole(column.values):
        return False
    name = column.type.name
    if names.says_id(name) or names.says_person(name) or names.says_number(name):
        return True
    low, high = np.nanquantile(column.values, TAILS)
    # Measurements this close together would often coincide. Issued numbers never do.
    expected = UNIQUE_NUMBERS * filled**2 / (2 * max(high - low, 1))
    repeats = filled - column.levels
    if expected >= TELLING_REPEATS and repeats < SEEN_OF_EXPECTED * min(expected, filled):
        return True
    # A file may be sorted by a measurement too, but a measurement has tails.
    counts_up = (np.diff(column.values) > 0).all() and is_evenly_spread(column.values)
    return bool(counts_up and filled >= FEWEST_COUNTED) or bool(low >= LONG_NUMBER and not repeats)
