"""What was asked and how it was tested, for the record."""

import platform
from datetime import date
from importlib.metadata import version

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..results import Price, Prices, Run, Validation
from ..settings import Question, Reading, Settings
from .evaluator import Grader

LIBRARIES = ("imbalance-report", "scikit-learn", "imbalanced-learn", "pandas", "numpy", "scipy")


def describe_run(settings: Settings) -> Run:
    """Only the options that shape the figures are kept, so no path is."""
    shaping = {*Question.model_fields, *Reading.model_fields}
    options = settings.model_dump(mode="json", include=shaping, exclude_defaults=True)
    versions = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    return Run(date=date.today().isoformat(), options=options, versions=versions)


def describe_costs(dataset: Dataset, settings: Settings, grader: Grader) -> Prices:
    rare, costs, sources = grader.ledger.rare, grader.ledger.costs, dataset.costs

    def price(source: float | str, amounts: Array, rows: Array) -> Price:
        if isinstance(source, str):
            return Price(amount=amounts[rows].mean(), column=source)
        return Price(amount=source)

    return Prices(
        miss=price(sources.miss, costs.miss, rare),
        false_alarm=price(sources.false_alarm, costs.false_alarm, ~rare),
        catch=price(sources.catch, costs.catch, rare),
        success_rate=settings.success_rate,
        capacity=settings.capacity,
        assumed=settings.cost_miss is None,
    )


def describe_validation(dataset: Dataset, grader: Grader) -> Validation:
    study, screened = grader.study, dataset.screened
    sampled = [int(np.sum(~study.rare[s.train])) for s in study.plan.splits if s.kept < 1]
    return Validation(
        folds=len(study.plan.folds),
        repeats=len(study.plan.fold),
        tested_rows=len(grader.ledger.rare),
        tested_rare=grader.ledger.rare.sum(),
        distinct_rare=study.distinct_rare,
        group=screened.group,
        groups=dataset.columns[screened.group].levels if screened.group else None,
        time=screened.time if study.plan.timed else None,
        copies=len(study.rare) - screened.copies.max() - 1,
        common_sampled=max(sampled) if sampled and study.probed else None,
    )
