"""An existing model's output: probabilities, any ranking score, or yes/no answers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..tables.cells import NO, NO_VALUE, YES, distinct
from ..tables.columns import Column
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


def learn_scores(
    cells: pd.Series, column: Column, target: Target, blank_means_no: bool
) -> ScoreType:
    name, positive = column.type.name, target.label
    if column.type.kind == "category" or column.levels <= 2:
        keys = {label_key(text) for text in distinct(cells)[1]}
        given, rare = keys - NO_VALUE, label_key(positive)
        blanks = dict.fromkeys(NO_VALUE, 0.0) if blank_means_no else {}
        if len(given) == 1 and keys != given and not blank_means_no:
            raise InputError(
                f"--scores: column {name!r} has one answer, and is blank elsewhere. "
                "If blank means no, add --blank-means-no; otherwise fill those rows in."
            )
        if given <= {rare, *map(label_key, target.other_labels)} or (
            rare in given and len(given) == 2
        ):
            answers = {key: float(key == rare) for key in given | {rare}}
            return ScoreType(name, "answers", blanks | answers, reversible=False)
        if given <= YES | NO or (len(given) == 1 and keys != given):
            answers = dict.fromkeys(given | YES, 1.0) | dict.fromkeys(NO, 0.0)
            return ScoreType(name, "answers", blanks | answers)
    if column.type.kind != "number":
        raise InputError(
            f"--scores: column {name!r} holds neither numbers nor answers that can be matched to "
            f"the outcome. Give scores, yes/no, or the target's own labels such as {positive!r}."
        )
    within = np.nanmin(column.values) >= 0 and np.nanmax(column.values) <= 1
    return ScoreType(name, "probability" if within else "ranking", {})
