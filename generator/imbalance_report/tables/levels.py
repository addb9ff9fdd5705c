"""New cells matched to a category's levels, whatever a spreadsheet or pandas did to them."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from .cells import NO, YES, distinct, fold

# The texts that pandas reads as missing unless told otherwise.
LOST_BY_PANDAS = frozenset({"na", "n/a", "#n/a", "#na", "<na>", "nan", "null", "none"})
# A label that should have turned up this often, and has not, went missing on the way.
EXPECTED = 5


def match_levels(cells: pd.Series, labels: list[str], shares: Array, file: str) -> Array:
    """Places in `labels`: NaN for a blank, and one past the end for a level not seen before.

    `shares` are those of the training rows that had each label and, last, a blank.
    """
    codes, texts, counts = distinct(cells)
    exact = {label: place for place, label in enumerate(labels)}
    folded: dict[str, float] = {fold(label): place for label, place in exact.items()}
    for meaning in (YES, NO) if len(labels) <= 3 else ():
        if len(alike := [place for key, place in folded.items() if key in meaning]) == 1:
            folded = dict.fromkeys(meaning, alike[0]) | folded
    numbers = {label: _as_number(label) for label in labels}
    owners = Counter(numbers.values())
    by_number = {n: exact[label] for label, n in numbers.items() if n and owners[n] == 1}

    present = {fold(text) for text in texts}
    lost = [int(place) for key, place in folded.items() if key in LOST_BY_PANDAS - present]
    blank = np.nan
    if stand_in := label_of_a_blank(labels, shares):
        blank = exact[stand_in]
    elif "" in present and shares[lost].sum() * counts.sum() >= EXPECTED:
        raise InputError(
            f"Column {cells.name!r} had {labels[lost[0]]!r} in training, and {file} has only "
            "blanks in its place. If pandas read it, add keep_default_na=False."
        )

    def place(text: str) -> float:
        key, number = fold(text), _as_number(text)
        if text in exact or key in folded:
            return exact.get(text, folded.get(key, 0))
        if not text or key in LOST_BY_PANDAS:
            return blank
        if number and owners[number] > 1:
            raise InputError(
                f"In column {cells.name!r} of {file}, {text} could be any of several codes that "
                "differ only in their zeros. Export the column as text."
            )
        return by_number.get(number, len(labels))

    return np.array([place(text) for text in texts], float)[codes]


def label_of_a_blank(labels: list[str], shares: Array) -> str | None:
    """Where training had no blanks, a new one stands for the label that pandas loses, if any."""
    lost = [label for label in labels if fold(label) in LOST_BY_PANDAS]
    return lost[0] if len(lost) == 1 and not shares[-1] else None


def _as_number(text: str) -> str:
    """The form in which 07, 7 and 7.0 are equal. Empty for any other text."""
    match = re.fullmatch(r"0*(\d+)(?:\.(\d*?)0*)?", text)
    return f"{match[1]}.{match[2] or ''}" if match else ""
