"""Cells as text, whatever type a file gave them."""

import unicodedata

import numpy as np
import pandas as pd

from ..arrays import Array

# How people and programs write "no value" where a number, a date or an outcome belongs.
NO_VALUE = frozenset({"", "?", "-", "--", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "\\n"})
YES = frozenset({"1", "true", "t", "yes", "y", "sì", "si", "vero", "evet", "doğru", "ja", "wahr"})
NO = frozenset({"0", "-1", "false", "f", "no", "n", "falso", "hayır", "yanlış", "nein", "falsch"})
PLAIN = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff")


def spelt(cell: object) -> str:
    """One cell as a person would type it: 1.0 is "1", and a missing cell is empty."""
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    return "" if cell is None or cell is pd.NA or cell is pd.NaT else str(cell).strip()


def fold(text: str) -> str:
    """The form in which spellings that differ only in case, spacing or typography are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(PLAIN).casefold().split())


def as_text(cells: pd.Series) -> pd.Series:
    if isinstance(cells.dtype, pd.StringDtype):
        return cells.fillna("").str.strip()
    if cells.dtype == object:
        return cells.map(spelt).astype("str")
    codes, values = pd.factorize(cells)
    texts = pd.array([*map(spelt, values), ""], dtype="str")
    return pd.Series(texts.take(codes), index=cells.index)


def distinct(cells: pd.Series) -> tuple[Array, pd.Series, Array]:
    """Each cell's place among the distinct texts, those texts, and how often each occurs."""
    codes, texts = pd.factorize(as_text(cells))
    return codes, pd.Series(texts, dtype="str"), np.bincount(codes, minlength=len(texts))


def is_blank(cells: pd.Series) -> Array:
    textual = cells.dtype == object or isinstance(cells.dtype, pd.StringDtype)
    return (as_text(cells) == "" if textual else cells.isna()).to_numpy(bool)


def is_no_value(texts: pd.Series) -> Array:
    """Blanks and their stand-ins, including a spreadsheet's error values."""
    small = texts.str.lower()
    return (small.isin(NO_VALUE | {"none"}) | small.str.fullmatch(r"#[a-z/0]+[!?]?")).to_numpy(bool)
