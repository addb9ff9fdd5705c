"""The ways to rebalance training rows. A new one is an entry in `STRATEGIES`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.utils.class_weight import compute_sample_weight

from ..arrays import Array
from . import synthetic
from .encoding import Matrix
from .estimators import seeded


class NotApplicableError(Exception):
    """A strategy or a model has nothing to work with. The argument is the reason's code."""


@dataclass(frozen=True)
class Treated:
    rows: Matrix
    rare: Array
    weights: Array | None = None
    # Whether categories were spread over 0/1 columns, as the rows to score must then be.
    flattened: bool = False

    @property
    def balanced(self) -> bool:
        return bool(np.average(self.rare, weights=self.weights) > 0.45)


Strategy = Callable[[Matrix, Array, int], Treated]


def _class_weight(rows: Matrix, rare: Array, seed: int) -> Treated:
    return Treated(rows, rare, compute_sample_weight("balanced", rare))


def _draw(sampler: Any, rows: Matrix, rare: Array, seed: int) -> Treated:
    drawn, _ = sampler(random_state=seed).fit_resample(np.arange(len(rare))[:, None], rare)
    return Treated(rows[drawn[:, 0]], rare[drawn[:, 0]])


def _smote(rows: Matrix, rare: Array, seed: int) -> Treated:
    if rare.sum() <= synthetic.NEIGHBOURS:
        raise NotApplicableError("too_few_neighbours")
    wanted = int((~rare).sum() - rare.sum())
    invented = synthetic.smote(rows[rare], wanted, seed)
    return Treated(rows + invented, np.append(rare, np.ones(wanted, bool)))


def _cluster_centroids(rows: Matrix, rare: Array, seed: int) -> Treated:
    cases = int(rare.sum())
    centres = synthetic.centroids(rows[~rare], cases, seed)
    return Treated(rows[rare] + centres, np.arange(2 * cases) < cases)


# The untreated baseline is not listed: it is fitted with the blend, which shares its models.
STRATEGIES: dict[str, Strategy] = {
    "class_weight": _class_weight,
    "random_over": partial(_draw, RandomOverSampler),
    "smote": _smote,
    "random_under": partial(_draw, RandomUnderSampler),
    "cluster_centroids": _cluster_centroids,
}


def _own_sampler(sampler: Any, rows: Matrix, rare: Array, seed: int) -> Treated:
    numbers, labels = seeded(sampler, seed).fit_resample(rows.dense.copy(), rare.astype(int))
    if len(labels) == len(rare) and np.sum(labels) == rare.sum():
        raise NotApplicableError("changed_nothing")
    return Treated(Matrix.of_numbers(numbers), np.asarray(labels, bool), flattened=True)


def strategies(own: dict[str, Any]) -> dict[str, Strategy]:
    return STRATEGIES | {name: partial(_own_sampler, sampler) for name, sampler in own.items()}
