"""The models: those that are compared under every strategy, and those that join the blend."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, TypeVar

import numpy as np
import sklearn
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import ThreadpoolController

from ..arrays import Array
from .booster import Booster
from .encoding import Matrix
from .engineering import Design, Views
from .failures import failing_softly, skipped

Input = TypeVar("Input", Matrix, Views)
# Each tree of the forest draws at most this many rows, so its time is level on large tables.
ROWS_PER_TREE = 8_000


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def single_threaded() -> Iterator[None]:
    """One thread, so that sums come out alike on any machine, and no chatter from the solvers."""
    # Our own estimators get sound parameters and finite numbers, so the checks only cost time.
    trusting = {"skip_parameter_validation": True, "assume_finite": True}
    arrays = sklearn.config_context(transform_output="default", **trusting)
    with _thread_pools().limit(limits=1), warnings.catch_warnings(action="ignore"), arrays:
        yield


@contextmanager
def own_code() -> Iterator[None]:
    """Around a user's estimator, which is checked as usual and may fail."""
    checking = sklearn.config_context(skip_parameter_validation=False, assume_finite=False)
    with checking, failing_softly():
        yield


@dataclass(frozen=True)
class Model(Generic[Input]):
    """How to make an estimator for given training rows and a seed, and which columns it reads."""

    make: Callable[[Matrix, int], Any]
    design: Callable[[Input], Array]
    guard: Callable[[], AbstractContextManager[None]] = nullcontext

    def fit(self, train: Input, rare: Array, seed: int, weights: Array | None = None) -> Any:
        design = self.design(train)
        with self.guard():
            # A fold can leave every column constant.
            plain = train if isinstance(train, Matrix) else train.plain
            estimator = self.make(plain, seed) if design.shape[1] else DummyClassifier()
        if weights is not None and not has_fit_parameter(estimator, "sample_weight"):
            raise skipped("takes_no_weights")
        weighted = {} if weights is None else {"sample_weight": weights}
        with self.guard():
            estimator.fit(design, rare.astype(int), **weighted)
        return estimator

    def predict(self, estimator: Any, rows: Input) -> Array:
        design = self.design(rows)
        with self.guard():
            if hasattr(estimator, "predict_proba"):
                risks = np.asarray(estimator.predict_proba(design)[:, 1], float)
            else:
                risks = 0.5 + 0.5 * np.tanh(estimator.decision_function(design) / 2)
            if not np.isfinite(risks).all():
                raise ValueError("the model predicted values that are not numbers")
        return risks


class Logistic(LogisticRegression):  # type: ignore[misc]
    """Stops when the fit is exact enough for the rarer class, which is sooner on balanced rows."""

    def fit(self, design: Array, rare: Array, sample_weight: Array | None = None) -> Any:
        rate = np.average(rare, weights=sample_weight)
        self.tol = min(rate, 1 - rate) / 100
        return super().fit(design, rare, sample_weight)


def _logistic(C: float) -> Callable[[Matrix, int], Any]:
    return lambda train, seed: Logistic(C=C, solver="newton-cholesky")


def _boosting(train: Matrix, seed: int) -> Booster:
    return Booster(train, seed, max_iter=40, learning_rate=0.15, max_leaf_nodes=8, max_features=0.5)


def _deep_boosting(train: Matrix, seed: int) -> Booster:
    return Booster(
        train, seed, max_iter=80, learning_rate=0.1, max_leaf_nodes=20, max_features=0.35,
        min_samples_leaf=10, l2_regularization=1, max_bins=255,
    )  # fmt: skip


def forest(train: Matrix, seed: int, trees: int = 40) -> ExtraTreesClassifier:
    return ExtraTreesClassifier(
        trees, criterion="entropy", max_features=0.5, bootstrap=True,
        max_samples=min(len(train), ROWS_PER_TREE), random_state=seed,
    )  # fmt: skip


def _dense(matrix: Matrix) -> Array:
    return matrix.dense


def _native(matrix: Matrix) -> Array:
    return matrix.native


COMPARED: dict[str, Model[Matrix]] = {
    "logistic": Model(_logistic(C=1), _dense),
    "boosting": Model(_boosting, _native),
}
# What each member of the blend reads. The clips keep an outlier from steering a fit.
DESIGNS: dict[str, Design] = {
    "logistic": {"dense": None},
    "boosting": {"native": None},
    "ridge": {"smooth": 4, "indicators": None, "many_level_rates": None},
    "splines": {
        "smooth": 5, "contrasts": 5, "bends": None, "indicators": None, "many_level_rates": None,
    },
    "deep_boosting": {"native": None, "contrasts": None, "many_level_rates": None},
    "forest": {"rates": None, "yes_no": None, "smooth": 5, "contrasts": 5},
}  # fmt: skip
BLENDED: dict[str, Model[Views]] = {
    name: Model(make, partial(Views.select, design=DESIGNS[name]))
    for name, make in {
        "ridge": _logistic(C=0.03),
        "splines": _logistic(C=0.1),
        "deep_boosting": _deep_boosting,
        "forest": forest,
    }.items()
}


def seeded(estimator: Any, seed: int) -> Any:
    """A fresh copy of a user's estimator, with the run's seed wherever it has none."""
    copy = clone(estimator)
    unset = [k for k, v in copy.get_params().items() if k.endswith("random_state") and v is None]
    return copy.set_params(**dict.fromkeys(unset, seed))


def compared(own: dict[str, Any]) -> dict[str, Model[Matrix]]:
    def adopt(estimator: Any) -> Model[Matrix]:
        # The copy keeps an estimator that writes to its input from spoiling the others'.
        return Model(
            lambda train, seed: seeded(estimator, seed),
            lambda matrix: matrix.dense.copy(),
            own_code,
        )

    return COMPARED | {name: adopt(estimator) for name, estimator in own.items()}
