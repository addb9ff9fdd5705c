"""Which fits an experiment needs, as independent tasks, and their predictions gathered."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from ..arrays import Array
from ..models.estimators import BLENDED, compared, single_threaded
from ..models.failures import Failure
from ..models.samplers import strategies
from ..results import TOO_FEW_CASES
from . import fits
from .executor import Executor
from .experiment import Experiment
from .predictions import UNTREATED, Key, Predictions

# Shuffling a column must cost this share of the lead over chance for a refit to be worth its time.
LEANED_ON = 0.15


@dataclass(frozen=True)
class Task:
    """One fit on one split. The split goes by its number, so that a task is small to send."""

    fit: fits.Fit
    number: int
    shuffled: bool = False

    def run(self, experiment: Experiment) -> fits.Predicted:
        with single_threaded():
            return self.fit(experiment, experiment.split(self.number, self.shuffled))


def predict_out_of_fold(experiment: Experiment, executor: Executor) -> Predictions:
    variants = [UNTREATED, *strategies(experiment.own.samplers)]
    models = compared(experiment.own.models)
    predictions = Predictions(
        [Key("candidate", m, variant) for m in models for variant in variants]
    )
    predictions.arrays[Key("dummy")] = fits.dummy(experiment)
    obstacle = _obstacle(experiment)
    for key in predictions.candidates:
        if obstacle or (key.variant != UNTREATED and not experiment.rebalance):
            predictions.failures[key] = Failure("skipped", obstacle or "not_rare")

    if experiment.texts and not obstacle:
        experiment = _with_text_scores(experiment, executor)
    _gather(_tasks(experiment, supervised=obstacle is None), experiment, executor, predictions)
    if column := _main_column(experiment, predictions):
        first = (number for number, split in enumerate(experiment.cv.splits) if not split.repeat)
        tasks = [Task(partial(fits.without, column), number) for number in first]
        _gather(tasks, experiment, executor, predictions)
    return predictions


def _with_text_scores(experiment: Experiment, executor: Executor) -> Experiment:
    """Each split's texts are scored once, for all its fits, which then need no text sent."""
    numbered = [(False, len(experiment.cv.splits))]
    numbered += [(True, len(experiment.shuffled.splits))] if experiment.shuffled else []
    tasks = [partial(_score_texts, n, other) for other, count in numbered for n in range(count)]
    scored = executor.run(experiment, tasks).values()
    scores = {key: each for part in scored for key, each in part.items()}
    return replace(experiment, texts=[], text_scores=scores)


def _score_texts(
    number: int, shuffled: bool, experiment: Experiment
) -> dict[bytes, tuple[Array, Array]]:
    split = experiment.split(number, shuffled)
    shares = () if shuffled or split.repeat else fits.LEARNING_SHARES
    with single_threaded():
        return fits.text_scores(experiment, split, shares)


def _gather(
    tasks: list[Task], experiment: Experiment, executor: Executor, predictions: Predictions
) -> None:
    finished = executor.run(experiment, [task.run for task in tasks])
    side_by_side: dict[Key, list[Array]] = {}
    for place, task in enumerate(tasks):
        split = experiment.split(task.number, task.shuffled)
        for key, found in finished.pop(place).items():
            if isinstance(found, Failure):
                predictions.failures.setdefault(key, found)
            elif key.kind in ("permuted", "balanced"):
                side_by_side.setdefault(key, []).append(found)
            else:
                if key not in predictions.arrays:
                    repeats = len(experiment.cv.fold) if key.kind in ("candidate", "member") else 1
                    shape = repeats, len(experiment.rare)
                    predictions.arrays[key] = np.full(shape, np.nan, np.float32)
                predictions.arrays[key][split.repeat, split.test] = found
    predictions.arrays |= {key: np.hstack(parts) for key, parts in side_by_side.items()}
    for key in predictions.failures:
        predictions.arrays.pop(key, None)


def _main_column(experiment: Experiment, predictions: Predictions) -> str | None:
    """The column that the models lean on most, if it could be carrying half of the saving."""
    permuted = predictions.of_kind("permuted")
    if len(experiment.permuted) == 1 and experiment.text_scores:
        return None
    if not permuted or experiment.independent_cases <= TOO_FEW_CASES:
        return None
    rare = experiment.rare[permuted[""][0]]
    risks = np.mean([permuted[name] for name in BLENDED], axis=0)
    intact, *shuffled = (roc_auc_score(rare, each) - 0.5 for each in risks)
    leans = intact > 0 and min(shuffled) <= (1 - LEANED_ON) * intact
    return list(experiment.permuted)[int(np.argmin(shuffled))] if leans else None


def _obstacle(experiment: Experiment) -> str | None:
    """Why no model can be fitted, if none can."""
    if not experiment.permuted:
        return "no_columns"
    both = (0 < experiment.rare[s.train].sum() < len(s.train) for s in experiment.cv.splits)
    return None if all(both) else "one_class"


def _tasks(experiment: Experiment, supervised: bool) -> list[Task]:
    """Long ones first, so that no core waits at the end."""
    splits = experiment.cv.splits
    tasks = []
    if supervised:
        shuffled = experiment.shuffled.splits if experiment.shuffled else []
        tasks += [Task(fits.shuffled, number, True) for number in range(len(shuffled))]
        treatments = strategies(experiment.own.samplers) if experiment.rebalance else {}
        treated: list[fits.Fit] = [partial(fits.treated, name) for name in treatments]
        for fit in (fits.untreated, *treated):
            tasks += [Task(fit, number) for number in range(len(splits))]
    scarce = experiment.independent_cases <= TOO_FEW_CASES
    if experiment.permuted and (scarce or supervised):
        extra = fits.anomalies if scarce else fits.learning_curve
        tasks += [Task(extra, number) for number, split in enumerate(splits) if not split.repeat]
    return tasks
