"""Typed columns as the two matrices that the models start from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..results import Unit
from ..tables.columns import Column, ColumnType

DAY = 86_400
# Rows are encoded and scored this many at a time, which bounds the memory.
ROWS_AT_ONCE = 50_000
# A column whose range is below this share of its size would lose its digits in 32 bits.
NARROW_RANGE = 1e-3


@dataclass(frozen=True)
class Features:
    """`numbers` has NaN for a missing cell. In `codes`, 0 is missing and levels count from 1."""

    numbers: Array
    codes: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array | slice) -> "Features":
        return Features(self.numbers[rows], self.codes[rows])

    def chunks(self) -> Iterator["Features"]:
        for start in range(0, len(self), ROWS_AT_ONCE):
            yield self[start : start + ROWS_AT_ONCE]


@dataclass(frozen=True)
class Measure:
    """One numeric feature. Subtracting `origin` keeps large values apart in 32-bit floats."""

    column: str
    unit: Unit | None
    origin: float


@dataclass(frozen=True)
class Layout:
    """Where each of the user's columns goes in the matrices."""

    types: list[ColumnType]
    measures: list[Measure]
    categories: list[str]
    time: str | None

    @classmethod
    def plan(cls, columns: dict[str, Column], used: list[str], time: str | None) -> "Layout":
        time = time if time in used and columns[time].type.kind == "date" else None
        measures = []
        for name in used:
            column = columns[name]
            if column.type.kind == "category":
                continue
            units: list[Unit | None] = [None]
            if name == time:
                # Later dates are all new to a model, but hours and weekdays come round again.
                units = ["hour", "weekday"] if np.nanmax(column.values % DAY) else ["weekday"]
            elif column.type.kind == "date":
                units = ["days_before" if time else "date"]
            for unit in units:
                values = measure(columns, name, unit, time)
                low, high = np.fmin.reduce(values), np.fmax.reduce(values)
                measures.append(
                    Measure(name, unit, low if high - low < NARROW_RANGE * abs(low) else 0.0)
                )
        categories = [name for name in used if columns[name].type.kind == "category"]
        return cls([columns[name].type for name in used], measures, categories, time)

    def features(self, columns: dict[str, Column], rows: int) -> Features:
        numbers = np.empty((rows, len(self.measures)), np.float32)
        for place, each in enumerate(self.measures):
            numbers[:, place] = measure(columns, each.column, each.unit, self.time) - each.origin
        codes = np.empty((rows, len(self.categories)), np.int32)
        for place, name in enumerate(self.categories):
            codes[:, place] = np.nan_to_num(columns[name].values, nan=-1) + 1
        return Features(numbers, codes)

    def places(self, name: str) -> tuple[list[int], list[int]]:
        """A column's places among the numbers and among the codes."""
        return (
            [place for place, each in enumerate(self.measures) if each.column == name],
            [place for place, each in enumerate(self.categories) if each == name],
        )


def measure(columns: dict[str, Column], name: str, unit: Unit | None, time: str | None) -> Array:
    values = columns[name].values
    if unit == "hour":
        values = values % DAY // 3600
    elif unit == "weekday":
        values = (values // DAY + 3) % 7  # 1970 began on a Thursday, and Monday is 0.
    elif unit == "days_before" and time:
        values = (columns[time].values - values) / DAY
    return values
