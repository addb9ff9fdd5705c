"""Columns that name a row, a person or a moment, and say nothing about the case."""

import re

import numpy as np
import pandas as pd

from ..arrays import Array
from .columns import Column

ID_WORDS = {"id", "uuid", "guid", "uid", "udi", "ssn", "iban", "kimlik"}
ID_ENDINGS = {"no", "nr", "num", "number", "key", "ref", "reference", "index", "idx", "email"}
PEOPLE = {"customer", "client", "patient", "user", "member", "subject", "account", "employee"}
PEOPLE |= {"person", "cliente", "paziente", "müşteri", "hasta", "surname", "phone", "address"}
# With fewer levels than this, even a column called "shop ID" is an ordinary category.
MANY_LEVELS = 50
YEAR = 365.25 * 86_400


def words(name: str) -> list[str]:
    return [w.lower() for w in re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))]


def _named_as_id(name: str) -> bool:
    parts = words(name) or [""]
    joined = re.fullmatch(r"(cust|order|row|trans\w*|loan|\w*(er|nt|ee|se))id", parts[-1])
    return bool(ID_WORDS & set(parts) or joined or name.startswith("Unnamed: "))


def _named_as_someone(name: str) -> bool:
    parts = words(name) or [""]
    whose = parts[:-1] if parts[-1] in ID_ENDINGS | {"name", "code"} else parts
    return bool(whose) and set(whose) <= PEOPLE | {"first", "last", "full", "card", "policy"}


def _whole(values: Array) -> bool:
    return bool((np.nan_to_num(values) % 1 == 0).all())


def _sample(column: Column) -> pd.Series:
    labels = column.type.labels
    return pd.Series(labels[:: max(1, len(labels) // 500)], dtype="str")


def _has_addresses(column: Column) -> bool:
    return bool(_sample(column).str.contains(r"\S@\S+\.\w").mean() > 0.2)


def is_personal(column: Column) -> bool:
    """Whether the values name someone or something, and so must not be published."""
    name = column.type.name
    parts = set(words(name))
    if _has_addresses(column) or (_named_as_id(name) and (parts & PEOPLE or len(parts) == 1)):
        return True
    if column.levels < MANY_LEVELS:
        return column.levels >= 12 and (_named_as_someone(name) or parts == {"name"})
    coded = _sample(column).str.contains(r"\d{3}").mean() > 0.5
    named = _named_as_id(name) or _named_as_someone(name) or "name" in parts
    return bool(named or coded or _is_prose(column))


def _is_prose(column: Column) -> bool:
    return bool(_sample(column).str.count(" ").mean() >= 4)


def uselessness(column: Column, originals: Array) -> str | None:
    """Why a column can teach a model nothing, judged on rows that are not exact repeats."""
    if column.levels == 0:
        return "empty"
    if column.levels == 1 and not (column.codes < 0).any():
        return "constant"
    filled = int((column.codes[originals] >= 0).sum())
    if column.type.kind == "date" or column.levels < min(20, max(5, filled)):
        return None
    if column.type.kind == "category":
        if _is_prose(column) and column.levels > max(MANY_LEVELS, 0.1 * filled):
            return "free_text"
        if column.levels <= 0.8 * filled:
            return None
        return "free_text" if _sample(column).str.count(" ").mean() >= 2 else "identifier"
    return "identifier" if _numbers_the_rows(column, filled) else None


def _numbers_the_rows(column: Column, filled: int) -> bool:
    if not _whole(column.values):
        return False
    low, high = np.nanquantile(column.values, [0.05, 0.95])
    # Such numbers have more digits than a float keeps, so different IDs may look equal.
    if low >= 1e15:
        return True
    if column.levels < 0.9 * filled:
        return False
    name = column.type.name
    if _named_as_id(name) or _named_as_someone(name) or (words(name) or [""])[-1] in ID_ENDINGS:
        return True
    # Measurements this close together would often coincide. Issued numbers never do.
    chance_repeats = 0.81 * filled**2 / (2 * max(high - low, 1))
    if chance_repeats >= 8 and filled - column.levels < 0.05 * min(chance_repeats, filled):
        return True
    ordered = bool((np.diff(column.values) > 0).all()) and filled >= 100
    return ordered or bool(low >= 1e10 and column.levels == filled)


def repeated_ids(columns: dict[str, Column], rare: Array) -> list[str]:
    """Columns that evidently name who each row is about, finest first."""
    found = []
    for name, column in columns.items():
        kind = column.type.kind
        if kind == "date" or column.levels < 12 or not _whole(column.values[:10_000]):
            continue
        named = _named_as_id(name) or _named_as_someone(name) or _has_addresses(column)
        many = column.levels >= min(MANY_LEVELS, len(rare) / 20)
        long_number = kind == "number" and np.nanmin(column.values) >= 1e15
        unnamed = kind == "category" and column.levels >= MANY_LEVELS
        if many and (named or long_number or (unnamed and _fixes_others(column, columns, rare))):
            found.append(name)
    return sorted(found, key=lambda name: -columns[name].levels)


def _fixes_others(column: Column, columns: dict[str, Column], rare: Array) -> bool:
    """Whether the outcome or a measurement stays the same within a level, as a person's do."""
    order = np.argsort(column.codes[:200_000], kind="stable")
    codes = column.codes[order]
    pairs = np.flatnonzero((codes[1:] == codes[:-1]) & (codes[1:] >= 0))
    one, other = order[pairs], order[pairs + 1]
    if len(pairs) < 50 or np.bincount(codes + 1).max() > 0.2 * len(codes):
        return False
    either = rare[one] | rare[other]
    if either.sum() >= 20 and (rare[one] & rare[other]).sum() > 0.9 * either.sum():
        return True
    return any(
        (each.codes[one] == each.codes[other]).mean() > 0.99
        and (each.codes[one] == np.roll(each.codes[other], len(pairs) // 2)).mean() < 0.1
        for each in columns.values()
        if each.type.kind == "number" and each.levels >= 20
    )


def evident_time(columns: dict[str, Column]) -> str | None:
    """The date column that says when each case happened: nearly complete, and the latest."""
    latest = {}
    for name, column in columns.items():
        if column.type.kind != "date" or column.levels < 3:
            continue
        if re.search(r"birth|\bdob\b|born|nascita|doğum|geburt|expir", " ".join(words(name))):
            continue
        first, middle, last = np.nanquantile(column.values, [0.05, 0.5, 0.95])
        if (column.codes < 0).mean() <= 0.05 and last - first < 30 * YEAR:
            latest[name] = middle
    return max(latest, key=latest.__getitem__, default=None)
