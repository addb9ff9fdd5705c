"""Rare rows that SMOTE made up before the file was saved. Each lies between two others."""

from collections.abc import Collection
from functools import cache

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..tables.columns import Column
from .groups import MEASUREMENT_VALUES
from .row_ids import is_whole

# Enough columns, rows to search among, rows to test and neighbours of each.
MOST_COLUMNS, MOST_ROWS, TESTED_ROWS, NEIGHBOURS = 30, 20_000, 200, 20
# How far from straight a line may be, in radians, from whole numbers down to all digits. With each,
# how many times as often as the others the rare rows must be on one: loose lines come by chance.
STRAIGHT = {0.2: 20, 0.1: 20, 3e-2: 20, 1e-2: 5, 1e-3: 5, 1e-4: 5}
# In few columns, real rows often lie on loose lines.
LOOSE, COLUMNS_FOR_LOOSE = 1e-2, 4
# This share of the rare rows, and that many, must be on lines.
INVENTED_SHARE, FEWEST_INVENTED = 0.15, 15
MOST_BLANK = 0.1
# Real rows can share one line, as where a fraud empties the account. SMOTE's point every way.
PARALLEL = 0.9


def refuse_invented_rows(columns: Collection[Column], rare: Array) -> None:
    numbers = [c for c in columns if c.type.kind == "number" and c.levels >= MEASUREMENT_VALUES]
    sides = [np.flatnonzero(side) for side in (rare, ~rare)]
    sides = [rows[:: len(rows) // MOST_ROWS + 1] for rows in sides]
    # SMOTE takes no blanks, and the common rows must have the same columns to compare with.
    numbers = [c for c in numbers if max(np.isnan(c.values[r]).mean() for r in sides) < MOST_BLANK]
    # Whole numbers were cut back to whole, and so are off the line, unless there are no others.
    exact = [c for c in numbers[: 10 * MOST_COLUMNS] if not is_whole(c.values[sides[0]])]
    numbers = (exact if len(exact) > 1 else numbers)[:MOST_COLUMNS]
    if len(numbers) < 2 or len(sides[0]) <= NEIGHBOURS:
        return
    cases, common = (np.column_stack([c.values[rows] for c in numbers]) for rows in sides)
    bends, lines = _straightest(cases)

    @cache
    def ordinary_bends() -> list[Array]:
        """Also among as few as the rare rows: on rounded values, lines depend on the density."""
        as_few = common[:: len(common) // len(cases) or 1]
        return [_straightest(each)[0] for each in (as_few, common)]

    for straight, times in STRAIGHT.items():
        on_lines = bends < straight
        enough = on_lines.sum() >= max(INVENTED_SHARE * len(bends), FEWEST_INVENTED)
        if not enough or (straight > LOOSE and len(numbers) < COLUMNS_FOR_LOOSE):
            continue
        ordinary = max((each < straight).mean() if len(each) else 1 for each in ordinary_bends())
        if (
            on_lines.mean() > times * ordinary
            and np.median(abs(lines[on_lines] @ lines[on_lines].T)) < PARALLEL
        ):
            raise InputError(
                f"At least {on_lines.mean():.0%} of the rare rows lie on a straight line between "
                "two others, as rows invented by SMOTE do. They would make any model look good. "
                "Give the table as it was before resampling, or add --no-copies if they are real."
            )


def _straightest(points: Array) -> tuple[Array, Array]:
    """For some rows, the least bend of a path through it between two neighbours, and its way."""
    points = np.unique(points[~np.isnan(points).any(1)], axis=0)
    if len(points) <= NEIGHBOURS:
        return np.empty(0), points
    points = points[:, np.ptp(points, axis=0) > 0]
    points = (points - points.mean(0)) / points.std(0)
    tested = points[:: len(points) // TESTED_ROWS + 1]
    distances = (points**2).sum(1) - 2 * tested @ points.T
    steps = (
        points[np.argpartition(distances, NEIGHBOURS, axis=1)[:, : NEIGHBOURS + 1]]
        - tested[:, None]
    )
    # A step that leaves most columns as they are follows a grid.
    slanted = (steps != 0).sum(2) > max(points.shape[1] / 2, 1)
    ways = (
        steps * slanted[..., None] / np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), 1e-30)
    )
    cosines = (ways @ ways.transpose(0, 2, 1)).min(2)
    bends = np.arccos(np.clip(-cosines.min(1), -1, 1))
    return bends, ways[np.arange(len(ways)), cosines.argmin(1)]
