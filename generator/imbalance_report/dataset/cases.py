"""All that a rule may know of some cases, before their outcomes."""

from dataclasses import dataclass, field, replace
from typing import Self

from ..arrays import Array
from ..tables.columns import Column
from .features import Features


@dataclass(frozen=True)
class Cases:
    features: Features
    texts: list[Array]
    # Each audited column, with NaN where it gives no score, and today's flags.
    scores: dict[str, Array]
    # What a miss, a false alarm and a catch cost: one value for each case, or one for all.
    amounts: list[Array]
    # As they were read, blanks and all.
    columns: dict[str, Column] = field(default_factory=dict)

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(
            self.features[rows],
            [each[rows] for each in self.texts],
            {name: each[rows] for name, each in self.scores.items()},
            [each[rows] if each.ndim else each for each in self.amounts],
            {name: replace(each, values=each.values[rows]) for name, each in self.columns.items()},
        )

    def __len__(self) -> int:
        return len(self.features)
