"""Free text: which columns hold it, its words, and which texts are copies of one message."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute

from ..arrays import Array
from ..tables.cells import fold
from ..tables.columns import Column
from .personal import MANY_LEVELS, is_prose, names_people, sampled_labels

# What a text is about shows in its start, and this bounds the time and memory for one row.
MOST_CHARACTERS = 5_000
# Remarks repeat more than IDs do. Past the second share of different values, texts are unique.
VARIED, UNIQUE = 0.1, 0.8
# Chinese, Japanese, Thai and their neighbours put no space between words.
UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]"
# A sentence in such a script has this many letters, which few names have.
UNSPACED_LETTERS = 7
# A ticket's subject has this many words on average, where a code has none and a name two.
SUBJECT_WORDS = 2.5
# A text that is on more than this share of the rows is a stock phrase, and no copied message.
STOCK_PHRASE = 0.02
# Texts with fewer letters than this are the same message only if their digits agree too.
LETTERS_OF_A_MESSAGE = 20


def is_text(column: Column, filled: int) -> bool:
    """`filled` counts the rows that have a value and are not exact repeats."""
    varied = column.levels > min(UNIQUE * filled, max(MANY_LEVELS, VARIED * filled))
    if column.type.kind != "category" or not varied:
        return False
    labels = sampled_labels(column)
    if is_prose(column) or labels.str.count(UNSPACED).mean() >= UNSPACED_LETTERS:
        return True
    words = [sum(word.isalpha() for word in label.split()) for label in labels]
    return bool(np.mean(words) >= SUBJECT_WORDS) and not names_people(column)


def _by_row(column: Column, by_label: Array, blank: object) -> Array:
    places = np.nan_to_num(column.values, nan=-1).astype(int)
    by_row: Array = np.append(by_label, np.array([blank], by_label.dtype))[places]
    return by_row


def texts_of(column: Column) -> Array:
    """Each row's text, whatever its case and spacing."""
    folded = [fold(label[: 2 * MOST_CHARACTERS])[:MOST_CHARACTERS] for label in column.type.labels]
    return _by_row(column, np.array(folded, object), "")


def lengths(column: Column) -> Array:
    counted = [len(" ".join(label.split())) for label in column.type.labels]
    return _by_row(column, np.array(counted, float), np.nan)


def messages(column: Column) -> Array:
    """A code for each row, shared by texts that differ only in numbers or punctuation, or -1."""
    labels = pd.Series(column.type.labels, dtype="str").str.lower()
    letters = pyarrow.compute.replace_substring_regex(
        pyarrow.array(labels), r"\PL+", ""
    ).to_pandas()
    keys = letters.where(letters.str.len() >= LETTERS_OF_A_MESSAGE, labels)
    codes = _by_row(column, pd.factorize(keys)[0], -1)
    most = max(STOCK_PHRASE * len(codes), 10)
    return np.where(np.bincount(codes + 1)[codes + 1] <= most, codes, -1)


@dataclass(frozen=True)
class Tokens:
    """What stands between the spaces of some texts, in order."""

    rows: Array
    # Places in `vocabulary`.
    places: Array
    vocabulary: list[str]

    @classmethod
    def of(cls, texts: Array, most_characters: int = MOST_CHARACTERS) -> Self:
        whole = pyarrow.array(texts, pyarrow.large_string())
        cut = pyarrow.compute.utf8_slice_codeunits(whole, 0, most_characters)
        parts = pyarrow.compute.split_pattern(cut, " ")
        coded = parts.flatten().dictionary_encode()
        rows = parts.value_parent_indices().to_numpy()
        return cls(rows, coded.indices.to_numpy(), coded.dictionary.to_pylist())

    def words(self) -> Self:
        """Without the punctuation around them."""
        bare = [re.sub(r"^\W+|(?<=\w)\W+$", "", token) for token in self.vocabulary]
        places, vocabulary = pd.factorize(np.array(bare, object))
        kept = (vocabulary != "")[places[self.places]]
        return type(self)(self.rows[kept], places[self.places[kept]], list(vocabulary))

    @property
    def pairs(self) -> tuple[Array, Array, Array]:
        """The row, the first place and the second, of every two neighbours."""
        together = self.rows[1:] == self.rows[:-1]
        return self.rows[1:][together], self.places[:-1][together], self.places[1:][together]
