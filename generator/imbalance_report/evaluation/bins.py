"""A column's values in groups: its levels, or ranges."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Array
from ..dataset.features import DAY
from ..results import SMALLEST_GROUP, Unit
from ..tables.columns import Column

RANGES = 6
HOUR_EDGES = np.arange(4.0, 24, 4)
Shape = dict[str, object]
OTHER, MISSING = -2, -1


@dataclass(frozen=True)
class Binning:
    """`of_row` indexes `shapes`, whose last two are always the other and the missing values."""

    shapes: list[Shape]
    of_row: Array

    @classmethod
    def of(cls, column: Column, values: Array, unit: Unit | None, most_values: int) -> Self:
        """`values` are the column's, or the hours, weekdays or lengths drawn from it.

        Every level gets a bin. So does every number, if there are at most `most_values`.
        """
        known = ~np.isnan(values)
        levels, places, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
        shapes: list[Shape]
        if column.type.kind == "category" and unit is None:
            shapes = [{"kind": "label", "label": column.type.labels[int(n)]} for n in levels]
        elif unit == "weekday" or (len(levels) <= most_values and (sizes >= SMALLEST_GROUP).all()):
            shapes = [{"kind": "value", "low": level} for level in levels]
        else:
            edges = _edges(values[known], unit)
            of_level = np.searchsorted(edges, levels, "right")
            places, shapes = of_level[places], []
            for place, (low, high) in enumerate(zip([None, *edges], [*edges, None], strict=True)):
                inside = levels[of_level == place]
                whole_range: Shape = {"kind": "range", "low": low, "high": high}
                shapes.append(
                    {"kind": "value", "low": inside[0]} if len(inside) == 1 else whole_range
                )
        # One range without ends says nothing, so its rows are the others.
        unbounded = shapes == [{"kind": "range", "low": None, "high": None}]
        return cls._of_known([] if unbounded else shapes, places, known)

    @classmethod
    def of_stand_ins(cls, column: Column, values: Array) -> Self:
        """Levels are numbered from the commonest in the whole column, so all tables agree."""
        known = ~np.isnan(values)
        levels, sizes = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
        ranks = np.argsort(np.argsort(-sizes, kind="stable"))
        shapes: list[Shape] = [{"kind": "stand_in", "label": f"{n + 1}"} for n in range(len(ranks))]
        return cls._of_known(shapes, ranks[levels.searchsorted(values[known])], known)

    @classmethod
    def _of_known(cls, shapes: list[Shape], places: Array, known: Array) -> Self:
        of_row = np.full(len(known), len(shapes) + 1)
        of_row[known] = places
        return cls([*shapes, {"kind": "other"}, {"kind": "missing"}], of_row)

    @property
    def sizes(self) -> Array:
        return np.bincount(self.of_row, minlength=len(self.shapes))

    @property
    def named(self) -> Array:
        """The places of the bins that have a value or a stand-in."""
        return np.arange(len(self.shapes[:OTHER]))

    def keeping(self, chosen: Array) -> Self:
        """These bins, in this order. The rest join the others."""
        moved = np.full(len(self.shapes), len(chosen))
        moved[chosen], moved[MISSING] = np.arange(len(chosen)), len(chosen) + 1
        shapes = [self.shapes[place] for place in chosen]
        return type(self)([*shapes, *self.shapes[OTHER:]], moved[self.of_row])


def _edges(values: Array, unit: Unit | None) -> list[float]:
    """Round numbers near the quantiles, with enough rows between them and beyond the outer ones."""
    ordered = np.sort(values)
    if len(ordered) < 2 * SMALLEST_GROUP:
        return []
    if unit == "hour":
        wanted = HOUR_EDGES
    else:
        quantiles = np.quantile(ordered, np.arange(1, RANGES) / RANGES, method="lower")
        # Where the lowest value fills whole quantiles, the next one up starts a range.
        next_up = ordered[min(ordered.searchsorted(ordered[0], "right"), len(ordered) - 1)]
        quantiles = np.where(quantiles == ordered[0], next_up, quantiles)
        gap = np.diff(np.unique([ordered[0], *quantiles])).min(initial=np.ptp(ordered))
        digits = int(np.ceil(-np.log10(gap / 2 or 1)))
        digits = min(digits, 0) if (ordered % 1 == 0).all() else digits
        wanted = quantiles // DAY * DAY if unit == "date" else quantiles.round(digits)
    edges, start = [], 0
    for edge in np.unique(wanted):
        below = int(ordered.searchsorted(edge))
        if min(below - start, len(ordered) - below) >= SMALLEST_GROUP:
            edges.append(float(edge))
            start = below
    return edges
