"""What others made of the cases: probabilities, any ranking score, or yes/no answers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..settings import Settings
from ..tables.cells import NO, NO_VALUE, YES, distinct
from ..tables.columns import Column, learn_columns
from ..tables.table import Table
from .outcome import Target, label_key


@dataclass(frozen=True)
class ScoreType:
    column: str
    kind: Literal["probability", "ranking", "answers"]
    # For answers: each label's meaning, 1 for "rare" and 0 for "not".
    answers: dict[str, float]
    # Unless it speaks in the target's own labels, "yes" or a high score may mean "safe".
    reversible: bool = True

    def read(self, cells: pd.Series, column: Column) -> Array:
        if self.kind != "answers":
            return column.values
        codes, texts, _ = distinct(cells)
        return np.array([self.answers.get(label_key(text), np.nan) for text in texts])[codes]


@dataclass(frozen=True)
class Vendor:
    """An audited model, with the cut-off at which it comes and its price for each case."""

    type: ScoreType
    cutoff: float | None
    fee: float


def read_scores(
    table: Table, settings: Settings, target: Target, rare: Array
) -> tuple[list[Vendor], ScoreType | None, dict[str, Array]]:
    """The audited models, today's flags, and the values of both by column."""
    scores = {}

    def read(wanted: str, option: str) -> ScoreType:
        cells = table.frame[name := table.column(wanted, option)]
        column = learn_columns(table, [name], settings)[name]
        learned = _learn(cells, column, target, settings.blank_means_no, option)
        scores[name] = learned.read(cells, column)
        return learned

    vendors = {}
    for name in settings.scores:
        learned = read(name, "--scores")
        if len(np.unique(rare[~np.isnan(scores[learned.column])])) < 2:
            raise InputError(
                f"--scores: in {name!r}, only one outcome has scores. Give scores for all rows."
            )
        cutoff = settings.scores_cutoff.get(name, settings.scores_cutoff.get(""))
        if learned.kind == "answers" or (learned.kind == "probability" and cutoff is None):
            cutoff = 0.5
        fee = settings.fee.get(name, settings.fee.get("", 0))
        vendors[learned.column] = Vendor(learned, cutoff, fee)
    current = read(settings.current, "--current") if settings.current else None
    if current and (blank := np.isnan(scores[current.column])).any():
        raise InputError(
            f"--current: column {current.column!r} is blank in {blank.sum():,} rows, from row "
            f"{table.frame.index[blank][0]}. If blank means not flagged, add --blank-means-no; "
            "otherwise fill those rows in."
        )
    return list(vendors.values()), current, scores


def _learn(
    cells: pd.Series, column: Column, target: Target, blank_means_no: bool, option: str
) -> ScoreType:
    name, positive = column.type.name, target.labels[0]
    if column.type.kind == "category" or column.levels <= 2:
        keys = {label_key(text) for text in distinct(cells)[1]}
        given, rare = keys - NO_VALUE, set(map(label_key, target.labels))
        blanks = dict.fromkeys(NO_VALUE, 0.0) if blank_means_no else {}
        if len(given) == 1 and keys != given and not blank_means_no:
            raise InputError(
                f"{option}: column {name!r} has one answer, and is blank elsewhere. "
                "If blank means no, add --blank-means-no; otherwise fill those rows in."
            )
        if given <= {*rare, *map(label_key, target.other_labels)} or (
            given & rare and len(given - rare) == 1
        ):
            answers = {key: float(key in rare) for key in given | rare}
            return ScoreType(name, "answers", blanks | answers, reversible=False)
        if given <= YES | NO or (len(given) == 1 and keys != given):
            answers = dict.fromkeys(given | YES, 1.0) | dict.fromkeys(NO, 0.0)
            return ScoreType(name, "answers", blanks | answers)
    if option == "--current":
        raise InputError(
            f"--current: column {name!r} must say yes or no for each case, or use the target's own "
            f"labels such as {positive!r}. For a score, give --scores and --scores-cutoff."
        )
    if column.type.kind != "number":
        raise InputError(
            f"--scores: column {name!r} holds neither numbers nor answers that can be matched to "
            f"the outcome. Give scores, yes/no, or the target's own labels such as {positive!r}."
        )
    within = np.nanmin(column.values) >= 0 and np.nanmax(column.values) <= 1
    return ScoreType(name, "probability" if within else "ranking", {})
