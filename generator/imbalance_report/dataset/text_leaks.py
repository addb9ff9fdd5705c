"""Text that states the outcome, as a note does that was written once the case was closed.

Honest words can be certain too: only spam says "prize". But each of them marks a few of the rare
rows, where a verdict marks most of them, or calls the outcome by its name.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..arrays import Array
from ..tables.cells import NO, YES
from ..tables.columns import Column
from .leaks import HARDLY_ANY, LEAST_COVERED, NEARLY_ALL, LeakTest
from .text import Tokens, texts_of

# Enough rows of each class to show a verdict, and few enough to be read in a second.
ROWS_PER_CLASS = 5_000
# The share of a class that one word or pair of words must mark, or that so many must together.
ONE_TERM_COVERS, TERMS, TERMS_COVER = 0.45, 6, 0.9
# Words of a heading or a label that say nothing of what the outcome is.
EMPTY_WORDS = YES | NO | {"class", "label", "target", "outcome", "status", "flag", "has", "was"}


def states_outcome(column: Column, test: LeakTest, outcome_words: Collection[str]) -> bool:
    classes = [np.flatnonzero(side) for side in (test.rare, ~test.rare)]
    rare, common = (each[:: len(each) // ROWS_PER_CLASS + 1] for each in classes)
    if not (len(rare) and len(common)):
        return False
    sample = np.append(rare, common)
    words = Tokens.of(texts_of(column)[test.rows[sample]]).words()
    rows, first, second = words.pairs
    size = len(words.vocabulary)
    terms = np.append(words.places, (first.astype(np.int64) + 1) * size + second)
    found = pd.DataFrame({"row": np.append(words.rows, rows), "term": terms}).drop_duplicates()
    rows, (places, distinct) = found["row"].to_numpy(), pd.factorize(found["term"].to_numpy())

    is_rare = rows < len(rare)
    # As shares of each class, and then as rows of the whole table.
    in_rare = np.bincount(places, is_rare, len(distinct)) / len(rare)
    in_common = np.bincount(places, ~is_rare, len(distinct)) / len(common)
    hits, others = in_rare * len(classes[0]), in_common * len(classes[1])
    separate = pd.Series(test.groups[sample][rows]).groupby(places).nunique().to_numpy()
    enough = separate >= test.fewest

    naming = {word for word in outcome_words if len(word) > 2} - EMPTY_WORDS
    named = np.array([word in naming for word in words.vocabulary] + [False])
    names_it = named[distinct % max(size, 1)] | named[distinct // max(size, 1) - 1]
    marks_rare = enough & (hits >= max(test.purity, NEARLY_ALL) * (hits + others))
    if (marks_rare & names_it & (in_rare >= LEAST_COVERED)).any():
        return True
    # "Closed as genuine" on most of the other rows gives the answer away just as well.
    marks_common = enough & (in_rare <= HARDLY_ANY * in_common) & (len(rare) >= test.fewest)
    return bool(
        (marks_rare & (in_rare >= ONE_TERM_COVERS)).any()
        or (enough & (in_rare >= NEARLY_ALL) & (in_common <= HARDLY_ANY)).any()
        or _few_cover(rows[is_rare], places[is_rare], marks_rare, len(rare))
        or _few_cover(rows[~is_rare], places[~is_rare], marks_common, len(common))
    )


def _few_cover(rows: Array, places: Array, marking: Array, size: int) -> bool:
    """Whether a handful of the marking terms are, between them, in nearly all rows of a class."""
    rows, places, covered = rows[marking[places]], places[marking[places]], 0
    for _ in range(TERMS):
        if len(rows):
            marked = rows[places == np.bincount(places).argmax()]
            left = ~np.isin(rows, marked)
            rows, places, covered = rows[left], places[left], covered + len(marked)
    return covered >= TERMS_COVER * size
