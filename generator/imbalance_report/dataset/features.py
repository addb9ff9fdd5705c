"""Typed columns as the two matrices that the models start from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..results import Unit
from ..tables.columns import Column, ColumnType
from .text import lengths, texts_of

DAY = 86_400
# Rows are encoded and scored this many at a time, which bounds the memory.
ROWS_AT_ONCE = 50_000
# A column whose range is below this share of its size would lose its digits in 32 bits.
NARROW_RANGE = 1e-3
# A text is scored by its words, and by its runs of letters.
SCORES_PER_TEXT = 2


@dataclass(frozen=True)
class Features:
    """`numbers` has NaN for a missing cell. In `codes`, 0 is missing and levels count from 1."""

    numbers: Array
    codes: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array | slice) -> "Features":
        return Features(self.numbers[rows], self.codes[rows])

    def with_text_scores(self, scores: Array) -> "Features":
        """They are learned from outcomes, so each fit puts its own in the last places."""
        if not scores.shape[1]:
            return self
        numbers = np.hstack([self.numbers[:, : -scores.shape[1]], scores], dtype=np.float32)
        return Features(numbers, self.codes)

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
    def plan(
        cls, columns: dict[str, Column], used: list[str], time: str | None, texts: list[str]
    ) -> "Layout":
        time = time if time in used and columns[time].type.kind == "date" else None
        measures = []
        for name in used:
            column = columns[name]
            if column.type.kind == "category" and name not in texts:
                continue
            units: list[Unit | None] = ["length" if name in texts else None]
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
        types = [ColumnType(name, "text") if name in texts else columns[name].type for name in used]
        return cls(types, measures, [each.name for each in types if each.kind == "category"], time)

    @property
    def texts(self) -> list[str]:
        return [each.name for each in self.types if each.kind == "text"]

    @property
    def numeric_sources(self) -> list[str]:
        """The column behind each of the numbers."""
        scored = [name for name in self.texts for _ in range(SCORES_PER_TEXT)]
        return [each.column for each in self.measures] + scored

    def read_texts(self, columns: dict[str, Column]) -> list[Array]:
        return [texts_of(columns[name]) for name in self.texts]

    def features(self, columns: dict[str, Column], rows: int) -> Features:
        numbers = np.zeros((rows, len(self.numeric_sources)), np.float32)
        for place, each in enumerate(self.measures):
            numbers[:, place] = measure(columns, each.column, each.unit, self.time) - each.origin
        codes = np.empty((rows, len(self.categories)), np.int32)
        for place, name in enumerate(self.categories):
            codes[:, place] = np.nan_to_num(columns[name].values, nan=-1) + 1
        return Features(numbers, codes)

    def places(self, name: str) -> tuple[list[int], list[int]]:
        """A column's places among the numbers and among the codes."""
        return (
            [place for place, each in enumerate(self.numeric_sources) if each == name],
            [place for place, each in enumerate(self.categories) if each == name],
        )


def measure(columns: dict[str, Column], name: str, unit: Unit | None, time: str | None) -> Array:
    values = columns[name].values
    if unit == "length":
        values = lengths(columns[name])
    elif unit == "hour":
        values = values % DAY // 3600
    elif unit == "weekday":
        values = (values // DAY + 3) % 7  # 1970 began on a Thursday, and Monday is 0.
    elif unit == "days_before" and time:
        values = (columns[time].values - values) / DAY
    return values
