"""How results change with the amount of data."""

import numpy as np

from ..arrays import Array
from ..results import LearningPoint
from ..validation.predictions import Key, Predictions
from . import metrics
from .evaluator import Evaluator


def learning_curve(
    predictions: Predictions, evaluator: Evaluator
) -> tuple[list[LearningPoint], Array]:
    """The curve, and each fold's gain from the last doubling of the data."""
    experiment, rare, graded = evaluator.experiment, evaluator.rare, evaluator.graded
    keys = [key for key in predictions.arrays if key.kind == "learning"]
    folds = [rows for rows in evaluator.folds[0] if metrics.has_both(rare[rows])]
    if not keys or len(folds) < 2:
        return [], np.empty(0)
    models = list(dict.fromkeys(key.model for key in keys))
    runs = {
        float(share): [predictions.arrays[Key("learning", name, share)] for name in models]
        for share in dict.fromkeys(key.variant for key in keys)
    } | {1.0: [predictions.members()[name] for name in models]}
    graded_splits = [split for split in experiment.cv.splits if graded[split.test[0]]]
    cases = np.mean([experiment.rare[split.train].sum() for split in graded_splits])
    points, by_fold = [], []
    for share, arrays in runs.items():
        risks = np.mean([array[0, graded] for array in arrays], axis=0)
        curves = (
            metrics.ThresholdCurve(risks[rows], rare[rows], experiment.common_weight)
            for rows in folds
        )
        by_fold.append([curve.average_precision for curve in curves])
        spread = metrics.spread({"": value} for value in by_fold[-1])[""]
        points.append(LearningPoint(rare=round(share * cases), average_precision=spread))
    return points, np.subtract(by_fold[-1], by_fold[-2])
