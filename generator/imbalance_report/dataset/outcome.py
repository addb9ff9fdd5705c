"""Which rows are the rare ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError, nearest
from ..results import SMALLEST_GROUP
from ..tables.cells import NO, NO_VALUE, YES, distinct, fold

# A column with more labels, or with that many mostly fractional ones, is not an outcome.
MOST_LABELS, MOST_FRACTIONS = 50, 10

# From this share on, the rarer label may be so only because of how the file was drawn.
CLEARLY_RARER = 0.35
AFFIRMATIVE = YES | {"positive", "pos"}
NOT_KNOWN = (
    r"unk(n|nown)?|not[ _-](known|checked|inspected|reviewed|labell?ed)|pending|missing|tbd|"
    r"(under|in)[ _-](review|investigation)|awaiting.*|"
    r"un(determined|labell?ed|checked|inspected|reviewed|verified)|sconosciuto|bilinmiyor|unbekannt"
)


@dataclass(frozen=True)
class Target:
    # Each row's place in `labels`, which are the kinds of event, or -1.
    kinds: Array
    known: Array
    labels: list[str]
    other_labels: list[str]
    two_labels: bool
    meanings: "Meanings"

    @property
    def rare(self) -> Array:
        return self.kinds >= 0


@dataclass(frozen=True)
class Meanings:
    """What training's labels stand for, by their keys, to read a later file's outcomes."""

    column: str
    # 1 for the event, 0 for its absence, and NaN for "not known".
    of_label: dict[str, float]

    def read(self, cells: pd.Series, unknown: Sequence[str], file: str) -> Array:
        codes, texts, _ = distinct(cells)
        meanings = dict.fromkeys(NO_VALUE, np.nan) | self.of_label
        # TRUE for yes, or 1 for true, is what another export makes of the same answers.
        for synonyms in YES, NO:
            for key in (
                synonyms & self.of_label.keys()
                if self.of_label.keys() - NO_VALUE <= YES | NO
                else ()
            ):
                meanings = dict.fromkeys(synonyms, self.of_label[key]) | meanings
        meanings |= dict.fromkeys(map(label_key, unknown), np.nan)
        for text in texts:
            if label_key(text) not in meanings and not re.fullmatch(NOT_KNOWN, label_key(text)):
                raise InputError(
                    f"Column {self.column!r} of {file} has {text[:40]!r}, which training had not. "
                    "Use training's labels or, if it means 'not known', add --unknown."
                )
        return np.array([meanings.get(label_key(text), np.nan) for text in texts])[codes]


def label_key(text: str) -> str:
    """The form in which "1", "1.0" and "'1'", or "Yes" and " yes", are the same label."""
    key = fold(text).strip("'\"")
    if re.fullmatch(r"[-+]?\d{1,15}([.,]0*)?", key):
        return str(int(re.split("[.,]", key)[0]))
    return key


def read_target(
    cells: pd.Series, positive: Sequence[str], blank_means_no: bool, unknown: Sequence[str] = ()
) -> Target:
    name = cells.name
    codes, texts, counts = distinct(cells)
    spellings = pd.DataFrame({"text": texts, "key": texts.map(label_key), "rows": counts})
    blank = spellings["key"].isin(NO_VALUE - set(filter(None, map(label_key, positive)))).to_numpy()
    not_known = (
        _not_known(name, spellings[~blank], positive, unknown)
        .reindex(spellings.index, fill_value=False)
        .to_numpy(bool)
    )
    labels = (
        spellings[~blank & ~not_known]
        .sort_values(["rows", "text"], ascending=[False, True])
        .groupby("key")
        .agg(text=("text", "first"), rows=("rows", "sum"))
        .sort_values("rows", ascending=False, kind="stable")
    )
    blanks = int(counts[blank].sum())
    _check_labels(name, labels, blanks, blank_means_no, positive)
    named = [_positive_key(name, labels, each) for each in positive]
    keys = list(dict.fromkeys(named)) or [_positive_key(name, labels, None)]
    others = labels.drop(index=keys)
    if others.empty and not (blanks and blank_means_no):
        raise InputError(f"--positive names every label of {name!r}. Leave out the ordinary one.")
    meanings = dict.fromkeys(others.index, 0.0) | dict.fromkeys(keys, 1.0)
    meanings |= dict.fromkeys(spellings["key"][not_known], np.nan)
    meanings |= dict.fromkeys(NO_VALUE - set(keys), 0.0) if blank_means_no else {}
    return Target(
        kinds=pd.Index(keys).get_indexer(pd.Index(spellings["key"])).astype(np.int16)[codes],
        known=~(not_known | blank & (not blank_means_no))[codes],
        labels=[str(labels["text"][key]) for key in keys],
        other_labels=others["text"][others["rows"] >= SMALLEST_GROUP].tolist(),
        meanings=Meanings(str(name), meanings),
        two_labels=len(others) + bool(blanks and blank_means_no) == 1,
    )


def _not_known(
    name: object, spellings: pd.DataFrame, positive: Sequence[str], unknown: Sequence[str]
) -> pd.Series:
    keys, given = spellings["key"], {label_key(label) for label in unknown}
    for label in unknown:
        if label_key(label) not in {*keys, *NO_VALUE}:
            hint = nearest(label, spellings["text"])
            raise InputError(f"--unknown: column {name!r} has no label {label!r}. {hint}")
    marked = keys.isin(given) if unknown else keys.str.fullmatch(NOT_KNOWN)
    marked &= ~keys.isin([label_key(label) for label in positive])
    if marked.any() and keys[~marked].nunique() == 1:
        raise InputError(
            f"In column {name!r}, {spellings['text'][marked].iloc[0]!r} means that the outcome is "
            "not known, which leaves one label only. Give rows that are known to be without the "
            'event, or add --unknown "" to count these as such.'
        )
    return marked


def _check_labels(
    name: object, labels: pd.DataFrame, blanks: int, blank_means_no: bool, positive: Sequence[str]
) -> None:
    if labels.empty:
        raise InputError(f"Column {name!r} is empty. Give the outcome's column as --target.")
    if len(labels) == 1 and not (blanks and blank_means_no):
        only = labels["text"].iloc[0]
        if blanks:
            raise InputError(
                f"Column {name!r} marks {labels['rows'].iloc[0]:,} rows as {only!r} and leaves "
                f"{blanks:,} blank. If blank means that it did not happen, add --blank-means-no; "
                "otherwise fill those rows in."
            )
        raise InputError(
            f"Column {name!r} has one label only, {only!r}. "
            "Give a table that has rows with and without the outcome."
        )
    fractions = labels.index.str.fullmatch(r"[-+]?\d*[.,]\d+(e[-+]?\d+)?").mean()
    numbers = labels.index.str.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?").mean()
    if (fractions > 0.5 and len(labels) > MOST_FRACTIONS) or (
        len(labels) > MOST_LABELS and not positive
    ):
        what = "is continuous" if numbers > 0.9 else "is not an outcome with a few labels"
        raise InputError(
            f"Column {name!r} {what}: it has {len(labels):,} different values. "
            "Give a yes/no column as --target, for example whether the value passes a limit."
        )


def _positive_key(name: object, labels: pd.DataFrame, positive: str | None) -> str:
    keys = [str(key) for key in labels.index]
    if positive is None:
        if len(keys) > 2:
            listed = ", ".join(f"{t!r} ({n:,})" for t, n in labels.head(20).to_numpy())
            raise InputError(
                f"Column {name!r} has {len(keys)} labels: {listed}. "
                "Name each rare one with --positive; the others then count as the rest. Set aside "
                "any that means 'not known yet' with --unknown."
            )
        if len(keys) == 1 or labels["rows"].min() < CLEARLY_RARER * labels["rows"].sum():
            return keys[-1]
        yes = [key for key in keys if key in AFFIRMATIVE]
        if len(yes) == 1 and not any(key.isdigit() for key in set(keys) - YES - NO):
            return yes[0]
        listed = " and ".join(f"{t!r} ({n:,})" for t, n in labels.to_numpy())
        raise InputError(
            f"Column {name!r} has {listed}, which are too even to say which is the event. "
            "Name it with --positive."
        )
    wanted = label_key(positive)
    synonyms = next((words for words in (YES, NO) if wanted in words), frozenset())
    matches = [wanted] if wanted in keys else [key for key in keys if key in synonyms]
    if len(matches) != 1 or (wanted not in keys and not set(keys) <= YES | NO):
        raise InputError(
            f"--positive: column {name!r} has no label {positive!r}. "
            + nearest(positive, labels["text"])
        )
    return matches[0]
