"""What the fits produce: out-of-fold predictions, which depend on no cost and so can be reused."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..arrays import Array
from ..models.failures import Failure

UNTREATED = "none"
Kind = Literal[
    "candidate",
    "member",
    "shuffled",
    "learning",
    "anomaly",
    "dummy",
    "permuted",
    "balanced",
    "without",
]


class Key(NamedTuple):
    """`kind` says what was done with the model, and `variant` which strategy, share or column."""

    kind: Kind
    model: str = ""
    variant: str = ""


@dataclass
class Predictions:
    """Arrays are `[repeat, row]`, with NaN for a row that was not tested.

    Two kinds differ. `permuted` is `[column, sampled row]`: the risk with that column shuffled.
    `balanced` is `[1, split]`: whether the strategy evened out the classes.
    """

    candidates: list[Key] = field(default_factory=list)
    arrays: dict[Key, Array] = field(default_factory=dict)
    failures: dict[Key, Failure] = field(default_factory=dict)

    def of_kind(self, kind: Kind) -> dict[str, Array]:
        return {key.model: array for key, array in self.arrays.items() if key.kind == kind}

    def members(self) -> dict[str, Array]:
        """The untreated models' arrays, by name."""
        return {
            key.model: array
            for key, array in self.arrays.items()
            if key.kind == "member" or (key.kind == "candidate" and key.variant == UNTREATED)
        }

    def balanced(self, strategy: str) -> bool:
        key = Key("balanced", variant=strategy)
        return key in self.arrays and bool(self.arrays[key].all())
