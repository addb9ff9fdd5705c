"""Columns that say who each row is about."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..tables import names
from ..tables.columns import Column
from .personal import FEWEST_PEOPLE, MANY_LEVELS, has_addresses
from .row_ids import is_whole

# In a small table, an ID has fewer levels than `MANY_LEVELS`: one for this many rows.
ROWS_PER_ID = 20
# An issued number is on no more than this share of the rows.
LARGEST_ISSUED = 0.05
# With more rows a level than this, one fixed measurement may be a category's attribute.
ROWS_PER_PERSON = 10
# Codes have six digits or more.
SMALLEST_CODE = 1e5
# Enough rows to show what is fixed within a level.
SAMPLED_ROWS = 200_000
# Too few pairs of rows that share a level, or one level with this share of the rows, show nothing.
FEWEST_PAIRS, PAIRED_SHARE, LARGEST_LEVEL = 50, 0.2, 0.2
# The outcome is fixed if, of this many pairs with a rare row, this share have two.
FEWEST_RARE_PAIRS, SAME_OUTCOME = 20, 0.9
# A measurement has this many values, agrees this often within a level, and rarely across them.
MEASUREMENT_VALUES, SAME_WITHIN, SAME_ACROSS = 20, 0.99, 0.1


@dataclass(frozen=True)
class RepeatedId:
    name: str
    levels: int
    # The outcome is the same on all of a level's rows, so a model could memorise it.
    fixes_outcome: bool
    personal: bool


def repeated_ids(columns: dict[str, Column], rare: Array) -> list[RepeatedId]:
    """Columns that evidently say who each row is about. The best group comes first."""
    found = []
    for name, column in columns.items():
        too_few = column.levels < max(FEWEST_PEOPLE, min(MANY_LEVELS, len(rare) / ROWS_PER_ID))
        if column.type.kind == "date" or too_few or not is_whole(column.values[:SAMPLED_ROWS]):
            continue
        personal = names.says_person(name) or has_addresses(column)
        spread_out = np.bincount(column.codes + 1)[1:].max() <= LARGEST_ISSUED * len(rare)
        issued = names.says_number(name) and spread_out
        named = personal or names.says_id(name) or (issued and column.levels >= MANY_LEVELS)
        if named or _could_be_a_code(column):
            outcome, measurements = _fixed_within(column, columns, rare)
            enough = 1 if len(rare) <= ROWS_PER_PERSON * column.levels else 2
            if named or outcome or measurements >= enough:
                found.append(RepeatedId(name, column.levels, outcome, personal))
    # Where IDs nest, all fix the outcome, and only the coarsest keeps a person's rows together.
    return sorted(
        found,
        key=lambda each: (
            not each.fixes_outcome,
            not each.personal,
            each.levels if each.fixes_outcome else -each.levels,
        ),
    )


def _could_be_a_code(column: Column) -> bool:
    if column.levels < MANY_LEVELS:
        return False
    if column.type.kind == "category":
        return True
    low, high = np.nanmin(column.values), np.nanmax(column.values)
    return bool(
        low >= SMALLEST_CODE
        and len(f"{low:.0f}") == len(f"{high:.0f}")
        and (column.values % 10).any()
    )


def _fixed_within(column: Column, columns: dict[str, Column], rare: Array) -> tuple[bool, int]:
    """Whether the outcome stays the same within a level, and how many measurements do."""
    order = np.argsort(column.codes[:SAMPLED_ROWS], kind="stable")
    codes = column.codes[order]
    pairs = np.flatnonzero((codes[1:] == codes[:-1]) & (codes[1:] >= 0))
    lumped = np.bincount(codes + 1).max() > LARGEST_LEVEL * len(codes)
    if lumped or len(pairs) < max(FEWEST_PAIRS, PAIRED_SHARE * len(codes)):
        return False, 0
    one, other = order[pairs], order[pairs + 1]
    stranger = np.roll(other, len(pairs) // 2)
    either, both = (rare[one] | rare[other]).sum(), (rare[one] & rare[other]).sum()
    return bool(either >= FEWEST_RARE_PAIRS and both > SAME_OUTCOME * either), sum(
        bool((each.codes[one] == each.codes[other]).mean() > SAME_WITHIN)
        and bool((each.codes[one] == each.codes[stranger]).mean() < SAME_ACROSS)
        for each in columns.values()
        if each is not column and each.type.kind == "number" and each.levels >= MEASUREMENT_VALUES
    )
