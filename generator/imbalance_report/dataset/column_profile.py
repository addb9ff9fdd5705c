"""What a column looked like in training, to notice new rows that were exported another way."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import bdtrc

from ..arrays import Array
from ..errors import InputError
from ..tables.columns import Column

# Fewer new rows can drift by chance.
FEWEST_ROWS = 10
# Enough training rows to show what is usual, which is between these quantiles.
SAMPLED_ROWS, USUAL = 50_000, (0.01, 0.99)
# A column differs when this share of its values is missing or unusual.
MOSTLY = 0.75
# A change of unit, such as cents for euros, moves values by this factor, or more.
OTHER_UNIT = 20
# It is refused only if training's own rows would look so this rarely. One large payment is no sign.
BY_CHANCE = 1e-5
QUANTILES = np.linspace(0, 1, 1001)


@dataclass(frozen=True)
class ColumnProfile:
    blank: float
    low: float = -np.inf
    high: float = np.inf
    # Quantiles of the sizes of the values but zero, which is zero in any unit.
    sizes: Array | None = None

    @classmethod
    def of(cls, column: Column) -> Self:
        sample = column.values[:: len(column.values) // SAMPLED_ROWS + 1]
        values = sample[~np.isnan(sample)]
        blank = 1 - len(values) / len(sample)
        if column.type.kind == "category" or not values.any():
            return cls(blank)
        low, high = np.quantile(values, USUAL)
        measured = column.type.kind == "number"
        return cls(
            blank, low, high, np.quantile(abs(values[values != 0]), QUANTILES) if measured else None
        )

    def differs(self, column: Column, timeless: bool) -> bool:
        """Drift is only reported: years do go up."""
        values = column.values[~np.isnan(column.values)]
        expected = (1 - self.blank) * len(column.values)
        if len(column.values) >= FEWEST_ROWS and len(values) < (1 - MOSTLY) * expected:
            return True
        if len(values) < FEWEST_ROWS or not timeless:
            return False
        return bool(((values < self.low) | (values > self.high)).mean() > MOSTLY)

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
                f"Column {column.type.name!r} is typically {usual:.3g} in training but "
                f"{typical:.3g} in {file}. Use the same unit, or leave it out with --drop."
            )
