"""Which rows of a later file were in an earlier one, known by digests and not by values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables.columns import Column, ColumnType
from .features import DAY

# Where fewer rows than this have a twin, any match is taken for the same case.
HARDLY_ANY = 0.02


@dataclass(frozen=True, eq=False)
class RowDigests:
    # The columns that make a row's digest, with categories as text.
    types: list[ColumnType]
    # Sorted, so that not even the rows' order is kept.
    digests: Array

    @classmethod
    def of(cls, columns: Mapping[str, Column], names: Iterable[str]) -> Self:
        types = [
            ColumnType(each.name, "text") if each.kind == "category" else each
            for each in (columns[name].type for name in dict.fromkeys(names))
        ]
        return cls(types, np.sort(_digests([columns[each.name] for each in types])))

    def of_other(self, columns: Mapping[str, Column], rows: Array) -> Self:
        """Some rows of another file, by the same columns."""
        digests = _digests([columns[each.name] for each in self.types])
        return replace(self, digests=np.sort(digests[rows]))

    @property
    def twins(self) -> float:
        """The share of the rows that look like another."""
        return float(pd.Series(self.digests).duplicated(keep=False).mean())

    def among(self, columns: Mapping[str, Column]) -> Array:
        """Each earlier row accounts for one row at most: the first that is like it."""
        digests = _digests([columns[each.name] for each in self.types])
        count, places = len(self.digests), np.arange(len(digests))
        for end in places < count, places >= len(digests) - count:
            # The whole table, with newer rows after it or before it, is beyond doubt.
            if np.array_equal(np.sort(digests[end]), self.digests):
                return end
        earlier = self.digests.searchsorted(digests, "right") - self.digests.searchsorted(digests)
        found: Array = pd.Series(digests).groupby(digests).cumcount().to_numpy() < earlier
        # New cases look like old ones by chance about as often as the old look like each other.
        twins = self.twins
        by_chance = twins + HARDLY_ANY + 3 * np.sqrt(twins * (1 - twins) / len(digests))
        return found & bool(twins < HARDLY_ANY or (earlier > 0).mean() > by_chance)


def _digests(columns: list[Column]) -> Array:
    digests = np.zeros(len(columns[0].values), np.uint64)
    for column in columns:
        values = column.values.astype(float)
        if column.type.kind == "category":
            # As they survive a spreadsheet: in any case, and without a code's leading zeros.
            labels = pd.Series(column.type.labels, dtype="str").str.lower().str.lstrip("0")
            hashed = pd.util.hash_array(np.append(labels.to_numpy(object), ""), categorize=False)
            cells = hashed[np.nan_to_num(values, nan=-1).astype(int)]
        else:
            # Another export may keep fewer decimals, and no seconds.
            values = values // DAY if column.type.kind == "date" else values
            with np.errstate(over="ignore"):
                kept = np.where(values % 1 == 0, values, values.astype(np.float32))
            cells = (np.nan_to_num(kept, nan=-np.inf) + 0.0).view(np.uint64)
        digests = pd.util.hash_array(digests + cells)
    return digests
