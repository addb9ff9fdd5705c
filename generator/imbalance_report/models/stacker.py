"""Turn several scores into one calibrated probability."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ..arrays import Array
from ..validation.splits import Plan

MOST_ROWS_PER_CLASS = 10_000
# How firmly the members' weights are drawn together. Few cases then give a near-even blend.
PULL = 15.0


@dataclass(frozen=True)
class Blend:
    weights: Array
    offset: float

    def __call__(self, evidence: Array) -> Array:
        risks: Array = expit(evidence @ self.weights + self.offset).clip(1e-9, 1 - 1e-9)
        return risks


@dataclass(frozen=True)
class LogOdds:
    """Risks as log-odds, softened so that one confident zero cannot outvote the other members."""

    floor: float

    @classmethod
    def around(cls, rare: Array) -> "LogOdds":
        return cls(float(min(rare.mean(), 1 - rare.mean())) / 50)

    def __call__(self, risks: Iterable[Array]) -> Array:
        odds = [
            logit((each + self.floor) / (1 + 2 * self.floor)) for each in map(np.float64, risks)
        ]
        return np.stack(odds, axis=-1, dtype=np.float32)

    def undo(self, odds: float) -> float:
        return float(np.clip(expit(odds) * (1 + 2 * self.floor) - self.floor, 0, 1))


def fit_blend(
    evidence: Array, rare: Array, rows: Array, weight: float, pull: float = PULL
) -> Blend:
    """Logistic regression whose slopes are zero or more: a model worse than chance is ignored.

    Were it reversed instead, pure noise would often look useful.
    """
    classes = [np.flatnonzero(rows & side) for side in (~rare, rare)]
    common, cases = map(len, classes)
    if not (common and cases and evidence.shape[1]):
        odds = (cases + 0.5) / (common + 0.5) if not (common and cases) else cases / common
        return Blend(np.zeros(evidence.shape[1]), float(np.log(odds / weight)))
    samples = [each[:: len(each) // MOST_ROWS_PER_CLASS + 1] for each in classes]
    sizes = [len(each) for each in samples]
    counts = np.repeat([common / sizes[0], cases / sizes[1]], sizes)
    # Platt's softened outcomes keep the slopes finite when the classes are well apart.
    outcome = np.repeat([1 / (common + 2), (cases + 1) / (cases + 2)], sizes)
    values = evidence[np.concatenate(samples)].astype(float)
    centre = values.mean(0)
    design = np.column_stack([np.ones(len(values)), values - centre])
    members = evidence.shape[1]
    penalty = np.zeros((members + 1, members + 1))
    penalty[1:, 1:] = pull * (np.eye(members) - 1 / members) + 1e-3 * np.eye(members)
    fitted = _newton(design, outcome, counts, penalty)
    return Blend(fitted[1:], float(fitted[0] - centre @ fitted[1:] - np.log(weight)))


def _newton(design: Array, outcome: Array, counts: Array, penalty: Array) -> Array:
    """Projected Newton steps. The first coefficient is free; the others stay at zero or more."""
    floor = np.append(-np.inf, np.zeros(design.shape[1] - 1))

    def loss(at: Array) -> float:
        odds = design @ at
        softplus = np.maximum(odds, 0) + np.log1p(np.exp(-abs(odds)))
        return float(counts @ (softplus - outcome * odds) + at @ penalty @ at / 2)

    at: Array = np.zeros(design.shape[1])
    at[0] = logit(np.average(outcome, weights=counts))
    current = loss(at)
    for _ in range(50):
        risk = expit(design @ at)
        slope = design.T @ (counts * (risk - outcome)) + penalty @ at
        curve = (design.T * (counts * risk * (1 - risk))) @ design + penalty
        free = (at > floor) | (slope < 0)
        step = np.zeros(len(at))
        step[free] = np.linalg.solve(curve[np.ix_(free, free)], slope[free])
        for size in 0.5 ** np.arange(20):
            trial = np.maximum(at - size * step, floor)
            if (reached := loss(trial)) <= current:
                break
        at, gained, current = trial, current - reached, reached
        if gained < 1e-3:
            break
    return at


def cross_fitted(evidence: Array, plan: Plan, fit: Callable[[Array], Blend]) -> Array:
    """Each graded row's probability, from a blend that never saw the row's fold."""
    risks = np.empty(len(evidence))
    for fold in plan.folds:
        rows = plan.fold[0] == fold
        risks[rows] = fit(plan.teachers(fold))(evidence[rows])
    return risks[plan.graded]
