"""Columns whose values could identify someone. In doubt they do, and `--public` overrules it."""

import re
import unicodedata
from functools import cache
from importlib import import_module

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables import names
from ..tables.columns import Column

# With fewer levels than this, even a column called "shop ID" is an ordinary category.
MANY_LEVELS = 50
# With fewer, a column called "customer" holds kinds of customer, and "Credit Card" is no name.
FEWEST_PEOPLE = 12
# Enough labels to show what a column's look like.
SAMPLED_LABELS = 500
# Labels of five words or more, on average, are sentences. So is any of eight.
PROSE_SPACES, SENTENCE_SPACES = 4, 7
# The shares of the labels that must have a look for the whole column to be taken so.
SOME, MOST, NEARLY_ALL = 0.2, 0.5, 0.8
EMAIL = r"\S@\S+\.\w"
IP_ADDRESS = r"(?:^|[^\d.])(?:\d{1,3}\.){3}\d{1,3}|(?i:[\da-f]{1,4}:){4}|(?i:[\da-f])::"
# A phone, card or account number, unlike a price band.
LONG_NUMBER, BAND = r"\d(?:[ ()./-]{0,2}\d){8}", r"\D*[\d.,]+0\s?-\s?[\d.,]+[09]\D*"
TITLE = r"(?i)(dr|mrs?|ms|miss|prof|dott|sig)\.? \w"
LONG_CODE = 1e8
# Those whose common names are known. Others' names are found by their shape alone.
PEOPLES = "en_US en_GB en_IN it_IT tr_TR de_DE fr_FR es_ES pt_BR nl_NL pl_PL ru_RU".split()  # noqa: SIM905


def sampled_labels(column: Column) -> pd.Series:
    labels = column.type.labels
    return pd.Series(labels[:: max(1, len(labels) // SAMPLED_LABELS)], dtype="str")


def has_addresses(column: Column) -> bool:
    return bool(sampled_labels(column).str.contains(EMAIL).any())


def is_prose(column: Column) -> bool:
    return bool(sampled_labels(column).str.count(" ").mean() >= PROSE_SPACES)


def is_personal(column: Column) -> bool:
    name, many = column.type.name, column.levels >= FEWEST_PEOPLE
    labelled = names.says_id(name) or (names.says_name(name) and column.levels > 2)
    if names.says_person(name) and (many or labelled):
        return True
    if column.levels >= MANY_LEVELS and names.says_id(name):
        return True
    if column.type.kind != "category":
        repeats = column.type.kind == "number" and 2 * column.levels < len(column.values)
        return repeats and _are_long_codes(column.values[~np.isnan(column.values)])
    labels = sampled_labels(column)
    numbered = labels.str.contains(LONG_NUMBER) & ~labels.str.fullmatch(BAND)
    coded = column.levels >= MANY_LEVELS and labels.str.contains(r"\d{3}").mean() > MOST
    written = is_prose(column) or (labels.str.count(" ") >= SENTENCE_SPACES).mean() >= SOME
    return bool(
        pd.Series(column.type.labels, dtype="str").str.contains(f"{EMAIL}|{IP_ADDRESS}").any()
        or numbered.mean() >= SOME
        or coded
        or written
        or (many and names.says_name(name))
        or (column.levels > 2 and names.says_staff(name))
        or names_people(column)
    )


def _are_long_codes(values: Array) -> bool:
    """Large amounts that repeat are round."""
    long = values[values >= LONG_CODE]
    return bool(((long % 1 == 0) & (long % 100 > 0)).sum() > MOST * len(values))


def names_people(column: Column) -> bool:
    """Places and brands are called after people, so their columns need full names throughout."""
    labels, many = sampled_labels(column).tolist(), column.levels >= FEWEST_PEOPLE
    surely = names.says_thing(column.type.name)

    def share(found: list[bool]) -> float:
        return sum(found) / len(found) if sum(found) > 1 else 0

    spaced = [label.split() for label in labels]
    capitalised = [1 < len(w) < 5 and w[0][0].isupper() and w[-1][0].isupper() for w in spaced]
    if many and not surely and share(capitalised) >= NEARLY_ALL:
        return True
    given, family = _common_names()
    parted = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label) for label in labels)
    lower = [set(re.findall(r"[^\W\d_]{3,}", _plain(label))) for label in parted]
    full = [any(each - {word} & family for word in each & given) for each in lower]
    if surely:
        return share(full) >= NEARLY_ALL
    titled = [bool(re.match(TITLE, label)) for label in labels]
    several = len(given & set().union(*lower)) > 1
    return (
        max(share(full), share(titled)) >= SOME
        or (several and share([bool(each & given) for each in lower]) > MOST)
        or (many and share([bool(each & family) for each in lower]) > MOST)
    )


@cache
def _common_names() -> tuple[set[str], set[str]]:
    """Given names, and family names."""
    lists = [import_module(f"faker.providers.person.{each}").Provider for each in PEOPLES]
    given = " ".join(name for each in lists for name in each.first_names)
    family = " ".join(name for each in lists for name in each.last_names)
    return set(_plain(given).split()), set(_plain(family).split())


def _plain(text: str) -> str:
    """In lower case and without accents, which people type or not as their keyboard allows."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower())).replace(
        "ı", "i"
    )
