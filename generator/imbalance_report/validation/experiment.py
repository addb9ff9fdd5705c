"""Everything that the fits depend on. It is all that a worker is sent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.features import Features
from ..errors import InputError
from ..models.encoding import strength
from ..results import TOO_FEW_CASES
from ..settings import Settings
from .predictions import UNTREATED
from .splits import Plan, bounded, shuffled_plan, timed_plan

MOST_PROBED_COLUMNS = 40


@dataclass(frozen=True)
class Extras:
    """The user's own scikit-learn classifiers and imbalanced-learn samplers, by name."""

    models: dict[str, Any] = field(default_factory=dict)
    samplers: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def checked(
        cls, models: Mapping[str, Any] | None, samplers: Mapping[str, Any] | None
    ) -> "Extras":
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
class Study:
    features: Features
    rare: Array
    units: Array
    plan: Plan
    # Under a timed plan, the shuffled one that it is compared with.
    shuffled: Plan | None
    # The columns whose importance is measured, with their places in the features.
    probed: dict[str, tuple[list[int], list[int]]]
    distinct_rare: int
    rebalance: bool
    common_weight: float
    seed: int
    extras: Extras

    @classmethod
    def design(cls, dataset: Dataset, settings: Settings, extras: Extras) -> "Study":
        rare, screened, seed = dataset.rare, dataset.screened, settings.seed
        if screened.units.max() == 0:
            raise InputError("All rows form one group, so none is left to test on. Check --group.")
        distinct_rare = len(np.unique(screened.copies[rare]))
        timed = None
        if screened.time:
            timed = timed_plan(rare, screened.units, dataset.columns[screened.time].values, seed)
        if settings.time and not timed and distinct_rare > TOO_FEW_CASES:
            raise InputError(
                f"--time: column {screened.time!r} does not put 10 rare cases in the past and "
                "10 in the future. Give a finer time column, or leave --time out."
            )
        shuffled = shuffled_plan(rare, screened.units, seed, repeat=timed is None)
        rate, ratio = settings.prevalence, dataset.profile.imbalance_ratio
        return cls(
            dataset.features,
            rare,
            screened.units,
            plan=timed or shuffled,
            shuffled=shuffled if timed else None,
            probed=_probed(dataset, seed),
            distinct_rare=distinct_rare,
            rebalance=dataset.profile.band != "balanced",
            common_weight=(1 - rate) / rate / ratio if rate else 1.0,
            seed=seed,
            extras=extras,
        )

    def final_rows(self) -> tuple[Array, float]:
        return bounded(np.arange(len(self.rare)), self.rare, np.random.default_rng(self.seed))

    def arrays(self) -> Iterator[Array]:
        yield from (self.features.numbers, self.features.codes, self.rare, self.units)
        yield self.plan.fold


def _probed(dataset: Dataset, seed: int) -> dict[str, tuple[list[int], list[int]]]:
    names, layout = dataset.screened.used, dataset.layout
    if len(names) > MOST_PROBED_COLUMNS:
        rows, _ = bounded(np.arange(len(dataset.rare)), dataset.rare, np.random.default_rng(seed))
        sources = [each.column for each in layout.measures] + layout.categories
        order = np.argsort(-strength(dataset.features[rows], dataset.rare[rows]), kind="stable")
        names = list(dict.fromkeys(sources[place] for place in order))[:MOST_PROBED_COLUMNS]
    return {name: layout.places(name) for name in names}
