"""Which columns a model may use, and which shape the folds."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..tables.columns import Column, ColumnType
from .copies import find_copies, first_of_each, identical_rows, join
from .groups import repeated_ids
from .leaks import LeakTest
from .row_ids import uselessness
from .time import evident_time

# With fewer rows a level, a model could only memorise.
ROWS_PER_USEFUL_LEVEL = 5
# An ID with more different values than this share of its rows repeats only by mistake.
UNREPEATED = 0.98
# An ID that is mostly blank groups too few rows.
MOST_BLANK = 0.5


@dataclass
class GivenRoles:
    """The user's say, by exact column name."""

    reserved: dict[str, str] = field(default_factory=dict)
    keep: frozenset[str] = frozenset()
    group: str | None = None
    time: str | None = None
    find_group: bool = True
    find_time: bool = True
    find_copies: bool = True


@dataclass(frozen=True)
class Roles:
    used: list[str]
    set_aside: dict[str, str]
    kept_leaks: list[str]
    row_ids: list[str]
    repeated_ids: list[str]
    group: str | None
    time: str | None
    copies: Array
    groups: Array
    leak_test: LeakTest


def assign_roles(columns: dict[str, Column], rare: Array, given: GivenRoles) -> Roles:
    rows = len(rare)
    aside = {name: why for name, why in given.reserved.items() if name not in given.keep}

    def remaining() -> dict[str, Column]:
        return {name: column for name, column in columns.items() if name not in aside}

    def put_aside(name: str, why: str) -> None:
        if name not in given.keep or why in ("empty", "constant"):
            aside.setdefault(name, why)

    originals = first_of_each(identical_rows(columns.values(), rows))
    useless = {name: uselessness(column, originals) for name, column in columns.items()}
    for name, why in useless.items():
        if why:
            put_aside(name, why)

    # A dropped ID still says which rows belong together.
    could_group = {
        name: column
        for name, column in columns.items()
        if aside.get(name, "dropped") in ("dropped", "identifier")
        and (not useless[name] or column.levels < UNREPEATED * (column.codes >= 0).sum())
    }
    ids = repeated_ids(could_group, rare)
    complete = [each.name for each in ids if (columns[each.name].codes < 0).mean() < MOST_BLANK]
    group = given.group or (complete[0] if complete and given.find_group else None)
    if group:
        put_aside(group, "group")
    for each in ids:
        # A second ID, such as the product's or the shop's, is a category like any other.
        thin = each.levels * ROWS_PER_USEFUL_LEVEL > rows
        if each is ids[0] or each.personal or each.fixes_outcome or thin:
            put_aside(each.name, "identifier")

    apart = not (given.find_copies and remaining())
    copies = np.arange(rows) if apart else find_copies(remaining().values(), rows)
    groups = join(columns[group].codes, copies) if group else copies

    test = LeakTest(rare, groups, first_of_each(copies * 2 + rare))
    leaks = [n for n, c in remaining().items() if test.by_absence(c) or test.by_value(c)]
    for name in leaks:
        put_aside(name, "leak")

    time = given.time or (evident_time(remaining()) if given.find_time else None)
    if time and columns[time].type.kind != "date":
        put_aside(time, "time")
    elif time:
        # Models see other dates as their distance from this one, as in "paid 30 days late".
        for name, column in remaining().items():
            if column.type.kind == "date" and name != time:
                gap = Column(ColumnType(name, "number"), columns[time].values - column.values)
                if test.by_value(gap):
                    leaks.append(name)
                    put_aside(name, "leak")
    kept_leaks = [name for name in leaks if name in given.keep]
    row_ids = [name for name, why in useless.items() if why == "identifier"]
    used, repeated = list(remaining()), [each.name for each in ids]
    return Roles(used, aside, kept_leaks, row_ids, repeated, group, time, copies, groups, test)
