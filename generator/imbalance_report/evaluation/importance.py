"""Which of the user's columns the model leans on, measured on held-out rows."""

import numpy as np

from ..dataset.dataset import Dataset
from ..dataset.features import measure
from ..models.stacker import Blend
from ..results import Driver
from ..validation.predictions import Scores
from .bins import split_into_bins
from .evaluator import Grader
from .metrics import Sweep, chance_error, roc_auc

MOST_DRIVERS = 8
LEAST_IMPORTANCE = 0.005


def drivers(
    dataset: Dataset, scores: Scores, members: list[str], blend: Blend, grader: Grader
) -> list[Driver]:
    """Importance is the share of the model's lead over chance that shuffling a column removes."""
    probes = scores.of_kind("probe")
    if not members or any(
        probes.get(name, np.empty(0)).shape[-1] != probes[""].size for name in members
    ):
        return []
    graded = grader.graded[probes[""][0]]
    rare = dataset.rare[probes[""][0]][graded]
    intact, *shuffled = blend(grader.log_odds(probes[name][:, graded] for name in members))
    lead = (roc_auc(intact, rare) or 0.5) - 0.5
    if lead <= 2 * chance_error(rare):
        return []
    lost = [min(1 - (Sweep(risks, rare).roc_auc - 0.5) / lead, 1.0) for risks in shuffled]
    ranked = sorted(zip(grader.study.probed, lost, strict=True), key=lambda pair: -pair[1])
    found = []
    for name, importance in ranked[:MOST_DRIVERS]:
        if importance >= LEAST_IMPORTANCE:
            layout = dataset.layout
            unit = next((each.unit for each in layout.measures if each.column == name), None)
            values = measure(dataset.columns, name, unit, layout.time)
            weight = grader.ledger.common_weight
            bins = split_into_bins(dataset.columns[name], values, unit, dataset.rare, weight, 7)
            shown = [each for each, _ in bins]
            found.append(Driver(column=name, importance=importance, unit=unit, bins=shown))
    return found
