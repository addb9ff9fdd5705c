"""Columns that say who each row is about, told from categories and counts by their values.

Rows about one firm or patient resemble each other in ways that the code itself does not explain. A
category's rows share its rate, and any attributes that were joined on, and nothing more.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables import names
from ..tables.columns import Column
from .personal import FEWEST_PEOPLE, has_addresses
from .row_ids import is_evenly_spread, is_whole

# Fewer levels than this are kinds of thing. Up to that many, the outcome alone is no proof.
FEWEST_LEVELS, FEW_LEVELS = 8, 20
# With no more rows a level than this, a code is too thin to be a useful category.
THIN = 10
# An ID is on no more than this share of the rows.
LARGEST_LEVEL = 0.2
# A long code has six digits or more.
SMALLEST_CODE = 1e5
# Enough rows, pairs of them and other columns to show a resemblance, and the fewest pairs that do.
SAMPLED_ROWS, SAMPLED_PAIRS, SAMPLED_COLUMNS, FEWEST_PAIRS = 200_000, 4_000, 60, 50
# A measurement has at least this many values.
MEASUREMENT_VALUES = 20
# How alike two rows of a level are, from 0 for strangers to 1. This much is clear.
ALIKE = 0.5
# An attribute is fixed if it differs this little within a level, and that much from the next.
FIXED, NEIGHBOURS_DIFFER = 0.02, 0.5
# The same scale for the outcome: beyond any ordinary category, and enough to be worth memorising.
OUTCOME_FIXED, OUTCOME_CLUSTERS, OUTCOME_VARIES = 0.5, 0.3, 0.05
# An outcome is all or nothing if this share of the common rows is in levels that never have it.
UNTOUCHED = 0.7
# The outcome's likeness needs this many pairs with a rare row.
FEWEST_RARE_PAIRS = 20
# Subjects are followed about equally long, while a category's largest level dwarfs its median one.
EVEN_SIZES = 5
# A count's frequencies rise and fall smoothly: they vary this much, and neighbours agree that well.
UNEVEN, SMOOTH = 0.5, 0.5


@dataclass(frozen=True)
class RepeatedId:
    name: str
    levels: int
    # The outcome goes with the level, so a model could memorise it.
    fixes_outcome: bool
    personal: bool


def repeated_ids(columns: dict[str, Column], rare: Array) -> list[RepeatedId]:
    """The best group comes first."""
    others = Attributes(columns)
    found = []
    for name, column in columns.items():
        if column.type.kind == "date" or column.levels < FEWEST_LEVELS:
            continue
        if is_whole(column.values[:SAMPLED_ROWS]) and (code := Code(column, rare)).could_be_an_id:
            personal = names.says_person(name) or has_addresses(column)
            if code.identifies(others) or code.is_named_an_id(personal):
                found.append(RepeatedId(name, column.levels, code.fixes_outcome, personal))
    # Where IDs nest, all fix the outcome, and only the coarsest keeps a person's rows together.
    return sorted(
        found,
        key=lambda each: (
            not each.fixes_outcome,
            not each.personal,
            each.levels if each.fixes_outcome else -each.levels,
        ),
    )


class Attributes:
    """The columns in which rows can resemble each other: measurements by rank, others by value."""

    def __init__(self, columns: dict[str, Column]) -> None:
        varied = [column for column in columns.values() if column.levels > 1]
        self.columns = varied[:: len(varied) // SAMPLED_COLUMNS + 1]
        self.measured = np.array(
            [c.type.kind != "category" and c.levels >= MEASUREMENT_VALUES for c in self.columns]
        )

    @cached_property
    def values(self) -> Array:
        frame = pd.DataFrame({j: c.values[:SAMPLED_ROWS] for j, c in enumerate(self.columns)})
        return frame.rank(pct=True).to_numpy(np.float32)

    def distance(self, one: Array, other: Array) -> Array:
        """For each column, how far apart these pairs are on average, if enough are filled."""
        gaps = self.values[one] - self.values[other]
        pairs = (~np.isnan(gaps)).sum(0)
        total = np.nansum(np.where(self.measured, gaps**2, abs(np.sign(gaps))), axis=0)
        return np.where(pairs >= FEWEST_PAIRS, total / np.maximum(pairs, 1), np.nan)


class Code:
    """A column of labels or whole numbers, as a possible ID."""

    def __init__(self, column: Column, rare: Array) -> None:
        self.column, self.rare = column, rare
        self.known = column.codes >= 0
        self.sizes = np.bincount(column.codes[self.known])
        self.thin = self.sizes.mean() <= THIN

    @property
    def could_be_an_id(self) -> bool:
        return bool(self.sizes.max() <= LARGEST_LEVEL * self.known.sum() and not self._is_a_count)

    @property
    def _is_a_count(self) -> bool:
        if self.column.type.kind != "number" or self.sizes.std() < UNEVEN * self.sizes.mean():
            return False
        sizes = np.log(np.unique(self.column.values[self.known], return_counts=True)[1])
        sizes -= sizes.mean()
        return bool(sizes[1:] @ sizes[:-1] > SMOOTH * (sizes @ sizes))

    @cached_property
    def _pairs(self) -> tuple[Array, Array, Array, Array]:
        """Rows, each with another of its level, one of the next level, and any other.

        A quantity's next value is as like it as its own, while the next code is a stranger's.
        """
        values, rng = self.column.values[:SAMPLED_ROWS], np.random.default_rng(0)
        rows = rng.permutation(np.flatnonzero(~np.isnan(values)))
        rows = rows[np.argsort(values[rows], kind="stable")]
        ordered = values[rows]
        first = np.flatnonzero(ordered[1:] == ordered[:-1])
        starts = ordered.searchsorted(ordered[first], "right") % max(len(rows), 1)
        sizes = ordered.searchsorted(ordered[starts], "right") - starts
        anyone = rng.choice(rows, len(first))
        numeric = self.column.type.kind == "number"
        beside = rows[starts + rng.integers(sizes)] if numeric else anyone
        return rows[first], rows[first + 1], beside, anyone

    @cached_property
    def outcome_likeness(self) -> float:
        one, same, beside, anyone = (self.rare[rows] for rows in self._pairs)
        if (one | same).sum() < FEWEST_RARE_PAIRS:
            return 0.0
        strangers = (one != anyone).mean()
        return float(
            (min((one != beside).mean(), strangers) - (one != same).mean()) / (strangers or 1)
        )

    @cached_property
    def fixes_outcome(self) -> bool:
        if self.thin:
            return self.outcome_likeness >= OUTCOME_FIXED
        rare = self.rare if self.rare.mean() <= 0.5 else ~self.rare
        hits = np.bincount(self.column.codes[self.known], rare[self.known])
        untouched = self.sizes[hits == 0].sum() >= UNTOUCHED * (self.sizes - hits).sum()
        return bool(untouched and self.outcome_likeness >= OUTCOME_CLUSTERS)

    @property
    def _looks_issued(self) -> bool:
        """Codes are spread evenly, or are all of one great length. Measurements have tails."""
        if self.column.type.kind != "number":
            return True
        values = np.unique(self.column.values[self.known])
        long = values[0] >= SMALLEST_CODE and len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}")
        return bool(long and (values % 10).any()) or is_evenly_spread(values)

    def identifies(self, others: Attributes) -> bool:
        if not self._looks_issued:
            return False
        if len(self._pairs[0]) < max(
            FEWEST_PAIRS, LARGEST_LEVEL * min(len(self.rare), SAMPLED_ROWS)
        ):
            return False
        if self.fixes_outcome and self.column.levels >= FEW_LEVELS:
            return True
        # Where rows are many and the outcome does not go with the code, nothing can be memorised.
        even = self.sizes.max() <= EVEN_SIZES * np.median(self.sizes)
        if not (self.thin or (even and self.outcome_likeness >= OUTCOME_VARIES)):
            return False
        step = len(self._pairs[0]) // SAMPLED_PAIRS + 1
        one, *partners = (rows[::step] for rows in self._pairs)
        same, beside, anyone = (others.distance(one, rows) for rows in partners)
        likeness = (np.minimum(beside, anyone) - same) / np.maximum(anyone, 1e-9)
        # Codes that were issued in order share much with the next one, but not everything.
        fixed = (same <= FIXED * beside) & (likeness >= NEIGHBOURS_DIFFER)
        other = np.array([each is not self.column for each in others.columns])
        fixed, alike = fixed & other, others.measured & (likeness >= ALIKE) & other
        if self.thin:
            # One fixed label could be a town's region. A fixed measurement or two labels are more.
            return bool(alike.any() or fixed.sum() >= 2)
        # Readings scatter around each subject's own level, where joined attributes are exact.
        readings = (alike & (same > 0)).sum()
        needed = 1 if self.fixes_outcome else 2
        return bool(readings >= needed and (self.fixes_outcome or self.column.levels >= FEW_LEVELS))

    def is_named_an_id(self, personal: bool) -> bool:
        """The tie-break, where the values allow an ID and do not show one."""
        name = self.column.type.name
        issued = self.thin and (names.says_id(name) or names.says_number(name))
        return self.column.levels >= FEWEST_PEOPLE and (personal or issued)
