"""Columns that give the answer away.

Strength alone is no proof: honest columns reach a ROC AUC of 0.99. A leak shows as certainty that
arrives all at once, where an honest column climbs towards it.
"""

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables.columns import Column

FEWEST_MARKED = 15
# Marking fewer of the rare rows than this cannot inflate much, and honest columns sometimes do.
LEAST_COVERED = 0.04
NEIGHBOURS = 30


class LeakTest:
    def __init__(self, rare: Array, units: Array, originals: Array) -> None:
        rare = rare if rare.mean() <= 0.5 else ~rare
        self.rows = np.flatnonzero(originals)
        self.rare, self.units = rare[self.rows], units[self.rows]
        self.rate = float(np.clip(self.rare.mean(), 1e-9, 0.5))
        self.fewest = int(np.clip(self.rare.sum(), 5, FEWEST_MARKED))
        # Where the outcome is common, 90% is within an honest column's reach.
        self.purity = max(0.9, 1 - (1 - self.rate) / (1 + 99 * self.rate))

    def by_absence(self, column: Column) -> bool:
        """Being empty, or being filled in, marks the rare rows."""
        missing = column.codes[self.rows] < 0
        return any(self._marks(side) or self._singles_out(side) for side in (missing, ~missing))

    def _singles_out(self, rows: Array) -> bool:
        """Nearly all rare rows and hardly any others, as refunds do with fraud."""
        enough = self.rare.sum() >= FEWEST_MARKED
        return bool(enough and rows[self.rare].mean() >= 0.97 and rows[~self.rare].mean() <= 0.03)

    def by_value(self, column: Column) -> bool:
        codes = column.codes[self.rows] + 1
        sizes = np.bincount(codes)
        hits = np.bincount(codes[self.rare], minlength=len(sizes))
        if self._marks(codes != sizes.argmax()):
            return True
        pure = np.flatnonzero((sizes >= self.fewest) & (hits >= self.purity * sizes))
        pure = pure[np.argsort(-sizes[pure])][:20]
        marking = [code for code in pure if self._marks(codes == code, len(sizes))]
        if column.type.kind == "category" or column.levels <= 2:
            return bool(marking) or self._small_levels_mark(codes, sizes, hits)
        values = column.values[self.rows]
        marks = [values[(codes == code).argmax()] for code in marking]
        return self._by_range(values, marks, few_levels=column.levels <= 20)

    def _small_levels_mark(self, codes: Array, sizes: Array, hits: Array) -> bool:
        """Levels too small to tell, that together hold half the rare rows and no other."""
        needed = max(self.fewest, 0.5 * self.rare.sum())
        if hits[hits == sizes].sum() < needed:
            return False
        shared = np.bincount(codes[~pd.DataFrame({0: codes, 1: self.units}).duplicated()]) >= 2
        pure = shared & (hits == sizes)
        by_chance = (sizes * self.rate**sizes)[shared].sum()
        return bool(hits[pure].sum() >= max(needed, 5 * by_chance))

    def _marks(self, rows: Array, tries: int = 1) -> bool:
        size, hits = int(rows.sum()), int(self.rare[rows].sum())
        if size < self.fewest or hits < max(self.purity * size, LEAST_COVERED * self.rare.sum()):
            return False
        # One customer's twenty rows are one piece of evidence, not twenty.
        witnesses = len(pd.unique(self.units[rows & self.rare]))
        return witnesses >= 0.6 * self.fewest and tries * self.rate**witnesses < 1e-6

    def _by_range(self, values: Array, marking: list[float], few_levels: bool) -> bool:
        """A marking value, or one end of the scale, has ordinary rows right beside it."""
        order = np.argsort(values)[: np.isfinite(values).sum()]
        ranked, rare = values[order], self.rare[order]
        if not 0 < rare.sum() < len(rare):
            return False
        runs = [
            (int(ranked.searchsorted(v)), int(ranked.searchsorted(v, "right"))) for v in marking
        ]
        runs += [(0, self._pure_end(ranked, rare))]
        runs += [(len(rare) - self._pure_end(ranked[::-1], rare[::-1]), len(rare))]
        for start, end in runs:
            inside = np.zeros(len(values), bool)
            inside[order[start:end]] = True
            if start == end or not self._marks(inside):
                continue
            covered = rare[start:end].sum() / self.rare.sum()
            if covered >= 0.97:
                return True
            # Equal values are neighbours together, or the order of the file would decide.
            low = ranked.searchsorted(ranked[max(start - NEIGHBOURS, 0)])
            high = ranked.searchsorted(ranked[min(end + NEIGHBOURS, len(rare)) - 1], "right")
            beside = np.concatenate([rare[low:start], rare[end:high]])
            elsewhere = (rare.sum() - rare[start:end].sum()) / max(len(rare) - (end - start), 1)
            sudden = len(beside) and beside.mean() <= min(0.05 + 2.5 * elsewhere, 0.5)
            # Fraud has favourite amounts and machines have limits, so a run must show more.
            one_value = ranked[start] == ranked[end - 1]
            large = covered >= (0.3 if one_value else 0.7)
            if sudden and (large or few_levels or _stands_apart(ranked, start, end)):
                return True
        return False

    @staticmethod
    def _pure_end(ranked: Array, rare: Array) -> int:
        """How many rows from the start are as good as all rare, without splitting equal values."""
        surplus = np.cumsum(np.where(rare, 1, -9))
        surplus[:-1][ranked[1:] == ranked[:-1]] = 0
        return int(surplus.argmax()) + 1 if surplus.max() > 0 else 0


def _stands_apart(ranked: Array, start: int, end: int) -> bool:
    """Whether a run at one end of the scale lies beyond a gap wider than its neighbours span."""
    if (start > 0) == (end < len(ranked)):
        return False
    beyond = ranked[end - 1 :] if start == 0 else ranked[start::-1]
    return bool(abs(beyond[1] - beyond[0]) > abs(beyond[: NEIGHBOURS + 1][-1] - beyond[1]))
