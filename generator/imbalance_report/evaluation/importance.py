"""Which of the user's columns the model leans on: permutation importance on held-out rows."""

import numpy as np

from ..dataset.dataset import Dataset
from ..dataset.features import measure
from ..models.scorers import Blend
from ..results import Bin, Driver, Reliance, Unit
from ..validation.predictions import Predictions
from . import disclosure
from .contenders import SKILL, Contenders
from .evaluator import Evaluator
from .metrics import ThresholdCurve, standard_errors_above_chance

# More than a reader takes in.
MOST_DRIVERS, MOST_BINS = 8, 7
# Less would be printed as 0%.
LEAST_IMPORTANCE = 0.005


def drivers(
    dataset: Dataset, predictions: Predictions, blend: Blend, evaluator: Evaluator
) -> list[Driver]:
    """Importance is the share of the model's lead over chance that shuffling a column removes."""
    permuted = predictions.of_kind("permuted")
    sampled = permuted.get("", np.empty((1, 0)))[0]
    if not blend.members or any(
        permuted.get(name, np.empty(0)).shape[-1] != len(sampled) for name in blend.members
    ):
        return []
    graded = evaluator.graded[sampled]
    rare = dataset.rare[sampled][graded]
    inputs = blend.log_odds.transform(permuted[name][:, graded] for name in blend.members)
    intact, *shuffled = blend.predict(inputs)
    if standard_errors_above_chance(intact, rare) <= SKILL:
        return []
    lead = ThresholdCurve(intact, rare).roc_auc - 0.5
    lost = [min(1 - (ThresholdCurve(risks, rare).roc_auc - 0.5) / lead, 1.0) for risks in shuffled]
    ranked = sorted(zip(evaluator.experiment.permuted, lost, strict=True), key=lambda p: -p[1])
    found = []
    for name, importance in ranked[:MOST_DRIVERS]:
        if importance >= LEAST_IMPORTANCE:
            unit, bins = _rates(dataset, name, evaluator.experiment.common_weight)
            found.append(Driver(column=name, importance=importance, unit=unit, bins=bins))
    return found


def reliance(
    predictions: Predictions, contenders: Contenders, evaluator: Evaluator
) -> Reliance | None:
    """What a model saves without its main column."""
    keys = [key for key in predictions.arrays if key.kind == "without"]
    if not keys:
        return None
    log_odds = contenders.blend.log_odds
    blend = Blend([key.model for key in keys], log_odds, evaluator.experiment.common_weight)
    inputs = log_odds.transform(predictions.arrays[key][0] for key in keys)
    without, full = evaluator.cross_validate(blend, inputs), contenders.own or contenders.model
    left, lead = (
        ThresholdCurve(each.caseload.risks, evaluator.rare).roc_auc - 0.5
        for each in (without, full)
    )
    return Reliance(
        columns=evaluator.experiment.twins(keys[0].variant),
        savings=evaluator.grade(without.caseload).performance.savings,
        skill=left / lead if lead > 0 else None,
    )


def _rates(dataset: Dataset, name: str, weight: float) -> tuple[Unit | None, list[Bin]]:
    """The outcome's rate by the column's values. A time is split in the way that tells more."""
    column, layout, rare = dataset.columns[name], dataset.layout, dataset.rare
    if name in layout.texts and (words := disclosure.telling_words(dataset, name, weight)):
        return "word", words[:MOST_BINS]
    views = []
    for unit in [each.unit for each in layout.measures if each.column == name] or [None]:
        values = measure(dataset.columns, name, unit, layout.time)
        binning = disclosure.groups(dataset, name, values, unit, MOST_BINS)
        sizes = binning.sizes
        excess = np.bincount(binning.of_row, rare, len(sizes)) - sizes * rare.mean()
        if (column.type.kind == "category" and not unit) or len(binning.named) > MOST_BINS:
            # The levels that move the most cases either way, riskiest first.
            named = binning.named
            telling = named[np.argsort(-abs(excess[named]), kind="stable")[:MOST_BINS]]
            riskiest = np.argsort(-excess[telling] / sizes[telling], kind="stable")
            binning = binning.keeping(telling[riskiest])
        views.append(((excess**2 / np.maximum(sizes, 1)).sum(), unit, binning))
    _, unit, binning = max(views, key=lambda view: view[0])
    return unit, list(disclosure.rates(binning, rare, weight).values())
