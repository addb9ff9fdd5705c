"""What flagging a row is expected to gain (Elkan 2001), and whom to flag within a limit."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array


@dataclass(frozen=True)
class Costs:
    """Each amount is an array with one value for each row, or with no dimensions."""

    miss: Array
    false_alarm: Array
    catch: Array
    success_rate: float = 1.0

    def __getitem__(self, rows: Array) -> "Costs":
        miss, alarm, catch = (a[rows] if a.ndim else a for a in self.amounts)
        return Costs(miss, alarm, catch, self.success_rate)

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

    def with_miss_times(self, factor: float) -> "Costs":
        return replace(self, miss=np.asarray(self.miss * factor))

    def gain(self, risks: Array) -> Array:
        won, lost = risks * self.benefit, (1 - risks) * self.false_alarm
        # An exact tie must not be decided by rounding.
        return np.where(abs(won - lost) > 1e-12 * lost, won - lost, 0.0)

    def cutoff(self, least_gain: float = 0.0) -> float | None:
        """The risk above which flagging gains that much, when it is the same for every row."""
        if self.per_row:
            return None
        if self.benefit <= 0:
            return 1.0
        return float(min((self.false_alarm + least_gain) / (self.false_alarm + self.benefit), 1))


def depth(priority: Array, weights: Array) -> Array:
    """For each row, the share of all cases that is reviewed by the time its turn is over."""
    # Ties are settled by lot, because the file's order may follow the outcome.
    lots = np.random.default_rng(0).permutation(len(priority))
    order = lots[np.argsort(-priority[lots], kind="stable")]
    reached = np.empty(len(priority))
    reached[order] = np.cumsum(weights[order]) / weights.sum()
    return reached - 1e-12
