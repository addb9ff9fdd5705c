"""How the model's results change over time."""

from ..dataset.dataset import Dataset
from ..dataset.features import DAY
from ..models.scorers import Blend
from ..models.stacker import reweigh
from ..results import Period, Timeline
from ..validation.predictions import Predictions
from .advice import Contest
from .metrics import roc_auc


def timeline(dataset: Dataset, predictions: Predictions, contest: Contest) -> Timeline | None:
    evaluator, experiment = contest.evaluator, contest.evaluator.experiment
    if not (experiment.shuffled and dataset.roles.time):
        return None
    column = dataset.columns[dataset.roles.time]
    dated = column.type.kind == "date"
    risks, flags = contest.contenders.model.caseload.risks, contest.model.flags
    periods = []
    for fold in range(experiment.cv.folds.stop):
        inside = experiment.cv.fold[0] == fold
        times, rare = column.values[inside], experiment.rare[inside]
        start, end = (t // DAY * DAY if dated else t for t in (times.min(), times.max()))
        rate = reweigh(float(rare.mean()), experiment.common_weight)
        period = Period(start=start, end=end, rows=len(rare), rare=rare.sum(), rate=rate)
        if fold and rare.any():
            rows = inside[evaluator.graded]
            results = {
                "recall": float(flags[rows][rare].mean()),
                "savings": evaluator.pricing.savings_on(flags, rows, contest.model.fee),
                "roc_auc": roc_auc(risks[rows], rare),
            }
            period = period.model_copy(update=results)
        periods.append(period)

    shuffled = None
    if (members := predictions.of_kind("shuffled")) and not dataset.vendors:
        blend = Blend(list(members), contest.contenders.blend.log_odds, experiment.common_weight)
        inputs = blend.log_odds.transform(each[0] for each in members.values())
        mixed = experiment.shuffled.predict(blend, inputs, experiment.rare)
        shuffled = evaluator.grade(evaluator.caseload(mixed[evaluator.graded])).performance
    return Timeline(dated=dated, periods=periods, shuffled=shuffled)
