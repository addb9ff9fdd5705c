"""A column's values in a few groups, each large enough to publish."""

import numpy as np

from ..arrays import Array
from ..dataset.features import DAY
from ..dataset.identifiers import is_personal
from ..results import SMALLEST_GROUP, Bin, Unit
from ..tables.columns import Column
from .metrics import reweigh

RANGES = 6


def split_into_bins(
    column: Column, values: Array, unit: Unit | None, rare: Array, weight: float, most: int
) -> list[tuple[Bin, Array]]:
    """Each bin with its rows. `values` are the column's, or the hours or weekdays drawn from it."""
    if is_personal(column):
        return []
    known = ~np.isnan(values)
    levels, sizes = np.unique(values[known], return_counts=True)
    groups: list[tuple[dict[str, object], Array]] = []
    if column.type.kind == "category":
        hits = np.bincount(levels.searchsorted(values[known]), rare[known], len(levels))
        # The levels that move the most cases either way, riskiest first.
        telling = np.argsort(
            -abs(hits - sizes * rare.mean()) * (sizes >= SMALLEST_GROUP), kind="stable"
        )[:most]
        for level in levels[telling[np.argsort(-(hits / sizes)[telling], kind="stable")]]:
            label = column.type.labels[int(level)]
            groups.append(({"kind": "label", "label": label}, values == level))
    elif len(levels) <= max(most, 7) and (sizes >= SMALLEST_GROUP).all():
        groups = [({"kind": "value", "low": level}, values == level) for level in levels]
    elif edges := _edges(values[known], unit):
        for low, high in zip([None, *edges], [*edges, None], strict=True):
            inside = (values >= (-np.inf if low is None else low)) & (
                values < (np.inf if high is None else high)
            )
            alone = np.ptp(values[inside]) == 0
            shown: dict[str, object] = {"kind": "range", "low": low, "high": high}
            groups.append(({"kind": "value", "low": values[inside][0]} if alone else shown, inside))

    groups = [(shown, rows) for shown, rows in groups if rows.sum() >= SMALLEST_GROUP]
    if not groups:
        return []
    rest = known & ~np.logical_or.reduce([rows for _, rows in groups])
    groups += [({"kind": "other"}, rest), ({"kind": "missing"}, ~known)]
    return [
        (
            Bin.model_validate(
                shown | {"rows": rows.sum(), "rate": reweigh(rare[rows].mean(), weight)}
            ),
            rows,
        )
        for shown, rows in groups
        if rows.sum() >= SMALLEST_GROUP
    ]


def _edges(values: Array, unit: Unit | None) -> list[float]:
    """Round numbers near the quantiles, with enough rows between them and beyond the outer ones."""
    ordered = np.sort(values)
    if len(ordered) < 2 * SMALLEST_GROUP:
        return []
    if unit == "hour":
        wanted = np.arange(4.0, 24, 4)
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
