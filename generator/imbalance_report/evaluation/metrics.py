"""Measures of scores and flags. They equal scikit-learn's, and need one sort of the scores.

`weight` is what a common row counts for: 1, unless the file's rate is not the real one.
"""

from collections.abc import Iterable

import numpy as np

from ..arrays import Array
from ..models.stacker import reweigh
from ..results import SMALLEST_GROUP, Interval, Line, Ranking, RiskBand, Spread

# Enough for a smooth line on a phone.
CURVE_POINTS = 40
# A band of risk needs about this many cases for its rate to mean anything.
CASES_PER_BAND, MOST_BANDS = 20, 8


class ThresholdCurve:
    """What is flagged as the cut-off falls past each rare row's score. Ties fall together.

    A row with no score comes last.
    """

    def __init__(self, scores: Array, rare: Array, weight: float = 1.0) -> None:
        scores = np.nan_to_num(scores, nan=-np.inf)
        cases, common = np.sort(scores[rare]), np.sort(scores[~rare])
        self.recall = (1 - cases.searchsorted(cases) / len(cases))[::-1]
        self.alarm_rate = (1 - common.searchsorted(cases) / len(common))[::-1]
        self.strict_alarm_rate = (1 - common.searchsorted(cases, "right") / len(common))[::-1]
        caught = self.recall * len(cases)
        self.precision = caught / (caught + self.alarm_rate * len(common) * weight)

    @property
    def roc_auc(self) -> float:
        return float(1 - (self.alarm_rate + self.strict_alarm_rate).mean() / 2)

    @property
    def average_precision(self) -> float:
        return float(self.precision.mean())

    def line(self, x: Array, y: Array) -> Line:
        places = np.unique(np.linspace(0, len(x) - 1, CURVE_POINTS).round().astype(int))
        return list(dict.fromkeys((float(f"{x[i]:.4g}"), float(f"{y[i]:.4g}")) for i in places))


def has_both(rare: Array) -> bool:
    return bool(rare.any() and not rare.all())


def roc_auc(scores: Array, rare: Array) -> float | None:
    return ThresholdCurve(scores, rare).roc_auc if has_both(rare) else None


def standard_errors_above_chance(scores: Array, rare: Array) -> float:
    """How far the ROC AUC is from 0.5, in standard errors of scores that know nothing."""
    if not has_both(rare):
        return 0.0
    # Equal scores cannot be out of order, which leaves less to chance.
    ties = np.unique(scores, return_counts=True)[1] / len(rare)
    variance = (len(rare) + 1) * (1 - (ties**3).sum()) / (12 * rare.sum() * (~rare).sum())
    return float((ThresholdCurve(scores, rare).roc_auc - 0.5) / np.sqrt(variance or 1))


def weighted_mean(values: Array, rare: Array, weight: float) -> float:
    total = values[rare].sum(dtype=float) + weight * values[~rare].sum(dtype=float)
    return float(total / (rare.sum() + weight * (~rare).sum()))


def confusion(flags: Array, rare: Array, weight: float) -> tuple[float, float, float, float]:
    """Caught, missed, false alarms and cleared."""
    cases, caught, flagged = (int(np.count_nonzero(each)) for each in (rare, flags & rare, flags))
    alarms = flagged - caught
    return caught, cases - caught, weight * alarms, weight * (len(rare) - cases - alarms)


def rates(caught: float, missed: float, alarms: float, cleared: float) -> dict[str, float | None]:
    return {
        "accuracy": (caught + cleared) / (caught + missed + alarms + cleared),
        "precision": caught / (caught + alarms) if caught + alarms else None,
        "recall": caught / (caught + missed) if caught + missed else None,
        "f1": 2 * caught / (2 * caught + missed + alarms) if caught + missed else None,
    }


def spread(by_fold: Iterable[dict[str, float | None]]) -> dict[str, Spread]:
    """Each measure over the folds in which it is defined."""
    values: dict[str, list[float]] = {}
    for measures in by_fold:
        for name, value in measures.items():
            if value is not None:
                values.setdefault(name, []).append(value)
    return {
        name: Spread(mean=float(np.mean(v)), sd=float(np.std(v, ddof=min(1, len(v) - 1))))
        for name, v in values.items()
    }


def wilson(hits: float, trials: float, z: float = 1.96) -> Interval:
    share = hits / trials
    centre = (share + z**2 / (2 * trials)) / (1 + z**2 / trials)
    half = z * np.sqrt(share * (1 - share) / trials + z**2 / (4 * trials**2)) / (1 + z**2 / trials)
    return Interval(value=share, low=max(centre - half, 0), high=min(centre + half, 1))


def calibration(risks: Array, rare: Array, weight: float) -> list[RiskBand]:
    """Predicted against observed, in bands that each expect about as many cases."""
    ordered = np.sort(risks)
    count = int(np.clip(rare.sum() // CASES_PER_BAND, 2, MOST_BANDS))
    expected = np.cumsum(ordered, dtype=float)
    edges = np.unique(ordered[expected.searchsorted(expected[-1] * np.arange(1, count) / count)])
    band = edges.searchsorted(risks) * 2 + rare
    sizes, sums = (np.bincount(band, w, 2 * count).reshape(-1, 2) for w in (None, risks))
    return [
        RiskBand(
            predicted=total @ [weight, 1] / (size @ [weight, 1]),
            observed=Interval(**{k: reweigh(v, weight) for k, v in wilson(size[1], size.sum())}),
            rows=size.sum(),
        )
        for size, total in zip(sizes, sums, strict=True)
        if size.sum() >= SMALLEST_GROUP
    ]


def rank(
    scores: Array, rare: Array, folds: list[Array], weight: float, probabilities: bool
) -> Ranking:
    """Scores are `[repeat, row]`, and `folds` index the flattened array.

    Measures pool the folds, since a fold with few rare rows overstates average precision.
    """
    flat, outcomes, pooled = scores.ravel(), np.tile(rare, len(scores)), scores.mean(0)

    def measure(values: Array, cases: Array) -> dict[str, float | None]:
        curve = ThresholdCurve(values, cases, weight) if has_both(cases) else None
        scored = ~np.isnan(values) & probabilities
        errors = (values[scored].astype(float) - cases[scored]) ** 2
        return {
            "roc_auc": curve.roc_auc if curve else None,
            "average_precision": curve.average_precision if curve else None,
            "brier": weighted_mean(errors, cases[scored], weight) if scored.any() else None,
        }

    curve, scored = ThresholdCurve(pooled, rare, weight), ~np.isnan(pooled) & probabilities
    risks = pooled[scored], rare[scored], weight
    return Ranking.model_validate(
        measure(pooled, rare)
        | {
            "spread": spread(measure(flat[rows], outcomes[rows]) for rows in folds),
            "precision_recall": curve.line(curve.recall, curve.precision),
            "roc": [(0, 0), *curve.line(curve.alarm_rate, curve.recall), (1, 1)],
            "mean_risk": weighted_mean(*risks) if scored.any() else None,
            "calibration": calibration(*risks) if scored.any() else [],
        }
    )
