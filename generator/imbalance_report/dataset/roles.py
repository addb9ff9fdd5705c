"""Which columns a model may use, and which shape the folds."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..tables.columns import Column, ColumnType
from ..tables.names import says_id
from .copies import find_copies, first_of_each, join
from .groups import repeated_ids
from .leaks import LeakTest
from .personal import FEWEST_PEOPLE, sampled_labels
from .row_ids import is_whole, uselessness
from .text import messages
from .text_leaks import states_outcome
from .time import counts_periods, evident_time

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
    # What the outcome is called, in its heading, its labels and the reader's words.
    outcome_words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Roles:
    used: list[str]
    set_aside: dict[str, str]
    kept_leaks: list[str]
    # For used columns with a small leak, the rows whose cells the models must not see.
    leaking_rows: dict[str, Array]
    row_ids: list[str]
    repeated_ids: list[str]
    # Used columns whose numbers are only labels.
    coded: list[str]
    # Columns of free text, used or not, and how many rows repeat another's message in a used one.
    texts: list[str]
    repeated_messages: int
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

    originals = first_of_each(find_copies(columns.values(), rows))
    useless = {name: uselessness(column, originals) for name, column in columns.items()}
    texts = [name for name, why in useless.items() if why == "free_text"]
    for name, why in useless.items():
        if why and name not in texts:
            put_aside(name, why)

    # A dropped ID still says which rows belong together.
    could_group = {
        name: column
        for name, column in columns.items()
        if aside.get(name, "dropped") in ("dropped", "identifier")
        and name not in texts
        and not _holds_fractions(column)
        and (not useless[name] or column.levels < UNREPEATED * (column.codes >= 0).sum())
        and not (name == given.time or (given.find_time and counts_periods(column)))
    }
    ids = repeated_ids(could_group, rare)
    complete = [each.name for each in ids if (columns[each.name].codes < 0).mean() < MOST_BLANK]
    group = given.group or (complete[0] if complete and given.find_group else None)
    if group:
        put_aside(group, "group")
    for each in ids if given.find_group else ():
        # A second ID, such as the product's or the shop's, is a category like any other.
        thin = each.levels * ROWS_PER_USEFUL_LEVEL > rows
        if each.personal or each.fixes_outcome or thin:
            put_aside(each.name, "identifier")

    apart = not (given.find_copies and remaining())
    copies = np.arange(rows) if apart else find_copies(remaining().values(), rows)
    groups = join(columns[group].codes, copies) if group else copies
    repeated_messages = 0
    for name in texts if given.find_copies else ():
        if name not in aside:
            same = join(messages(columns[name]), np.arange(rows))
            groups = join(groups, same)
            repeated_messages = max(repeated_messages, rows - int(same.max()) - 1)

    test = LeakTest(rare, groups, first_of_each(copies * 2 + rare))
    leaks, leaking_rows = [], {}
    for name, column in remaining().items():
        if name in texts:
            if not (test.by_absence(column) or states_outcome(column, test, given.outcome_words)):
                continue
        elif not test.leaks(column):
            continue
        elif name not in given.keep and (marked := test.small_leak(column)) is not None:
            leaking_rows[name] = marked
            continue
        leaks.append(name)
        put_aside(name, "leak")

    time = given.time
    if not time and given.find_time:
        time = evident_time(remaining(), columns[group] if group else None)
    if time and columns[time].type.kind != "date":
        put_aside(time, "time")
    elif time:
        for name in _late_dates(remaining(), columns[time], test):
            leaks.append(name)
            put_aside(name, "leak")

    used, repeated = list(remaining()), [each.name for each in ids]
    return Roles(
        used=used,
        set_aside=aside,
        kept_leaks=[name for name in leaks if name in given.keep],
        leaking_rows={name: marked for name, marked in leaking_rows.items() if name in used},
        row_ids=[name for name, why in useless.items() if why == "identifier"],
        repeated_ids=repeated,
        coded=[name for name in used if name in repeated or _is_numbered_category(columns[name])],
        texts=texts,
        repeated_messages=repeated_messages,
        group=group,
        time=time,
        copies=copies,
        groups=groups,
        leak_test=test,
    )


def _holds_fractions(column: Column) -> bool:
    """A dropped column is left as text, in which a score would pass for a code."""
    return bool(sampled_labels(column).str.fullmatch(r"[-+]?\d*[.,]\d+").mean() > 0.5)


def _late_dates(columns: dict[str, Column], time: Column, test: LeakTest) -> Iterator[str]:
    for name, column in columns.items():
        if column.type.kind == "date" and column is not time:
            # Models see other dates as their distance from the time, as in "paid 30 days late".
            gap = Column(ColumnType(name, "number"), time.values - column.values)
            if test.by_value(gap) or test.marks_from_afterwards(column, time):
                yield name


def _is_numbered_category(column: Column) -> bool:
    """Such as a shop's ID, whose order means nothing."""
    numbered = column.type.kind == "number" and is_whole(column.values)
    return numbered and column.levels >= FEWEST_PEOPLE and says_id(column.type.name)
