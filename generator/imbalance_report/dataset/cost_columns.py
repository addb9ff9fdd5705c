"""Costs as the user gave them: one amount, or a column with an amount for each row."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..tables.cells import as_text
from ..tables.columns import Column
from ..tables.table import Table
from .leaks import LeakTest

# A cost that is this often blank for one outcome only was filled in afterwards.
MOSTLY_BLANK = 0.9


@dataclass(frozen=True)
class CostSources:
    miss: float | str
    false_alarm: float | str
    catch: float | str

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each for each in vars(self).values() if isinstance(each, str)))

    def amounts(self, columns: dict[str, Column]) -> list[Array]:
        return [
            columns[each].values if isinstance(each, str) else np.array(each)
            for each in vars(self).values()
        ]


def check_amounts(table: Table, column: Column, rare: Array | None = None) -> None:
    name = column.type.name
    wrong = ~(column.values >= 0)
    if not wrong.any():
        return
    texts = as_text(table.frame[table.column(name, "A cost")])
    blank = (texts == "").to_numpy()
    if rare is not None and any(
        blank[side].mean() > MOSTLY_BLANK > blank[~side].mean() for side in (rare, ~rare)
    ):
        raise _known_afterwards(name, "is blank for one outcome and filled in for the other")
    place = int(wrong.argmax())
    found = repr(texts.iloc[place]) if texts.iloc[place] else "nothing"
    raise InputError(
        f"Cost column {name!r} has {found} in row {texts.index[place]} of {table.name}. "
        "Every row needs a cost of zero or more."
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
