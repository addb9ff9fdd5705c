"""How totals would vary over other samples of the same size: a Bayesian bootstrap of whole groups.

Groups are pooled at random into a bounded number of buckets, which makes a draw equally cheap for
any table. The buckets take no notice of the class, so that the swing in their own size is common to
all totals and cancels in every ratio. All rules share the draws, so gaps are paired.
"""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from ..arrays import Array
from ..validation.sample_size import design_effect

# These leave about 3% of chance in an interval's width.
DRAWS = 1_000
MOST_BUCKETS = 1_000
# Draws of fixed flags miss the luck of which groups a model learned from. In simulations of 40 to
# 500 large groups, that added about this much to the variance, divided by their effective number.
TRAINING_LUCK = 15


class Bootstrap:
    """Draws are `[class, draw]`, the common class first. Only their ratios mean anything."""

    def __init__(self, rare: Array, groups: Array, fixed_rate: bool, seed: int) -> None:
        rng = np.random.default_rng(seed)
        groups = pd.factorize(groups)[0]
        cases = np.bincount(groups, rare)
        self.buckets = min(len(cases), MOST_BUCKETS)
        bucket = (rng.permutation(len(cases)) % self.buckets).astype(np.int16)
        self.rare, self.bucket, self.fixed_rate = rare, bucket[groups], fixed_rate
        self.cell = self.bucket + np.int16(self.buckets) * rare
        self.weights = rng.standard_exponential((self.buckets, DRAWS))
        # Half a case of each class, flagged and not: "caught all 40" does not mean "never misses".
        # Where outcomes cluster, it takes several rows to make one case.
        self.clustering = design_effect(rare, groups)
        imagined = self.clustering * rng.gamma(0.5, size=(2, 2, DRAWS))
        self.imagined_flagged, self.imagined_passed = imagined
        self.rows = self._sums(None, None) + self.imagined_flagged + self.imagined_passed
        # The number of equal groups that would be as informative as these (Kish 1965).
        self.effective_size = max(float(cases.sum() ** 2 / (cases**2).sum()), 2.0)

    @cached_property
    def scale(self) -> Array:
        """Brings each class back to its own size, where the rate is known."""
        sizes = np.bincount(self.rare, minlength=2)[:, None]
        return sizes / self.rows if self.fixed_rate else np.ones((2, 1))

    def _sums(self, values: Array | None, flags: Array | None) -> Array:
        rows = slice(None) if flags is None else flags
        picked = None if values is None else values[rows]
        sums = np.bincount(self.cell[rows], picked, 2 * self.buckets).reshape(2, -1)
        drawn: Array = sums @ self.weights
        return drawn

    def total(self, values: Array, means: Array, flags: Array | None = None) -> Array:
        """Draws of the sum over the flagged rows, or all. `means` are the values' class means."""
        imagined = self.imagined_flagged + (self.imagined_passed if flags is None else 0)
        totals: Array = (self._sums(values, flags) + imagined * means[:, None]) * self.scale
        return totals

    def running_counts(self, first_step: Array, steps: int) -> Array:
        """`[class, step, draw]`: the rows flagged by each step, given the first step of each."""
        ever = first_step < steps
        places = first_step[ever] + steps * self.rare[ever], self.bucket[ever]
        added = csr_array((np.ones(ever.sum()), places), (2 * steps, self.buckets))
        counts = (added @ self.weights).reshape(2, steps, DRAWS).cumsum(1)
        scaled: Array = (counts + self.imagined_flagged[:, None]) * self.scale[:, None]
        return scaled

    def bounds(self, draws: Array, level: float) -> Array:
        """Percentiles along the last axis, widened by Student's t where the groups are few."""
        tail, n = (1 + level) / 2, self.effective_size
        widen = stdtrit(n - 1, tail) / ndtri(tail) * np.sqrt((n + 1) / (n - 1))
        widen *= np.sqrt(1 + TRAINING_LUCK * (1 - 1 / self.clustering) / n)
        places = (np.array([1 - tail, 0.5, tail]) * (DRAWS - 1)).round().astype(int)
        low, middle, high = np.moveaxis(np.sort(draws)[..., places], -1, 0)
        return np.array([middle - widen * (middle - low), middle + widen * (high - middle)])


def spanning(bootstraps: list[Bootstrap], draws: list[Array], level: float) -> tuple[Array, Array]:
    """The interval that spans those of all the ways in which rows depend on each other."""
    bounds = np.array([b.bounds(d, level) for b, d in zip(bootstraps, draws, strict=True)])
    return bounds[:, 0].min(0), bounds[:, 1].max(0)
