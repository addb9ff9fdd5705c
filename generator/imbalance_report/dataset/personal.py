"""Columns whose values name someone, and so must not be published."""

import pandas as pd

from ..tables import names
from ..tables.columns import Column

# With fewer levels than this, even a column called "shop ID" is an ordinary category.
MANY_LEVELS = 50
# With fewer, a column called "customer" holds kinds of customer.
FEWEST_PEOPLE = 12
# Enough labels to show what a column's look like.
SAMPLED_LABELS = 500
# Labels of five words or more, on average, are sentences.
PROSE_SPACES = 4
# The shares of the labels that must look like codes, or like full names, for all to be taken so.
MOSTLY_CODES, MOSTLY_NAMES = 0.5, 0.8
FULL_NAME = r"[A-ZÀ-Ý][^ A-Z]+( [A-ZÀ-Ý][^ A-Z]+){1,2}"


def _sample(column: Column) -> pd.Series:
    labels = column.type.labels
    return pd.Series(labels[:: max(1, len(labels) // SAMPLED_LABELS)], dtype="str")


def has_addresses(column: Column) -> bool:
    return bool(_sample(column).str.contains(r"\S@\S+\.\w").any())


def is_prose(column: Column) -> bool:
    return bool(_sample(column).str.count(" ").mean() >= PROSE_SPACES)


def is_personal(column: Column) -> bool:
    name, labelled = column.type.name, column.type.kind == "category"
    if has_addresses(column) or (labelled and names.says_name(name)):
        return True
    if names.says_person(name) and (column.levels >= FEWEST_PEOPLE or names.says_id(name)):
        return True
    if column.levels < MANY_LEVELS:
        return False
    coded = _sample(column).str.contains(r"\d{3}").mean() > MOSTLY_CODES
    full_names = _sample(column).str.fullmatch(FULL_NAME).mean() > MOSTLY_NAMES
    return bool(names.says_id(name) or coded or full_names or is_prose(column))
