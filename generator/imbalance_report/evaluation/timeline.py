"""How results change over time, and with the amount of data."""

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.features import DAY
from ..results import Lesson, Period, Timeline
from ..validation.predictions import UNTREATED, Key, Scores
from . import metrics
from .evaluator import Grader


def timeline(
    dataset: Dataset, scores: Scores, risks: Array, flags: Array, grader: Grader
) -> Timeline | None:
    study, ledger = grader.study, grader.ledger
    if not (study.shuffled and dataset.screened.time):
        return None
    column = dataset.columns[dataset.screened.time]
    dated = column.type.kind == "date"
    periods = []
    for fold in range(study.plan.folds.stop):
        inside = study.plan.fold[0] == fold
        times, rare = column.values[inside], study.rare[inside]
        start, end = (t // DAY * DAY if dated else t for t in (times.min(), times.max()))
        rate = metrics.reweigh(float(rare.mean()), study.common_weight)
        period = Period(start=start, end=end, rows=len(rare), rare=rare.sum(), rate=rate)
        if fold and rare.any():
            rows = inside[grader.graded]
            results = {
                "recall": float(flags[rows][rare].mean()),
                "savings": ledger.savings_on(flags, rows),
                "roc_auc": metrics.roc_auc(risks[rows], rare),
            }
            period = period.model_copy(update=results)
        periods.append(period)

    shuffled = None
    if (members := scores.of_kind("shuffled")) and not dataset.score_type:
        evidence = grader.log_odds(each[0] for each in members.values())
        mixed = grader.calibrate(evidence, plan=study.shuffled).risks
        shuffled = ledger.outcome(ledger.flags(mixed[grader.graded]))
    return Timeline(dated=dated, periods=periods, shuffled=shuffled)


def learning_curve(scores: Scores, grader: Grader) -> tuple[list[Lesson], Array]:
    """The curve, and each fold's gain from the last doubling of the data."""
    keys = [key for key in scores.arrays if key.kind == "learning"]
    learners = list(dict.fromkeys(key.model for key in keys))
    whole = {
        k.model: a for k, a in scores.arrays.items() if k.kind == "member" or k.variant == UNTREATED
    }
    if (
        not keys
        or any(key.kind == "learning" for key in scores.failures)
        or set(learners) - set(whole)
    ):
        return [], np.empty(0)
    runs = {
        float(share): [scores.arrays[Key("learning", name, share)] for name in learners]
        for share in dict.fromkeys(key.variant for key in keys)
    } | {1.0: [whole[name] for name in learners]}
    study, rare = grader.study, grader.ledger.rare
    graded_splits = [split for split in study.plan.splits if grader.graded[split.test[0]]]
    cases = np.mean([study.rare[split.train].sum() for split in graded_splits])
    folds = [rows for rows in grader.folds[0] if metrics.has_both(rare[rows])]
    if len(folds) < 2:
        return [], np.empty(0)
    lessons, by_fold = [], []
    for share, arrays in runs.items():
        risks = np.mean([array[0, grader.graded] for array in arrays], axis=0)
        sweeps = (metrics.Sweep(risks[rows], rare[rows], study.common_weight) for rows in folds)
        by_fold.append([sweep.average_precision for sweep in sweeps])
        spread = metrics.spread({"": value} for value in by_fold[-1])[""]
        lessons.append(Lesson(rare=round(share * cases), average_precision=spread))
    return lessons, np.subtract(by_fold[-1], by_fold[-2])
