"""Imputing, scaling and coding, learned from training rows alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Array
from ..dataset.features import Features

# These three bound the time of a fit, which grows with the square of the dense matrix's width.
MOST_COLUMNS = 200
MOST_LEVELS = 30
MOST_ONE_HOT_COLUMNS = 600
# In standard deviations. A value further out would overflow the models' 32-bit sums.
FURTHEST = 1e3


@dataclass(frozen=True)
class Matrix:
    """Scaled numbers without gaps, and codes below `levels`. Yes/no columns count as codes."""

    numbers: Array
    codes: Array
    levels: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Array) -> "Matrix":
        return Matrix(self.numbers[rows], self.codes[rows], self.levels)

    def __add__(self, other: "Matrix") -> "Matrix":
        numbers = np.vstack([self.numbers, other.numbers], dtype=np.float32)
        return Matrix(numbers, np.vstack([self.codes, other.codes]), self.levels)

    @classmethod
    def of_numbers(cls, numbers: Array) -> "Matrix":
        no_codes = np.empty((len(numbers), 0), np.uint8)
        return cls(np.asarray(numbers, np.float32), no_codes, np.empty(0, int))

    @cached_property
    def dense(self) -> Array:
        """The numbers, then a 0/1 column for each level. Two levels share one column."""
        many = self.levels > 2
        plain = self.numbers.shape[1] + int((~many).sum())
        ends = plain + np.cumsum(self.levels[many])
        dense = np.zeros((len(self), plain + int(self.levels[many].sum())), np.float32)
        dense[:, :plain] = np.hstack([self.numbers, self.codes[:, ~many]])
        np.put_along_axis(dense, self.codes[:, many] + (ends - self.levels[many]), 1, axis=1)
        return dense

    @property
    def native(self) -> Array:
        """The codes as they are, then the numbers."""
        return np.hstack([self.codes, self.numbers], dtype=np.float32)


def strength(features: Features, rare: Array) -> Array:
    """How far from chance each column's link to the outcome is: numbers first, then codes."""
    outcome = (rare - rare.mean()) / max(rare.std(), 1e-9)
    outcome = outcome.astype(np.float32)
    gaps = np.isnan(features.numbers)
    counts = np.maximum(len(rare) - gaps.sum(0), 1)
    values = np.where(gaps, 0, features.numbers)
    values /= np.maximum(abs(values).max(0), 1e-30)
    values -= values.sum(0) / counts
    values[gaps] = 0
    by_value = (outcome @ values) ** 2 / (np.einsum("ij,ij->j", values, values) + 1e-30)
    by_gap = (outcome @ gaps) ** 2 / np.maximum(counts * (1 - counts / len(rare)), 0.5)
    scores = list(np.maximum(by_value, by_gap))
    for codes in features.codes.T:
        sizes = np.bincount(codes)
        chi_square = np.sum(np.bincount(codes, outcome) ** 2 / np.maximum(sizes, 1))
        degrees = max(int(np.count_nonzero(sizes)) - 1, 1)
        scores.append(1 + (chi_square - degrees) / np.sqrt(degrees))
    return np.array(scores)


@dataclass(init=False, eq=False)
class Scaler:
    mean: Array
    scale: Array

    def __init__(self, values: Array, least_spread: float = 1e-9) -> None:
        self.mean, self.scale = values.mean(0), values.std(0) + least_spread

    def transform(self, values: Array) -> Array:
        scaled: Array = ((values - self.mean) / self.scale).clip(-FURTHEST, FURTHEST)
        return scaled.astype(np.float32)


@dataclass(init=False, eq=False)
class Encoder:
    # How many numbers the features have, and the places of those that are scaled, that are
    # yes/no (yes from `on`), and that also get a column for "blank".
    count: int
    scaled: Array
    switches: Array
    on: Array
    gapped: Array
    fill: Array
    scaler: Scaler
    # The places of the categories in use, and each one's new codes.
    categories: Array
    recode: list[Array]
    levels: Array

    def fit(self, train: Features, rare: Array) -> Self:
        self.count = count = train.numbers.shape[1]
        chosen = np.arange(count + train.codes.shape[1])
        if len(chosen) > MOST_COLUMNS:
            chosen = np.sort(np.argsort(-strength(train, rare), kind="stable")[:MOST_COLUMNS])
        self.categories = chosen[chosen >= count] - count
        self._fit_numbers(train.numbers, chosen[chosen < count])

        most = int(np.clip(MOST_ONE_HOT_COLUMNS // max(len(self.categories), 1), 3, MOST_LEVELS))
        self.recode = [_commonest_first(train.codes[:, j], most) for j in self.categories]
        yes_no = len(self.switches) + len(self.gapped)
        self.levels = np.array([table.max() + 1 for table in self.recode] + [2] * yes_no, int)
        return self

    def _fit_numbers(self, numbers: Array, chosen: Array) -> None:
        values = numbers[:, chosen]
        gaps = np.isnan(values)
        self.gapped = chosen[gaps.any(0) & ~gaps.all(0)]
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        two_values = (gaps | (values == low) | (values == high)).all(0)
        self.switches, self.on = chosen[two_values & (low < high)], high[two_values & (low < high)]
        self.scaled = chosen[~two_values]
        self.fill = np.array([np.nanmedian(numbers[:, j]) for j in self.scaled], np.float32)
        self.scaler = Scaler(self.filled(numbers).astype(float), least_spread=0)

    def filled(self, numbers: Array) -> Array:
        values = numbers[:, self.scaled]
        return np.where(np.isnan(values), self.fill, values)

    def transform(self, features: Features) -> Matrix:
        scaled = self.scaler.transform(self.filled(features.numbers))
        codes = [
            table.take(features.codes[:, j], mode="clip")
            for j, table in zip(self.categories, self.recode, strict=True)
        ]
        yes_no = features.numbers[:, self.switches] >= self.on
        gaps = np.isnan(features.numbers[:, self.gapped])
        coded = np.column_stack([*codes, yes_no, gaps]).astype(np.uint8)
        return Matrix(scaled, coded, self.levels)


def _commonest_first(codes: Array, most: int) -> Array:
    """A table of new codes. Scarce levels share the last one, and unseen levels join them."""
    sizes = np.bincount(codes, minlength=codes.max() + 2)
    rank = np.argsort(np.argsort(-sizes, kind="stable"), kind="stable")
    named = min(int(np.count_nonzero(sizes)), most)
    # With no scarce levels to join, an unseen level is taken for the commonest.
    spare = named - 1 if np.count_nonzero(sizes) > most else 0
    return np.where(rank < named, rank, spare).astype(np.uint8)
