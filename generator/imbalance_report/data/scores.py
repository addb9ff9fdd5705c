"""An existing model's output: probabilities, any ranking score, or yes/no answers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from .cells import NO, NO_VALUE, YES, distinct
from .columns import Column
from .target import label_key


@dataclass(frozen=True)
class ScoreType:
    column: str
    kind: Literal["probability", "ranking", "answers"]
    # For answers: each label's meaning, 1 for "rare" and 0 for "not".
    answers: dict[str, float]

    def read(self, cells: pd.Series, column: Column) -> Array:
        if self.kind != "answers":
            return column.values
        codes, texts, _ = distinct(cells)
        return np.array([self.answers.get(label_key(text), np.nan) for text in texts])[codes]


def learn_scores(cells: pd.Series, column: Column, positive: str, others: list[str]) -> ScoreType:
    name = column.type.name
    if column.type.kind == "category" or column.levels <= 2:
        given = {label_key(text) for text in distinct(cells)[1]} - NO_VALUE
        rare, rest = label_key(positive), set(map(label_key, others))
        if given <= rest | {rare} or (rare in given and len(given) == 2):
            return ScoreType(name, "answers", {key: float(key == rare) for key in given | {rare}})
        if given <= YES | NO:
            return ScoreType(name, "answers", {key: float(key in YES) for key in YES | NO})
    if column.type.kind != "number":
        raise InputError(
            f"--scores: column {name!r} holds neither numbers nor answers that can be matched to "
            f"the outcome. Give scores, yes/no, or the target's own labels such as {positive!r}."
        )
    within = np.nanmin(column.values) >= 0 and np.nanmax(column.values) <= 1
    return ScoreType(name, "probability" if within else "ranking", {})
