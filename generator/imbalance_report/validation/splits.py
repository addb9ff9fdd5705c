"""Which rows train a model and which test it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array

FOLDS = 5
SMALL_TABLE = 2_000
COMMON_ROWS = 40_000
FIRST_PERIOD = 0.3
FEWEST_RARE_IN_TIME = 10


@dataclass(frozen=True)
class Split:
    train: Array
    test: Array
    repeat: int
    # The share of the available common rows that `train` holds.
    kept: float


@dataclass(frozen=True)
class Plan:
    """`fold[repeat, row]` is the fold that tests a row, or -1.

    In time order, fold 0 is the opening period: it teaches the later ones and is never graded.
    """

    splits: list[Split]
    fold: Array
    timed: bool = False

    @property
    def graded(self) -> Array:
        first: Array = self.fold[0]
        return first >= int(self.timed)

    @property
    def folds(self) -> range:
        return range(int(self.timed), int(self.fold.max()) + 1)

    def teachers(self, fold: int) -> Array:
        """The rows on which a choice for this fold may be made."""
        first: Array = self.fold[0]
        return (first >= 0) & (first < fold) if self.timed else first != fold


def deal(rare: Array, units: Array, hands: int, rng: np.random.Generator) -> Array:
    """Deal whole units into hands with equal shares of rare rows, and of all rows."""
    sizes, hits = np.bincount(units), np.bincount(units, rare)
    shuffled = rng.permutation(np.flatnonzero(sizes))
    order = shuffled[np.argsort(-(hits * (sizes.max() + 1) + sizes)[shuffled], kind="stable")]
    turn = np.arange(len(order)) % (2 * hands)
    hand = np.zeros(len(sizes), np.int8)
    hand[order] = np.minimum(turn, 2 * hands - 1 - turn)
    return hand[units]


def bounded(rows: Array, rare: Array, rng: np.random.Generator) -> tuple[Array, float]:
    """All rare rows and a bounded sample of the common ones, with the share of those kept."""
    cases, common = rows[rare[rows]], rows[~rare[rows]]
    limit = max(COMMON_ROWS, 2 * len(cases))
    if len(common) <= limit:
        return rows, 1.0
    sample = rng.choice(common, limit, replace=False)
    return np.sort(np.concatenate([cases, sample])), limit / len(common)


def _split(train: Array, test: Array, rare: Array, repeat: int, rng: np.random.Generator) -> Split:
    rows, kept = bounded(np.flatnonzero(train), rare, rng)
    return Split(rows, np.flatnonzero(test).astype(np.int32), repeat, kept)


def shuffled_plan(rare: Array, units: Array, seed: int, repeat: bool = True) -> Plan:
    rng = np.random.default_rng(seed)
    hands = min(FOLDS, int(units.max()) + 1)
    repeats = 2 if repeat and len(rare) < SMALL_TABLE else 1
    fold = np.stack([deal(rare, units, hands, rng) for _ in range(repeats)])
    splits = [
        _split(hand != k, hand == k, rare, turn, rng)
        for turn, hand in enumerate(fold)
        for k in np.unique(hand)
    ]
    return Plan(splits, fold)


def timed_plan(rare: Array, units: Array, time: Array, seed: int) -> Plan | None:
    """Past-to-future folds, or None when too few rare rows lie on either side of any start."""
    period = _periods(rare, time)
    if period is None:
        return None
    rng = np.random.default_rng(seed)
    opening = period == 0
    half = deal(rare & opening, units, 2, rng)
    pairs = [(opening & (half != h), opening & (half == h)) for h in (0, 1)]
    third = deal(rare, units, 3, rng)
    for k in range(1, period.max() + 1):
        past, now = (period >= 0) & (period < k), period == k
        strangers = past & ~np.isin(units, units[now])
        if strangers.sum() >= 2 / 3 * past.sum():
            pairs.append((strangers, now))
        else:
            # Most units come back, so each third of them is tested by the other two thirds' past.
            pairs += [(past & (third != h), now & (third == h)) for h in range(3)]
    splits = [_split(train, test, rare, 0, rng) for train, test in pairs if test.any()]
    teachable = all(0 < rare[split.train].sum() < len(split.train) for split in splits)
    return Plan(splits, period[None], timed=True) if teachable else None


def _periods(rare: Array, time: Array) -> Array | None:
    known = ~np.isnan(time)
    cases = np.sort(time[known & rare])
    if len(cases) < 2 * FEWEST_RARE_IN_TIME:
        return None
    opening = np.quantile(time[known], FIRST_PERIOD, method="lower")
    opening = max(opening, cases[FEWEST_RARE_IN_TIME - 1])
    later = time > opening
    if min((later & rare).sum(), (later & ~rare).sum()) < FEWEST_RARE_IN_TIME:
        return None
    ends = np.quantile(time[later], np.arange(1, FOLDS + 1) / FOLDS, method="lower")
    period = np.searchsorted(np.unique([opening, *ends]), time)
    return np.where(known, period, -1).astype(np.int8)
