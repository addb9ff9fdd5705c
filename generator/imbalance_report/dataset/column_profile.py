"""What a column looked like in training, to notice new rows that were exported another way."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..tables.columns import Column

# Fewer new rows can look unusual by chance.
FEWEST_ROWS = 10
# Enough training rows to show what is usual, which is between these quantiles.
SAMPLED_ROWS, USUAL = 50_000, (0.01, 0.99)
# A column differs when this share of its values is missing or unusual.
MOSTLY = 0.75
# A change of unit, such as a share to a percentage, moves values by at least this factor.
OTHER_UNIT = 30


@dataclass(frozen=True)
class ColumnProfile:
    blank: float
    low: float = -np.inf
    high: float = np.inf
    size: float = 0.0

    @classmethod
    def of(cls, column: Column) -> "ColumnProfile":
        sample = column.values[:: len(column.values) // SAMPLED_ROWS + 1]
        values = sample[~np.isnan(sample)]
        blank = 1 - len(values) / len(sample)
        if column.type.kind == "category" or not len(values):
            return cls(blank)
        low, high = np.quantile(values, USUAL)
        return cls(blank, low, high, float(np.median(abs(values))))

    def differs(self, column: Column, file: str, timeless: bool) -> bool:
        """Refuses what looks like another unit. Drift is only reported: years do go up."""
        values = column.values[~np.isnan(column.values)]
        expected = (1 - self.blank) * len(column.values)
        if len(column.values) >= FEWEST_ROWS and len(values) < (1 - MOSTLY) * expected:
            return True
        if len(values) < FEWEST_ROWS or not timeless:
            return False
        outside = bool(((values < self.low) | (values > self.high)).mean() > MOSTLY)
        size = float(np.median(abs(values)))
        if outside and size and self.size and not 1 / OTHER_UNIT < size / self.size < OTHER_UNIT:
            raise InputError(
                f"Column {column.type.name!r} is typically {self.size:.3g} in training but "
                f"{size:.3g} in {file}. Export both in the same unit, or leave it out with --drop."
            )
        return outside
