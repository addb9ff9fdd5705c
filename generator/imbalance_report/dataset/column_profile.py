"""What a column looked like in training, to notice new rows that were exported another way."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from ..arrays import Array
from ..errors import InputError
from ..tables.columns import Column
from .features import DAY

# Fewer new rows can drift by chance.
FEWEST_ROWS = 10
# Enough training rows to show what is usual, by these quantiles.
SAMPLED_ROWS, USUAL = 50_000, (0.1, 0.25, 0.75, 0.9)
BINS = 10
# A column differs when this share of its values went missing, or that share of its rows moved.
MOSTLY, SHIFTED = 0.75, 0.2
# Chance moves 0.4 of the bins' summed standard errors on average, and seldom more than this.
SURE = 0.6
# A change of unit, such as cents for euros, moves values by this factor, or more.
OTHER_UNIT = 20
# It is refused only if training's own rows would look so this rarely. One large payment is no sign.
BY_CHANCE = 1e-5
QUANTILES = np.linspace(0, 1, 1001)


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """It holds no row's own value: quantiles are rounded, or far from the ends."""

    blank: float
    # Where the bins of a number start, or the places of a category's commonest levels.
    edges: Array
    # The share of the rows in each bin. The last is for blanks.
    shares: Array
    # A number's quantiles at `USUAL`.
    usual: Array | None = None
    # Quantiles of the sizes of the values but zero, which is zero in any unit.
    sizes: Array | None = None
    # Whether a date nearly always has a time of day.
    has_hours: bool = False

    @classmethod
    def of(cls, column: Column) -> Self:
        sample = replace(column, values=column.values[:: len(column.values) // SAMPLED_ROWS + 1])
        values = sample.values[~np.isnan(sample.values)]
        blank, usual, sizes = 1 - len(values) / len(sample.values), None, None
        edges: Array
        if column.type.kind == "category":
            edges = np.argsort(-np.bincount(values.astype(int)), kind="stable")[:BINS]
            # Levels that training never saw get a bin of their own.
            edges = np.append(edges, len(column.type.labels))
        elif len(values):
            tenths = np.quantile(values, np.arange(1, BINS) / BINS, method="lower")
            edges, usual = np.unique(tenths), np.quantile(values, USUAL, method="lower")
        else:
            edges = np.empty(0)
        if column.type.kind == "number" and values.any():
            exact = np.quantile(abs(values[values != 0]), QUANTILES)
            steps = 10 ** (np.floor(np.log10(exact)) - 1)
            sizes = (exact / steps).round() * steps
        has_hours = bool(
            column.type.kind == "date" and (values % DAY > 0).sum() > 0.9 * len(values)
        )
        profile = cls(blank, edges, np.empty(0), usual, sizes, has_hours)
        return replace(profile, shares=profile.shares_of(sample))

    def bins(self, column: Column) -> Array:
        values, count = column.values, len(self.edges)
        if column.type.kind == "category":
            bins = pd.Index(self.edges).get_indexer(pd.Index(values)) % (count + 1)
        else:
            # A value that fills whole tenths has a bin to itself, between its neighbours'.
            bins = self.edges.searchsorted(values) + self.edges.searchsorted(values, "right")
        return np.where(np.isnan(values), 2 * count + 1, bins)

    def shares_of(self, column: Column) -> Array:
        return np.bincount(self.bins(column), minlength=2 * len(self.edges) + 2) / len(
            column.values
        )

    def shift(self, column: Column) -> float:
        """The share of the rows that would have to change bins, less what chance would give."""
        by_chance = np.sqrt(self.shares * (1 - self.shares) / len(column.values)).sum()
        gap = abs(self.shares_of(column) - self.shares).sum() / 2
        return max(float(gap - SURE * by_chance), 0.0)

    def differs(self, column: Column, timeless: bool) -> bool:
        """Drift is only reported: years do go up."""
        if len(column.values) < FEWEST_ROWS:
            return False
        if np.mean(~np.isnan(column.values)) < (1 - MOSTLY) * (1 - self.blank):
            return True
        return timeless and self.shift(column) > SHIFTED

    def check_hours(self, column: Column, file: str) -> None:
        """For a time whose hour the model reads, and would take for midnight."""
        values = column.values[~np.isnan(column.values)]
        if self.has_hours and len(values) > 1 and not (values % DAY).any():
            raise InputError(
                f"Column {column.type.name!r} had the time of day in training, which the model "
                f"uses, and has only dates in {file}. Export it with the time."
            )

    def check_unit(self, column: Column, file: str) -> None:
        sizes = np.sort(abs(column.values[np.nan_to_num(column.values) != 0]))
        if self.sizes is None or not len(sizes):
            return
        usual, typical = np.median(self.sizes), np.median(sizes)
        if typical > OTHER_UNIT * usual and sizes[-1] > self.sizes[-1]:
            beyond = [(self.sizes >= size).sum() for size in sizes[::-1][: FEWEST_ROWS * 10]]
        elif typical < usual / OTHER_UNIT and sizes[0] < self.sizes[len(QUANTILES) // 100]:
            beyond = [(self.sizes <= size).sum() for size in sizes[: FEWEST_ROWS * 10]]
        else:
            return
        # The chance that training's rows would put the most extreme one, two, ... so far out.
        chances = bdtrc(
            np.arange(len(beyond)), len(sizes), np.add(beyond, 1) / (len(QUANTILES) + 1)
        )
        if chances.min() < BY_CHANCE:
            raise InputError(
                f"Column {column.type.name!r} is typically {usual:,.6g} in training but "
                f"{typical:,.6g} in {file}. Use the same unit, or build without it, with --drop."
            )
