"""Columns that give the answer away.

Strength alone is no proof: honest columns reach a ROC AUC of 0.99. A leak shows as certainty that
arrives all at once, where an honest column climbs towards it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables.columns import Column

# Fewer rows than this can all be rare by chance. With hardly any rare rows, the bar is lower.
FEWEST_MARKED, FEWEST_IN_A_TINY_TABLE = 15, 5
# The share of rare rows that counts as certainty, unless it is under a hundred times the odds.
PURITY, ODDS_RATIO = 0.9, 100
# As good as all, and as good as none.
NEARLY_ALL, HARDLY_ANY = 0.97, 0.03
# Marking fewer of the rare rows than this cannot inflate much, and honest columns sometimes do.
LEAST_COVERED = 0.04
# The rows on either side of a run that show whether its certainty came suddenly.
NEIGHBOURS = 30
# They are ordinary up to this rate plus that multiple of the rate elsewhere.
ORDINARY_RATE, ORDINARY_MULTIPLE = 0.05, 2.5
# The share of the rare rows that one value, or a range, must hold to be a leak on that alone.
LARGE_VALUE, LARGE_RANGE = 0.3, 0.7
# A number with no more values than this is a code.
FEW_LEVELS = 20
# Testing the largest pure levels is enough, and bounds the time.
LEVELS_TESTED = 20
# Small pure levels count if they hold this share of the rare rows, and that many times chance.
SMALL_LEVELS_COVER, TIMES_CHANCE = 0.5, 5
# The marked rows must come from this share of as many groups, and be less likely than this.
SEPARATE_SHARE, BY_CHANCE = 0.6, 1e-6
# Values that mark at most this share of the rare rows are hidden, and the column stays.
SMALL_LEAK = 0.2
# A date after the case needs no certainty to be a leak: these odds, beyond chance, are enough.
LATE_ODDS_RATIO = 3


def without(column: Column, marked: Array) -> Column:
    """With the marked rows' cells taken from other rows. A blank would mark them just as well."""
    values = column.values.copy()
    values[marked] = np.random.default_rng(0).choice(values[~marked], marked.sum())
    return replace(column, values=values)


