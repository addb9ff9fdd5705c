"""The conditions that a simple rule may use, over columns that are cut into a few bins."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from ..arrays import Array
from ..results import SMALLEST_GROUP, Condition
from ..tables.columns import Column

BINS = 32
BLANK, OTHER = BINS - 1, BINS - 2
# The tails have cuts of their own, as that is where rare cases are.
QUANTILES = np.unique([*np.arange(1, 20) / 20, 0.003, 0.01, 0.02, 0.035, 0.965, 0.98, 0.99, 0.997])
# A reader takes in this many values in one condition, each of at most that many letters.
MOST_LABELS, LONGEST_LABEL = 4, 60


@dataclass(frozen=True)
class Binned:
    """A column's rows in bins. It uses no outcome, and names nothing that rests on a few rows."""

    name: str
    bins: Array
    cuts: list[float]
    labels: list[str]
    # A column's two numbers, if it has no others.
    pair: tuple[float, float] | None = None

    @classmethod
    def of(cls, column: Column) -> Self:
        values, known = column.values, ~np.isnan(column.values)
        bins = np.full(len(values), BLANK, np.uint8)
        if column.type.kind == "number":
            ordered = np.sort(values[known])
            cuts = round_cuts(ordered)
            bins[known] = np.searchsorted(cuts, values[known], "right")
            two = len(cuts) == 1 and np.isin(ordered, ordered[[0, -1]]).all()
            return cls(column.type.name, bins, cuts, [], (ordered[0], ordered[-1]) if two else None)
        labels, places = column.type.labels, values[known].astype(int)
        sizes = np.bincount(places, minlength=len(labels))
        named = [
            place
            for place in np.argsort(-sizes, kind="stable")[:OTHER]
            if sizes[place] >= SMALLEST_GROUP and _can_be_typed(labels[place])
        ]
        table = np.full(len(labels), OTHER)
        table[named] = np.arange(len(named))
        bins[known] = table[places]
        return cls(column.type.name, bins, [], [labels[place] for place in named])

    def conditions(self, bins: Array, gains: Array) -> Array:
        """`[condition, bin]`: which bins pass. Labels that gain alike may share a condition."""
        every, sizes = np.arange(BINS), np.bincount(bins, minlength=BINS)
        found = [every == BLANK, every != BLANK] if sizes[BLANK] >= SMALLEST_GROUP else []
        for place in range(len(self.cuts)):
            found += [every <= place, (every > place) & (every != BLANK)]
        count = len(self.labels)
        order = np.argsort(np.bincount(bins, gains, BINS)[:count] / np.maximum(sizes[:count], 1))
        sets: list[tuple[int, ...]] = [(place,) for place in range(count)]
        sets += combinations(range(count), 2) if 3 < count <= 6 else []
        for size in range(2, min(MOST_LABELS, count - 1) + 1):
            sets += [tuple(order[:size]), tuple(order[-size:])]
        chosen = np.zeros((len(sets), BINS), bool)
        for row, places in zip(chosen, sets, strict=True):
            row[list(places)] = True
        # Among equals the first wins: one label before a list, "is" before "is not".
        one, several = chosen[:count], chosen[count:]
        return np.array([*found, *one, *~one, *several, *~several], bool).reshape(-1, BINS)

    def describe(self, conditions: Array) -> list[Condition]:
        """Some of `conditions` that must all hold, in as few as say the same."""
        together: Array = np.logical_and.reduce(conditions)
        one_list = self.labels and together[BLANK] == together[OTHER]
        if one_list or (conditions == together).all(1).any():
            return [self._describe(together)]
        return [self._describe(each) for each in conditions]

    def _describe(self, passing: Array) -> Condition:
        named = {"column": self.name}
        if not passing[:BLANK].any() or passing[:BLANK].all():
            return Condition(**named, test="blank" if passing[BLANK] else "filled")
        if self.labels:
            listed = [label for label, on in zip(self.labels, passing) if on != passing[OTHER]]  # noqa: B905
            return Condition(**named, test="none_of" if passing[OTHER] else "one_of", labels=listed)
        cut = self.cuts[int(np.argmax(passing != passing[0])) - 1]
        only = self.pair[not passing[0]] if self.pair else None
        return Condition(**named, test="below" if passing[0] else "at_least", number=cut, only=only)


def _can_be_typed(label: str) -> bool:
    return label.isprintable() and len(label) <= LONGEST_LABEL and "  " not in label


def round_cuts(ordered: Array) -> list[float]:
    """Near the quantiles, as round as they can be, and with enough rows on either side."""
    if len(ordered) < 2 * SMALLEST_GROUP:
        return []
    # A cut goes above a quantile's value or below it, which differs where values repeat.
    at = ordered[(QUANTILES * len(ordered)).astype(int)]
    starts = np.unique([ordered.searchsorted(at, "right"), ordered.searchsorted(at)])
    starts = starts[(starts >= SMALLEST_GROUP) & (starts <= len(ordered) - SMALLEST_GROUP)]
    starts = starts[np.diff(starts, prepend=0) > 2]
    gaps = np.diff([SMALLEST_GROUP - 1, *starts, len(ordered) - SMALLEST_GROUP + 1])
    whole = bool((ordered % 1 == 0).all())
    cuts = set()
    for start, before, after in zip(starts, gaps, gaps[1:], strict=False):
        # To land on a round number, a cut may move half way to its neighbours.
        reach = min(before, after) // 2
        cuts.add(
            _roundest(ordered[start - reach - 1], ordered[start + reach], ordered[start], whole)
        )
    rising = sorted(cuts)
    return rising[:: len(rising) // OTHER + 1]


def _roundest(low: float, high: float, near: float, whole: bool) -> float:
    """Above `low`, and at most `high`."""
    top = int(np.ceil(np.log10(max(abs(low), abs(high)))))
    for power in range(top, -1 if whole else top - 15, -1):
        for step in (10.0**power, 10.0**power / 2)[: 1 if whole and not power else 2]:
            for steps in round(near / step), np.floor(near / step), np.ceil(near / step):
                if low < (cut := float(f"{steps * step:.15g}") + 0.0) <= high:
                    return cut
    return float(high)
