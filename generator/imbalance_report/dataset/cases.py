"""All that a rule may know of some cases, before their outcomes."""

from dataclasses import dataclass

from ..arrays import Array
from .features import Features


@dataclass(frozen=True)
class Cases:
    features: Features
    texts: list[Array]
    # Each audited column, with NaN where it gives no score, and today's flags.
    scores: dict[str, Array]
    # What a miss, a false alarm and a catch cost: one value for each case, or one for all.
    amounts: list[Array]

    def __len__(self) -> int:
        return len(self.features)
