"""Measures of scores and flags. They equal scikit-learn's, and need one sort of the scores.

`weight` is what a common row counts for: 1, unless the file's rate is not the real one.
"""

from collections.abc import Iterable

import numpy as np

from ..arrays import Array
from ..results import SMALLEST_GROUP, Interval, Line, Ranking, RiskBand, Spread

CURVE_POINTS = 40


class Sweep:
    """What is flagged as the cut-off falls past each rare row's score. Ties fall together."""

    def __init__(self, scores: Array, rare: Array, weight: float = 1.0) -> None:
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
    return Sweep(scores, rare).roc_auc if has_both(rare) else None


def chance_error(rare: Array) -> float:
    """The standard error of the ROC AUC of scores that know nothing."""
    return float(np.sqrt((len(rare) + 1) / (12 * max(rare.sum() * (~rare).sum(), 1))))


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


def reweigh(rate: float, weight: float) -> float:
    """A rate in the file, as it is where common rows are `weight` times as many."""
    return rate / (rate + weight * (1 - rate))


def calibration(risks: Array, rare: Array, weight: float) -> list[RiskBand]:
    """Predicted against observed, in bands that each expect about as many cases."""
    ordered = np.sort(risks)
    count = int(np.clip(rare.sum() // 20, 2, 8))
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
    scores: Array, rare: Array, folds: list[Array], weight: float, risk_weight: float | None
) -> Ranking:
    """Scores are `[repeat, row]`, and `folds` index the flattened array.

    Measures pool the folds, since a fold with few rare rows overstates average precision. With
    `risk_weight`, scores are read as probabilities for a world where a common row weighs that much.
    """
    flat, outcomes, pooled = scores.ravel(), np.tile(rare, len(scores)), scores.mean(0)

    def measure(rows: Array) -> dict[str, float | None]:
        values, cases = flat[rows], outcomes[rows]
        sweep = Sweep(values, cases, weight) if has_both(cases) else None
        errors = (values.astype(float) - cases) ** 2 if risk_weight else None
        return {
            "roc_auc": sweep.roc_auc if sweep else None,
            "average_precision": sweep.average_precision if sweep else None,
            "brier": None if errors is None else weighted_mean(errors, cases, risk_weight or 1),
        }

    spreads, sweep = spread(map(measure, folds)), Sweep(pooled, rare, weight)
    errors = (pooled.astype(float) - rare) ** 2 if risk_weight else None
    return Ranking(
        roc_auc=sweep.roc_auc,
        average_precision=sweep.average_precision,
        brier=None if errors is None else weighted_mean(errors, rare, risk_weight or 1),
        spread=spreads,
        precision_recall=sweep.line(sweep.recall, sweep.precision),
        roc=[(0, 0), *sweep.line(sweep.alarm_rate, sweep.recall), (1, 1)],
        mean_risk=weighted_mean(pooled, rare, risk_weight) if risk_weight else None,
        calibration=calibration(pooled, rare, risk_weight) if risk_weight else [],
    )
