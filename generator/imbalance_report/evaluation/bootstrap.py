"""How totals would vary over other samples of the same size: a Bayesian bootstrap of whole units.

Units are pooled at random into a bounded number of buckets, which leaves a total's variance as it
is and makes a draw equally cheap for any table. All rules share the draws, so gaps are paired.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from ..arrays import Array

DRAWS = 1_000
MOST_BUCKETS = 600


class Bootstrap:
    def __init__(self, rare: Array, units: Array, fixed_rate: bool, seed: int) -> None:
        rng = np.random.default_rng(seed)
        units = pd.factorize(units)[0]
        cases = np.bincount(units, rare)
        bucket = np.empty(len(cases), np.int16)
        buckets = 0
        for members in np.flatnonzero(cases), np.flatnonzero(cases == 0):
            bucket[members] = buckets + rng.permutation(len(members)) % MOST_BUCKETS
            buckets += min(len(members), MOST_BUCKETS)
        self.cell = bucket[units] * np.int16(2) + rare
        self.weights = rng.standard_exponential((buckets, DRAWS))
        # Half a row of each class, flagged and not: "caught all 40" does not mean "never misses".
        self.imagined = rng.gamma(0.5, size=(2, DRAWS, 2))
        self.sizes = np.bincount(rare, minlength=2)
        self.scale: Array = np.ones(2)
        if fixed_rate:
            self.scale = self.sizes / self._by_class(np.ones(len(rare)), None)
        # The number of equal units that would be as informative as these.
        self.witnesses = max(float(cases.sum() ** 2 / (cases**2).sum()), 2.0)

    def _by_class(self, values: Array, flags: Array | None, means: Array | None = None) -> Array:
        cells, picked = (self.cell, values) if flags is None else (self.cell[flags], values[flags])
        sums = np.bincount(cells, picked, 2 * len(self.weights)).reshape(-1, 2)
        means = sums.sum(0) / self.sizes if means is None else means
        imagined = self.imagined.sum(0) if flags is None else self.imagined[0]
        totals: Array = np.column_stack([each @ self.weights for each in sums.T]) + imagined * means
        return totals

    def total(self, values: Array, flags: Array | None = None, means: Array | None = None) -> Array:
        """Draws of the sum over the flagged rows, or all. `means` are the values' class means."""
        totals: Array = (self._by_class(values, flags, means) * self.scale).sum(1)
        return totals

    def bounds(self, draws: Array, level: float) -> tuple[float, float]:
        """Percentiles, widened as Student's t widens a normal interval when the units are few."""
        tail, n = (1 + level) / 2, self.witnesses
        widen = stdtrit(n - 1, tail) / ndtri(tail) * np.sqrt((n + 1) / (n - 1))
        low, middle, high = np.quantile(draws, [1 - tail, 0.5, tail])
        return middle - widen * (middle - low), middle + widen * (high - middle)
