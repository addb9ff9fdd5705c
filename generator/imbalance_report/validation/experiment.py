"""Everything that the fits depend on. It is all that a worker is sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.features import Features
from ..errors import InputError
from ..models.encoding import strength
from ..results import TOO_FEW_CASES
from ..settings import Settings
from .predictions import UNTREATED
from .sample_size import independent_cases
from .splits import (
    FEWEST_RARE_IN_TIME,
    CrossValidation,
    Split,
    bounded_sample,
    shuffled_splits,
    timed_splits,
)

# Each permuted column costs one more round of predictions, and only eight are shown.
MOST_PERMUTED_COLUMNS = 40
# Columns with this rank correlation, over that many rows, would only cover for each other.
TWINS, RANKED_ROWS = 0.9, 5_000


@dataclass(frozen=True)
class OwnEstimators:
    """The user's own scikit-learn classifiers and imbalanced-learn samplers, by name."""

    models: dict[str, Any] = field(default_factory=dict)
    samplers: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def checked(cls, models: Mapping[str, Any] | None, samplers: Mapping[str, Any] | None) -> Self:
        if not (models or samplers):
            return cls()
        from ..models.estimators import BLENDED, COMPARED
        from ..models.samplers import STRATEGIES

        for given, method in (models, "fit"), (samplers, "fit_resample"):
            if not isinstance(given or {}, Mapping):
                raise InputError('Give models and samplers by name: {"my forest": estimator}.')
            for name, estimator in (given or {}).items():
                if not name or name in (*COMPARED, *BLENDED, *STRATEGIES, UNTREATED):
                    raise InputError(f"The name {name!r} is taken. Choose another.")
                if isinstance(estimator, type) or not hasattr(estimator, method):
                    raise InputError(f"{name!r} must be an estimator object with `{method}`.")
        return cls(dict(models or {}), dict(samplers or {}))


@dataclass(frozen=True, eq=False)
class Experiment:
    features: Features
    rare: Array
    groups: Array
    cv: CrossValidation
    # Under time order, the shuffled splits that it is compared with.
    shuffled: CrossValidation | None
    # The columns whose importance is measured, with their places in the features.
    permuted: dict[str, tuple[list[int], list[int]]]
    independent_cases: int
    rebalance: bool
    # What a common row counts for: 1, unless the file's rate is not the real one.
    common_weight: float
    seed: int
    own: OwnEstimators
    texts: list[Array]
    # By a split's key: the texts' scores for its training rows, and for its test rows.
    text_scores: dict[bytes, tuple[Array, Array]] = field(default_factory=dict)

    @classmethod
    def design(cls, dataset: Dataset, settings: Settings, own: OwnEstimators) -> Self:
        rare, roles, seed = dataset.rare, dataset.roles, settings.seed
        if roles.groups.max() == 0:
            raise InputError("All rows form one group, so none is left to test on. Check --group.")
        cases = independent_cases(rare, roles.groups, roles.copies)
        timed = None
        if roles.time:
            timed = timed_splits(rare, roles.groups, dataset.columns[roles.time].values, seed)
        if settings.time and not timed and cases > TOO_FEW_CASES:
            raise InputError(
                f"--time: column {roles.time!r} does not put {FEWEST_RARE_IN_TIME} rare cases in "
                "the past and as many in the future. Give a finer time column, or leave --time out."
            )
        shuffled = shuffled_splits(rare, roles.groups, seed, repeat=timed is None)
        rate, ratio = settings.prevalence, dataset.profile.imbalance_ratio
        return cls(
            dataset.features,
            rare,
            roles.groups,
            cv=timed or shuffled,
            shuffled=shuffled if timed else None,
            permuted=_permuted(dataset, seed),
            independent_cases=cases,
            rebalance=dataset.profile.band != "balanced",
            common_weight=(1 - rate) / rate / ratio if rate else 1.0,
            seed=seed,
            own=own,
            texts=dataset.texts,
        )

    def split(self, number: int, shuffled: bool) -> Split:
        return (self.shuffled if shuffled and self.shuffled else self.cv).splits[number]

    def rows(self, split: Split) -> tuple[Features, Features]:
        """Its training rows and its test rows."""
        train, test = self.features[split.train], self.features[split.test]
        if not self.text_scores:
            return train, test
        taught, tested = self.text_scores[split.key]
        return train.with_text_scores(taught), test.with_text_scores(tested)

    def twins(self, column: str) -> list[str]:
        """The column, then the numeric ones that rank the rows almost as it does."""
        numeric = {name: at[0] for name, (at, _) in self.permuted.items() if len(at) == 1}
        if column not in numeric:
            return [column]
        sample = self.features.numbers[:: len(self.rare) // RANKED_ROWS + 1, list(numeric.values())]
        ranks = pd.DataFrame(sample, columns=list(numeric)).rank()
        with np.errstate(all="ignore"):
            alike = ranks.drop(columns=column).corrwith(ranks[column]).abs() >= TWINS
        return [column, *alike.index[alike]]


def training_rows(rare: Array, seed: int) -> tuple[Array, float]:
    """The rows that the final models learn from, and the share of the common ones among them."""
    return bounded_sample(np.arange(len(rare)), rare, np.random.default_rng(seed))


def _permuted(dataset: Dataset, seed: int) -> dict[str, tuple[list[int], list[int]]]:
    names, layout = dataset.roles.used, dataset.layout
    if len(names) > MOST_PERMUTED_COLUMNS:
        rows, _ = training_rows(dataset.rare, seed)
        sources = layout.numeric_sources + layout.categories
        order = np.argsort(-strength(dataset.features[rows], dataset.rare[rows]), kind="stable")
        strongest = [*layout.texts, *(sources[place] for place in order)]
        names = list(dict.fromkeys(strongest))[:MOST_PERMUTED_COLUMNS]
    return {name: layout.places(name) for name in names}
