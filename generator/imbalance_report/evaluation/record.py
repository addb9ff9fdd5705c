"""What was asked and how it was tested, for the record."""

import platform
from datetime import date
from importlib.metadata import version

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..results import Price, Prices, Run, Validation
from ..settings import Question, Reading, Settings
from .evaluator import Evaluator

LIBRARIES = ("imbalance-report", "scikit-learn", "imbalanced-learn", "pandas", "numpy", "scipy")


def describe_run(settings: Settings) -> Run:
    """Only the options that shape the figures are kept, so no path is."""
    shaping = {*Question.model_fields, *Reading.model_fields}
    shaping |= {"volume"} if settings.capacity else set()
    options = settings.model_dump(mode="json", include=shaping, exclude_defaults=True)
    for name in options.keys() & {"positive", "scores"}:
        options[name] = options[name] if len(options[name]) > 1 else options[name][0]
    for name in options.keys() & {"scores_cutoff", "fee"}:
        options[name] = options[name].get("", options[name])
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    return Run(date=date.today().isoformat(), options=options, versions=versions)


def describe_costs(dataset: Dataset, settings: Settings, evaluator: Evaluator) -> Prices:
    rare, costs, sources = evaluator.rare, evaluator.pricing.costs, dataset.costs

    def price(source: float | str, amounts: Array, rows: Array) -> Price:
        if isinstance(source, str):
            return Price(amount=amounts[rows].mean(), column=source)
        return Price(amount=source)

    return Prices(
        miss=price(sources.miss, costs.miss, rare),
        false_alarm=price(sources.false_alarm, costs.false_alarm, ~rare),
        catch=price(sources.catch, costs.catch, rare),
        success_rate=settings.success_rate,
        capacity=settings.capacity_share,
        assumed=settings.cost_miss is None,
        batch=round(evaluator.batch_size) if evaluator.batch_size else None,
    )


def describe_validation(dataset: Dataset, evaluator: Evaluator) -> Validation:
    experiment, roles = evaluator.experiment, dataset.roles
    sampled = [int(np.sum(~experiment.rare[s.train])) for s in experiment.cv.splits if s.kept < 1]
    return Validation(
        folds=len(experiment.cv.folds),
        repeats=len(experiment.cv.fold),
        tested_rows=len(evaluator.rare),
        tested_rare=evaluator.rare.sum(),
        distinct_rare=experiment.independent_cases,
        group=roles.group,
        groups=dataset.columns[roles.group].levels if roles.group else None,
        time=roles.time if experiment.cv.timed else None,
        copies=len(experiment.rare) - roles.copies.max() - 1,
        repeated_messages=roles.repeated_messages,
        common_sampled=max(sampled) if sampled and experiment.permuted else None,
    )