class LeakTest:
    def __init__(self, rare: Array, groups: Array, originals: Array) -> None:
        rare = rare if rare.mean() <= 0.5 else ~rare
        self.rows = np.flatnonzero(originals)
        self.rare, self.groups = rare[self.rows], groups[self.rows]
        self.rate = float(np.clip(self.rare.mean(), 1e-9, 0.5))
        self.fewest = int(np.clip(self.rare.sum(), FEWEST_IN_A_TINY_TABLE, FEWEST_MARKED))
        # Where the outcome is common, 90% is within an honest column's reach.
        self.purity = max(PURITY, 1 - (1 - self.rate) / (1 + (ODDS_RATIO - 1) * self.rate))

    def small_leak(self, column: Column) -> Array | None:
        """The rows of a few marking values or blanks, where the rest of the column is honest."""
        codes = column.codes[self.rows] + 1
        sizes = np.bincount(codes)
        marking = self._marking(codes, sizes, np.bincount(codes[self.rare], minlength=len(sizes)))
        marked = np.isin(column.codes + 1, marking)
        small = marked[self.rows][self.rare].mean() <= SMALL_LEAK
        if not (marking and small and np.count_nonzero(sizes) - len(marking) > 1):
            return None
        return None if self.leaks(without(column, marked)) else marked

    def leaks(self, column: Column) -> bool:
        return self.by_absence(column) or self.by_value(column)

    def marks_from_afterwards(self, column: Column, time: Column) -> bool:
        """A date that follows the case, and is filled in far more often for one outcome."""
        filled, later = column.codes[self.rows] >= 0, (column.values > time.values)[self.rows]
        if filled.sum() < self.fewest or later[filled].mean() < PURITY:
            return False
        counts = np.bincount(2 * self.rare + filled, minlength=4) + 0.5
        log_odds_ratio = abs(np.log(counts) @ [1, -1, -1, 1])
        return bool(log_odds_ratio - 2 * np.sqrt((1 / counts).sum()) > np.log(LATE_ODDS_RATIO))

    def by_absence(self, column: Column) -> bool:
        """Being empty, or being filled in, marks the rare rows."""
        missing = column.codes[self.rows] < 0
        return any(self._marks(side) or self._singles_out(side) for side in (missing, ~missing))

    def _singles_out(self, rows: Array) -> bool:
        """Nearly all rare rows and hardly any others, as refunds do with fraud."""
        enough = self.rare.sum() >= FEWEST_MARKED
        return bool(
            enough
            and rows[self.rare].mean() >= NEARLY_ALL
            and rows[~self.rare].mean() <= HARDLY_ANY
        )

    def by_value(self, column: Column) -> bool:
        codes = column.codes[self.rows] + 1
        sizes = np.bincount(codes)
        hits = np.bincount(codes[self.rare], minlength=len(sizes))
        if self._marks(codes != sizes.argmax()):
            return True
        marking = self._marking(codes, sizes, hits)
        if column.type.kind == "category" or column.levels <= 2:
            return bool(marking) or self._small_levels_mark(codes, sizes, hits)
        values = column.values[self.rows]
        marks = [values[(codes == code).argmax()] for code in marking]
        return self._by_range(values, marks, few_levels=column.levels <= FEW_LEVELS)

    def _marking(self, codes: Array, sizes: Array, hits: Array) -> list[int]:
        pure = np.flatnonzero((sizes >= self.fewest) & (hits >= self.purity * sizes))
        pure = pure[np.argsort(-sizes[pure])][:LEVELS_TESTED]
        return [int(code) for code in pure if self._marks(codes == code, len(sizes))]

    def _small_levels_mark(self, codes: Array, sizes: Array, hits: Array) -> bool:
        """Levels too small to tell, that together hold half the rare rows and no other."""
        needed = max(self.fewest, SMALL_LEVELS_COVER * self.rare.sum())
        if hits[hits == sizes].sum() < needed:
            return False
        shared = np.bincount(codes[~pd.DataFrame({0: codes, 1: self.groups}).duplicated()]) >= 2
        pure = shared & (hits == sizes)
        by_chance = (sizes * self.rate**sizes)[shared].sum()
        return bool(hits[pure].sum() >= max(needed, TIMES_CHANCE * by_chance))

    def _marks(self, rows: Array, tries: int = 1) -> bool:
        size, hits = int(rows.sum()), int(self.rare[rows].sum())
        if size < self.fewest or hits < max(self.purity * size, LEAST_COVERED * self.rare.sum()):
            return False
        # One customer's twenty rows are one piece of evidence, not twenty.
        separate = len(pd.unique(self.groups[rows & self.rare]))
        return separate >= SEPARATE_SHARE * self.fewest and tries * self.rate**separate < BY_CHANCE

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
            if covered >= NEARLY_ALL:
                return True
            # Equal values are neighbours together, or the order of the file would decide.
            low = ranked.searchsorted(ranked[max(start - NEIGHBOURS, 0)])
            high = ranked.searchsorted(ranked[min(end + NEIGHBOURS, len(rare)) - 1], "right")
            beside = np.concatenate([rare[low:start], rare[end:high]])
            elsewhere = (rare.sum() - rare[start:end].sum()) / max(len(rare) - (end - start), 1)
            ordinary = min(ORDINARY_RATE + ORDINARY_MULTIPLE * elsewhere, 0.5)
            sudden = len(beside) and beside.mean() <= ordinary
            # Fraud has favourite amounts and machines have limits, so a run must show more.
            one_value = ranked[start] == ranked[end - 1]
            large = covered >= (LARGE_VALUE if one_value else LARGE_RANGE)
            if sudden and (large or few_levels or _stands_apart(ranked, start, end)):
                return True
        return False

    @staticmethod
    def _pure_end(ranked: Array, rare: Array) -> int:
        """How many rows from the start are as good as all rare, without splitting equal values."""
        surplus = np.cumsum(np.where(rare, 1, -round(PURITY / (1 - PURITY))))
        surplus[:-1][ranked[1:] == ranked[:-1]] = 0
        return int(surplus.argmax()) + 1 if surplus.max() > 0 else 0


def _stands_apart(ranked: Array, start: int, end: int) -> bool:
    """Whether a run at one end of the scale lies beyond a gap wider than its neighbours span."""
    if (start > 0) == (end < len(ranked)):
        return False
    beyond = ranked[end - 1 :] if start == 0 else ranked[start::-1]
    return bool(abs(beyond[1] - beyond[0]) > abs(beyond[: NEIGHBOURS + 1][-1] - beyond[1]))
