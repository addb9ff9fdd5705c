"""Which rows train a model and which test it."""

import hashlib
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Array
from ..models.scorers import Scorer

FOLDS = 5
# Below this many rows, the luck of one split shows in the figures, so there are two.
SMALL_TABLE = 2_000
# More common rows than this cost time and gained nothing measurable.
COMMON_ROWS = 40_000
# The share of the rows that comes before the first tested period, so that a model can learn.
FIRST_PERIOD = 0.3
# The fewest rare rows to learn from in the past, and to test on in the future.
FEWEST_RARE_IN_TIME = 10
# Leaving out returning groups may cost at most a third of the past.
LEAST_PAST_KEPT = 2 / 3


@dataclass(frozen=True)
class Split:
    train: Array
    test: Array
    repeat: int
    # The share of the available common rows that `train` holds.
    kept: float

    @property
    def key(self) -> bytes:
        return hashlib.sha256(self.train.tobytes() + self.test.tobytes()).digest()

    def thinned(self, share: float, rare: Array, seed: int) -> Self:
        """With a share of each class's training rows."""
        order = np.random.default_rng(seed).permutation(self.train)
        classes = order[rare[order]], order[~rare[order]]
        rows = np.concatenate([each[: int(np.ceil(share * len(each)))] for each in classes])
        return replace(self, train=rows)


@dataclass(frozen=True)
class CrossValidation:
    """`fold[repeat, row]` is the fold that tests a row, or -1.

    In time order, fold 0 is the opening period: it calibrates the later ones and is never graded.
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

    def calibration_rows(self, fold: int) -> Array:
        """The rows on which a choice for this fold may be made."""
        first: Array = self.fold[0]
        return (first >= 0) & (first < fold) if self.timed else first != fold

    def predict(self, scorer: Scorer, inputs: Array, rare: Array) -> Array:
        """Each graded row's risk, from a copy of the scorer that never saw the row's fold."""
        risks = np.empty(len(inputs))
        for fold in self.folds:
            seen, unseen = self.calibration_rows(fold), self.fold[0] == fold
            risks[unseen] = copy(scorer).fit(inputs[seen], rare[seen]).predict(inputs[unseen])
        return risks[self.graded]


def assign_folds(rare: Array, groups: Array, folds: int, rng: np.random.Generator) -> Array:
    """Each row's fold. Groups stay whole, and folds get equal shares of rare rows and of all."""
    sizes, hits = np.bincount(groups), np.bincount(groups, rare)
    shuffled = rng.permutation(np.flatnonzero(sizes))
    order = shuffled[np.argsort(-(hits * (sizes.max() + 1) + sizes)[shuffled], kind="stable")]
    turn = np.arange(len(order)) % (2 * folds)
    fold = np.zeros(len(sizes), np.int8)
    fold[order] = np.minimum(turn, 2 * folds - 1 - turn)
    return fold[groups]


def bounded_sample(rows: Array, rare: Array, rng: np.random.Generator) -> tuple[Array, float]:
    """All rare rows and a bounded sample of the common ones, with the share of those kept."""
    cases, common = rows[rare[rows]], rows[~rare[rows]]
    limit = max(COMMON_ROWS, 2 * len(cases))
    if len(common) <= limit:
        return rows, 1.0
    sample = rng.choice(common, limit, replace=False)
    return np.sort(np.concatenate([cases, sample])), limit / len(common)


def _split(train: Array, test: Array, rare: Array, repeat: int, rng: np.random.Generator) -> Split:
    rows, kept = bounded_sample(np.flatnonzero(train), rare, rng)
    return Split(rows, np.flatnonzero(test).astype(np.int32), repeat, kept)


def shuffled_splits(rare: Array, groups: Array, seed: int, repeat: bool = True) -> CrossValidation:
    rng = np.random.default_rng(seed)
    count = min(FOLDS, int(groups.max()) + 1)
    repeats = 2 if repeat and len(rare) < SMALL_TABLE else 1
    fold = np.stack([assign_folds(rare, groups, count, rng) for _ in range(repeats)])
    splits = [
        _split(assigned != k, assigned == k, rare, turn, rng)
        for turn, assigned in enumerate(fold)
        for k in np.unique(assigned)
    ]
    return CrossValidation(splits, fold)


def timed_splits(rare: Array, groups: Array, time: Array, seed: int) -> CrossValidation | None:
    """Past-to-future folds, or None when too few rare rows lie on either side of any start."""
    period = _periods(rare, time)
    if period is None:
        return None
    rng = np.random.default_rng(seed)
    opening = period == 0
    half = assign_folds(rare & opening, groups, 2, rng)
    pairs = [(opening & (half != h), opening & (half == h)) for h in (0, 1)]
    third = assign_folds(rare, groups, 3, rng)
    for k in range(1, period.max() + 1):
        past, now = (period >= 0) & (period < k), period == k
        others = past & ~np.isin(groups, groups[now])
        if others.sum() >= LEAST_PAST_KEPT * past.sum():
            pairs.append((others, now))
        else:
            # Most groups come back, so each third of them is tested by the other two thirds' past.
            pairs += [(past & (third != h), now & (third == h)) for h in range(3)]
    splits = [_split(train, test, rare, 0, rng) for train, test in pairs if test.any()]
    learnable = all(0 < rare[split.train].sum() < len(split.train) for split in splits)
    return CrossValidation(splits, period[None], timed=True) if learnable else None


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
