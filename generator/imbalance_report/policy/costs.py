"""What flagging a case is expected to gain (Elkan 2001)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Array

# Sums that differ by less than this share are equal but for rounding.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Costs:
    """Each amount is an array with one value for each case, or with no dimensions."""

    miss: Array
    false_alarm: Array
    catch: Array
    success_rate: float = 1.0

    @classmethod
    def of(cls, amounts: list[Array], success_rate: float) -> Self:
        miss, false_alarm, catch = amounts
        return cls(miss, false_alarm, catch, success_rate)

    def __getitem__(self, rows: Array) -> Self:
        return self.of([a[rows] if a.ndim else a for a in self.amounts], self.success_rate)

    @property
    def amounts(self) -> tuple[Array, Array, Array]:
        return self.miss, self.false_alarm, self.catch

    @property
    def per_row(self) -> bool:
        return any(amount.ndim for amount in self.amounts)

    @property
    def benefit(self) -> Array:
        """What catching a true case saves."""
        return self.success_rate * self.miss - self.catch

    def with_miss_times(self, factor: float) -> Self:
        return replace(self, miss=np.asarray(self.miss * factor))

    def gain(self, risks: Array) -> Array:
        won, lost = risks * self.benefit, (1 - risks) * self.false_alarm
        return np.where(abs(won - lost) <= ROUNDING * lost, 0.0, won - lost)

    def cutoff(self) -> float | None:
        """The risk above which flagging pays, when it is the same for every case."""
        if self.per_row:
            return None
        if self.benefit <= 0:
            return 1.0
        return float(self.false_alarm / (self.false_alarm + self.benefit))
