"""Columns that name a row, a person or a moment, and say nothing about the case."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables import names
from ..tables.columns import Column

# With fewer levels than this, even a column called "shop ID" is an ordinary category.
MANY_LEVELS = 50
YEAR = 365.25 * 86_400


def _whole(values: Array) -> bool:
    return bool((np.nan_to_num(values) % 1 == 0).all())


def _sample(column: Column) -> pd.Series:
    labels = column.type.labels
    return pd.Series(labels[:: max(1, len(labels) // 500)], dtype="str")


def _has_addresses(column: Column) -> bool:
    return bool(_sample(column).str.contains(r"\S@\S+\.\w").any())


def _is_prose(column: Column) -> bool:
    return bool(_sample(column).str.count(" ").mean() >= 4)


def is_personal(column: Column) -> bool:
    """Whether the values name someone, and so must not be published."""
    name, labelled = column.type.name, column.type.kind == "category"
    if _has_addresses(column) or (labelled and names.says_name(name)):
        return True
    if names.says_person(name) and (column.levels >= 12 or names.says_id(name)):
        return True
    if column.levels < MANY_LEVELS:
        return False
    coded = _sample(column).str.contains(r"\d{3}").mean() > 0.5
    full_names = (
        _sample(column).str.fullmatch(r"[A-ZÀ-Ý][^ A-Z]+( [A-ZÀ-Ý][^ A-Z]+){1,2}").mean() > 0.8
    )
    return bool(names.says_id(name) or coded or full_names or _is_prose(column))


def uselessness(column: Column, originals: Array) -> str | None:
    """Why a column can teach a model nothing, judged on rows that are not exact repeats."""
    if column.levels == 0:
        return "empty"
    if column.levels == 1 and not (column.codes < 0).any():
        return "constant"
    filled = int((column.codes[originals] >= 0).sum())
    if column.type.kind == "date" or column.levels < min(20, max(5, filled)):
        return None
    if column.type.kind == "number":
        return "identifier" if _numbers_the_rows(column, filled) else None
    unique = column.levels > 0.8 * filled
    if _is_prose(column) and (unique or column.levels > max(MANY_LEVELS, 0.1 * filled)):
        return "free_text"
    return "identifier" if unique else None


def _numbers_the_rows(column: Column, filled: int) -> bool:
    if column.levels < 0.9 * filled or not _whole(column.values):
        return False
    name = column.type.name
    if names.says_id(name) or names.says_person(name) or names.says_number(name):
        return True
    low, first, third, high = np.nanquantile(column.values, [0.02, 0.25, 0.75, 0.98])
    # Measurements this close together would often coincide. Issued numbers never do.
    chance_repeats = 0.9 * filled**2 / (2 * max(high - low, 1))
    if chance_repeats >= 8 and filled - column.levels < 0.05 * min(chance_repeats, filled):
        return True
    # A file may be sorted by a measurement too, but a measurement has tails.
    counts_up = (np.diff(column.values) > 0).all() and high - low < 2.4 * (third - first)
    return bool(counts_up and filled >= 100) or bool(low >= 1e10 and column.levels == filled)


@dataclass(frozen=True)
class RepeatedId:
    name: str
    levels: int
    # The outcome is the same on all of a level's rows, so a model could memorise it.
    fixes_outcome: bool
    personal: bool


def repeated_ids(columns: dict[str, Column], rare: Array) -> list[RepeatedId]:
    """Columns that evidently say who each row is about. The best group comes first."""
    found = []
    for name, column in columns.items():
        too_few = column.levels < max(12, min(MANY_LEVELS, len(rare) / 20))
        if column.type.kind == "date" or too_few or not _whole(column.values[:10_000]):
            continue
        personal = names.says_person(name) or _has_addresses(column)
        spread_out = np.bincount(column.codes + 1)[1:].max() <= 0.05 * len(rare)
        issued = names.says_number(name) and spread_out
        named = personal or names.says_id(name) or (issued and column.levels >= MANY_LEVELS)
        if named or _could_be_a_code(column):
            outcome, measurements = _fixed_within(column, columns, rare)
            enough = 1 if len(rare) <= 10 * column.levels else 2
            if named or outcome or measurements >= enough:
                found.append(RepeatedId(name, column.levels, outcome, personal))
    # Where IDs nest, all fix the outcome, and only the coarsest keeps a person's rows together.
    return sorted(
        found,
        key=lambda each: (
            not each.fixes_outcome,
            not each.personal,
            each.levels if each.fixes_outcome else -each.levels,
        ),
    )


def _could_be_a_code(column: Column) -> bool:
    if column.levels < MANY_LEVELS:
        return False
    if column.type.kind == "category":
        return True
    low, high = np.nanmin(column.values), np.nanmax(column.values)
    return bool(
        low >= 1e5 and len(f"{low:.0f}") == len(f"{high:.0f}") and (column.values % 10).any()
    )


def _fixed_within(column: Column, columns: dict[str, Column], rare: Array) -> tuple[bool, int]:
    """Whether the outcome stays the same within a level, and how many measurements do."""
    order = np.argsort(column.codes[:200_000], kind="stable")
    codes = column.codes[order]
    pairs = np.flatnonzero((codes[1:] == codes[:-1]) & (codes[1:] >= 0))
    if len(pairs) < max(50, 0.2 * len(codes)) or np.bincount(codes + 1).max() > 0.2 * len(codes):
        return False, 0
    one, other = order[pairs], order[pairs + 1]
    either, both = (rare[one] | rare[other]).sum(), (rare[one] & rare[other]).sum()
    return bool(either >= 20 and both > 0.9 * either), sum(
        bool((each.codes[one] == each.codes[other]).mean() > 0.99)
        and bool((each.codes[one] == np.roll(each.codes[other], len(pairs) // 2)).mean() < 0.1)
        for each in columns.values()
        if each is not column and each.type.kind == "number" and each.levels >= 20
    )


def evident_time(columns: dict[str, Column]) -> str | None:
    """The date column that says when each case happened: nearly complete, and the latest."""
    latest = {}
    for name, column in columns.items():
        if column.type.kind == "date" and column.levels >= 3 and names.may_be_the_time(name):
            first, middle, last = np.nanquantile(column.values, [0.05, 0.5, 0.95])
            if (column.codes < 0).mean() <= 0.05 and last - first < 30 * YEAR:
                latest[name] = middle
    return max(latest, key=latest.__getitem__, default=None)
