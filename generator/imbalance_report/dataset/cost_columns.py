"""Costs as the user gave them: one amount, or a column with an amount for each row."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..tables.cells import as_text, is_no_value
from ..tables.columns import Column
from ..tables.table import Table
from .leaks import LeakTest

# A cost that is this often blank for one outcome only was filled in afterwards.
MOSTLY_BLANK = 0.9
# Up to this share of blanks, a typical amount in their place moves no figure much.
FEW_BLANKS = 0.05


@dataclass(frozen=True)
class CostSources:
    miss: float | str
    false_alarm: float | str
    catch: float | str
    # For each column, its median, and how many training rows were blank and took that.
    typical: dict[str, float] = field(default_factory=dict)
    blanks: dict[str, int] = field(default_factory=dict)

    @property
    def sources(self) -> tuple[float | str, ...]:
        return self.miss, self.false_alarm, self.catch

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each for each in self.sources if isinstance(each, str)))

    def amounts(self, columns: dict[str, Column]) -> list[Array]:
        return [
            columns[each].values if isinstance(each, str) else np.array(each)
            for each in self.sources
        ]


def with_blanks_filled(
    table: Table, column: Column, typical: float | None = None, rare: Array | None = None
) -> tuple[Column, float, int]:
    """The costs, the typical amount that a few blanks take, and how many did."""
    name, wrong = column.type.name, ~(column.values >= 0)
    if typical is None:
        typical = float(np.median(column.values[~wrong])) if not wrong.all() else 0.0
    if not wrong.any():
        return column, typical, 0
    texts = as_text(table.frame[table.column(name, "A cost")])
    blank = is_no_value(texts)
    if rare is not None and any(
        blank[side].mean() > MOSTLY_BLANK > blank[~side].mean() for side in (rare, ~rare)
    ):
        raise _known_afterwards(name, "is blank for one outcome and filled in for the other")
    if blank.sum() > max(FEW_BLANKS * len(blank), 1):
        raise InputError(
            f"Cost column {name!r} is blank in {blank.sum():,} rows of {table.name}, from row "
            f"{texts.index[blank][0]}. Fill them in: at most {FEW_BLANKS:.0%} may be blank."
        )
    if (wrong := wrong & ~blank).any():
        place = int(wrong.argmax())
        raise InputError(
            f"Cost column {name!r} has {texts.iloc[place]!r} in row {texts.index[place]} of "
            f"{table.name}. Give costs of zero or more."
        )
    return (
        replace(column, values=np.where(blank, typical, column.values)),
        typical,
        int(blank.sum()),
    )


def check_known_beforehand(column: Column, leak_test: LeakTest) -> None:
    if leak_test.by_value(column):
        override = " If it is known beforehand, add --keep."
        raise _known_afterwards(column.type.name, "gives the outcome away", override)


def _known_afterwards(name: str, how: str, override: str = "") -> InputError:
    return InputError(
        f"Cost column {name!r} {how}, so it is known only afterwards and would leak into the rule. "
        "Give what each row would cost, such as its amount, or give one average cost." + override
    )
