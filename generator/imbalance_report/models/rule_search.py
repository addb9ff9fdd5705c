"""The few lines of conditions whose rows gain the most.

Each line is found by a beam search among the rows that the others leave. Then every line is taken
out in turn and found again, which mends what a greedy first pass gets wrong.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Array
from ..results import SMALLEST_GROUP, Condition
from .conditions import BINS, Binned

MOST_LINES, MOST_CONDITIONS = 4, 3
MOST_COLUMNS, MOST_ROWS = 24, 6_000
BEAM = 6
# Each condition must add this share of all that there is to gain, which keeps a rule short.
PRICE_OF_A_CONDITION = 0.002
# A first pass that counts losses this many times leaves room for several narrow lines.
CAUTION = 4
# A good part of the cases.
BROAD = 0.1
# Conditions, by their place in the search's list.
Line = tuple[int, ...]


@dataclass(frozen=True)
class Found:
    lines: list[list[Condition]]
    excepting: bool


def search(columns: list[Binned], rows: Array, gains: Array, weights: Array, room: float) -> Found:
    """`gains` are those of flagging each of the rows. At most `room` of their `weights` may be."""
    limit = room * weights.sum() if room < 1 else np.inf
    chance = _chance_of_a_place(gains)
    drawn = np.random.default_rng(0).random(len(rows)) < chance
    rows, gains, weights = rows[drawn], (gains / chance)[drawn], (weights / chance)[drawn]
    finder = _Finder(columns, rows, gains, weights)
    if not len(finder.passing):
        return Found([], gains.sum() > 0 and room >= 1)
    tried = []
    # Exceptions suit a rule that flags a good part of the cases, and cannot keep to a limit.
    broad = room >= 1 and np.average(gains > 0, weights=weights) > BROAD
    for excepting in (False, True) if broad else (False,):
        signed = -gains if excepting else gains
        for caution in 1, CAUTION:
            lines = finder.improve([], np.where(signed < 0, caution * signed, signed), limit)
            lines = finder.improve(finder.merged(lines), signed, limit)
            # Exceptions are harder to read, by as much as two conditions.
            value = finder.value(lines, signed) + excepting * (gains.sum() - 2 * finder.price)
            tried.append((value, lines, excepting))
    _, lines, excepting = max(tried, key=lambda each: each[0])
    return Found([finder.describe(line) for line in lines], excepting)


def _chance_of_a_place(gains: Array) -> Array:
    """In a bounded sample that favours the rows on which most depends."""
    if len(gains) <= MOST_ROWS:
        return np.ones(len(gains))
    sizes = abs(gains) / (abs(gains).mean() or 1) + 0.1
    chance: Array = np.minimum(sizes * MOST_ROWS / sizes.sum(), 1)
    return chance


class _Finder:
    def __init__(self, columns: list[Binned], rows: Array, gains: Array, weights: Array) -> None:
        centred = gains - gains.mean()

        def strength(column: Binned) -> float:
            bins = column.bins[rows]
            sizes = np.bincount(bins)
            explained = (np.bincount(bins, centred) ** 2 / np.maximum(sizes, 1)).sum()
            return float(explained - np.count_nonzero(sizes) * centred.var())

        self.columns = sorted(columns, key=strength, reverse=True)[:MOST_COLUMNS]
        self.bins = np.array([each.bins[rows] for each in self.columns], np.intp).reshape(
            -1, len(rows)
        )
        each = [c.conditions(bins, gains) for c, bins in zip(self.columns, self.bins, strict=True)]
        self.passing = np.vstack([np.empty((0, BINS), bool), *each])
        self.column_of = np.repeat(np.arange(len(each)), [len(some) for some in each])
        self.weights, width = weights, BINS * len(self.columns)
        # Rows to bins, then bins to conditions: two products give every condition's total.
        cells = (self.bins + BINS * np.arange(len(each))[:, None]).T.ravel()
        starts = np.arange(len(rows) + 1) * len(each)
        self.to_bins = csr_array(
            (np.ones(len(cells), np.float32), cells, starts), (len(rows), width)
        ).T
        place, passed = np.nonzero(self.passing)
        cells = self.column_of[place] * BINS + passed
        self.to_conditions = csr_array(
            (np.ones(len(place)), (place, cells)), (len(self.passing), width)
        )
        self.price = PRICE_OF_A_CONDITION * min(gains.clip(0).sum(), -gains.clip(None, 0).sum())
        self._holds: dict[int, Array] = {}

    def describe(self, line: Line) -> list[Condition]:
        places = np.array(line)
        return [
            condition
            for column in dict.fromkeys(self.column_of[places].tolist())
            for condition in self.columns[column].describe(
                self.passing[places[self.column_of[places] == column]]
            )
        ]

    def matches(self, line: Line, among: Array) -> Array:
        for place in line:
            if place not in self._holds:
                self._holds[place] = self.passing[place][self.bins[self.column_of[place]]]
            among = among & self._holds[place]
        return among

    def unmatched(self, lines: list[Line]) -> Array:
        left = np.ones(len(self.weights), bool)
        for line in lines:
            left = left & ~self.matches(line, left)
        return left

    def value(self, lines: list[Line], gains: Array) -> float:
        return float(gains @ ~self.unmatched(lines) - self.price * sum(map(len, lines)))

    def merged(self, lines: list[Line]) -> list[Line]:
        """Two lines that differ only in one column's labels become one."""
        for one, other in combinations(lines, 2):
            apart = list(set(one) ^ set(other))
            if len(one) == len(other) and len(apart) == 2 and np.ptp(self.column_of[apart]) == 0:
                both = (self.passing == self.passing[apart].any(0)).all(1)
                for place in np.flatnonzero(both & (self.column_of == self.column_of[apart[0]])):
                    line = tuple(int(place) if each in apart else each for each in one)
                    return self.merged([line, *(e for e in lines if e not in (one, other))])
        return lines

    def improve(self, lines: list[Line], gains: Array, limit: float) -> list[Line]:
        """Each line is put back as the best that the others leave, and empty places are filled."""
        waiting = list(lines)
        done: list[Line] = []
        for _ in range(MOST_LINES):
            old = waiting.pop(0) if waiting else None
            left = self.unmatched([*done, *waiting])
            if best := self._best_line(left, gains, limit - self.weights @ ~left, old):
                done.append(best)
            elif not (old or waiting):
                break
        return done

    def _best_line(self, left: Array, gains: Array, room: float, old: Line | None) -> Line:
        """Stems are grown by one condition a step. The old line's own stems are among them."""
        stems: list[Line] = [()]
        best: tuple[float, Line] = 0.0, ()
        for size in range(1, MOST_CONDITIONS + 1):
            if old and size - 1 <= len(old) <= size:
                kept = [old] if len(old) < size else [old[:n] + old[n + 1 :] for n in range(size)]
                stems = list(dict.fromkeys([*stems, *kept]))
            inside = np.column_stack([self.matches(stem, left) for stem in stems])
            amounts = [gains[:, None] * inside, inside]
            amounts += [self.weights[:, None] * inside] if room < np.inf else []
            totals = self.to_conditions @ (self.to_bins @ np.hstack(amounts, dtype=np.float32))
            gained, rows, *cases = np.hsplit(totals, len(amounts))
            # A condition must narrow its stem, and leave a group that can be published.
            gained[(rows < SMALLEST_GROUP) | (rows == inside.sum(0))] = -np.inf
            fitting = np.where(cases[0] <= room, gained, -np.inf) if cases else gained
            place, stem = np.unravel_index(fitting.argmax(), fitting.shape)
            if (value := fitting[place, stem] - size * self.price) > best[0]:
                best = value, (*stems[stem], int(place))
            stems = self._promising(stems, gained)
            if not stems:
                break
        return best[1]

    def _promising(self, stems: list[Line], gained: Array) -> list[Line]:
        """The best extensions, each on other columns, so that the beam holds different ideas."""
        chosen: dict[frozenset[int], Line] = {}
        gained = gained.copy()
        while len(chosen) < BEAM and gained.max() > -np.inf:
            place, stem = np.unravel_index(gained.argmax(), gained.shape)
            gained[self.column_of == self.column_of[place], stem] = -np.inf
            line = (*stems[stem], int(place))
            chosen.setdefault(frozenset(self.column_of[list(line)]), line)
        return list(chosen.values())
