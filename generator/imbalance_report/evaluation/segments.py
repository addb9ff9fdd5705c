"""How the recommended rule serves each group."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..results import Interval, Segment, Served, Unit
from .bins import split_into_bins
from .evaluator import Grader
from .metrics import wilson

MOST_GROUPS = 20


def segment(name: str, dataset: Dataset, flags: Array, grader: Grader) -> Segment:
    column, rare = dataset.columns[name], grader.ledger.rare
    unit: Unit | None = "date" if column.type.kind == "date" else None
    values, units = column.values[grader.graded], grader.study.units[grader.graded]
    bins = split_into_bins(column, values, unit, rare, grader.ledger.common_weight, MOST_GROUPS)
    # Every group gets two chances to stand out, so the bar rises with their number.
    z = float(ndtri(1 - 0.05 / (2 * max(len(bins), 1))))

    def flagged(rows: Array) -> tuple[float, int]:
        """The share flagged, and the number of independent witnesses to it."""
        return (float(flags[rows].mean()), len(pd.unique(units[rows]))) if rows.any() else (0, 0)

    def interval(share: float, witnesses: int) -> Interval | None:
        return wilson(share * witnesses, witnesses) if witnesses else None

    groups = []
    for shown, rows in bins:
        caught, caught_elsewhere = flagged(rows & rare), flagged(~rows & rare)
        alarms, alarms_elsewhere = flagged(rows & ~rare), flagged(~rows & ~rare)
        worse: list[Literal["recall", "false_alarm_rate"]] = []
        if _clearly_above(caught_elsewhere, caught, z) and caught[0] <= caught_elsewhere[0] - 0.1:
            worse.append("recall")
        if _clearly_above(alarms, alarms_elsewhere, z) and alarms[0] >= 1.5 * alarms_elsewhere[0]:
            worse.append("false_alarm_rate")
        groups.append(
            Served(
                bin=shown,
                rare=int((rows & rare).sum()),
                recall=interval(*caught),
                false_alarm_rate=interval(*alarms),
                worse=worse,
            )
        )
    return Segment(column=name, unit=unit, groups=groups)


def _clearly_above(one: tuple[float, int], other: tuple[float, int], z: float) -> bool:
    """Newcombe's interval for the difference of two shares lies above zero."""
    if not (one[1] and other[1]):
        return False
    low, high = (
        wilson(one[0] * one[1], one[1], z).low,
        wilson(other[0] * other[1], other[1], z).high,
    )
    return bool(one[0] - other[0] > np.hypot(one[0] - low, high - other[0]))
