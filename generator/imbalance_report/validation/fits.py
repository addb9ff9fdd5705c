"""What is fitted on one split's training rows, and predicted for its test rows."""

from collections.abc import Callable, Collection

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import IsolationForest

from ..arrays import Array
from ..models.base_models import BaseModels
from ..models.encoding import Encoder, Matrix
from ..models.estimators import BLENDED, compared
from ..models.failures import Failure, NotRunError, skipped
from ..models.samplers import strategies
from ..models.stacker import reweigh
from .experiment import Experiment
from .predictions import UNTREATED, Key
from .splits import Split

Predicted = dict[Key, Array | Failure]
Fit = Callable[[Experiment, Split], Predicted]
# One linear model and one of trees stand for the blend where it would be refitted many times.
LIGHT_MODELS = ("splines", "boosting")
LEARNING_SHARES = (0.25, 0.5)
# Over five folds, these give a ROC AUC to about a hundredth, which is enough to rank columns.
PERMUTED_RARE, PERMUTED_COMMON = 120, 240


def base_models(
    experiment: Experiment, rows: Array, kept: float, only: Collection[str] | None = None
) -> BaseModels:
    models = BaseModels(experiment.seed, experiment.own.models, only)
    train, rare, groups = experiment.features[rows], experiment.rare[rows], experiment.groups[rows]
    return models.fit(train, rare, groups, kept)


def _tested(models: BaseModels, experiment: Experiment, split: Split) -> dict[str, Array | Failure]:
    return {**models.predict(experiment.features[split.test]), **models.failures}


def dummy(experiment: Experiment) -> Array:
    """The commoner answer, which the rule with no skill always gives."""
    rare = experiment.rare[experiment.cv.graded]
    totals = [(~rare).sum() * experiment.common_weight, rare.sum()]
    model = DummyClassifier(strategy="most_frequent").fit([[0], [0]], [0, 1], sample_weight=totals)
    return np.array(model.predict([[0]]), bool)


def untreated(experiment: Experiment, split: Split) -> Predicted:
    models = base_models(experiment, split.train, split.kept)
    predicted = {
        Key("member", name) if name in BLENDED else Key("candidate", name, UNTREATED): result
        for name, result in _tested(models, experiment, split).items()
    }
    return predicted if split.repeat else predicted | _permuted(models, experiment, split)


def _permuted(models: BaseModels, experiment: Experiment, split: Split) -> Predicted:
    """Score a sample of held-out rows as they are, then with each column taken from other rows."""
    rng = np.random.default_rng(experiment.seed)
    test = rng.permutation(split.test)
    rare = experiment.rare[test]
    rows = np.append(test[rare][:PERMUTED_RARE], test[~rare][:PERMUTED_COMMON])
    copies = experiment.features[np.tile(rows, len(experiment.permuted) + 1)]
    donors = experiment.features[rng.choice(test, len(rows))]
    for turn, (numbers, codes) in enumerate(experiment.permuted.values(), start=1):
        block = slice(turn * len(rows), (turn + 1) * len(rows))
        copies.numbers[block, numbers] = donors.numbers[:, numbers]
        copies.codes[block, codes] = donors.codes[:, codes]
    predicted: Predicted = {Key("permuted"): rows[None]}
    for name, risks in models.predict(copies).items():
        predicted[Key("permuted", name)] = risks.reshape(-1, len(rows))
    return predicted


def treated(strategy: str, experiment: Experiment, split: Split) -> Predicted:
    models = {Key("candidate", n, strategy): m for n, m in compared(experiment.own.models).items()}
    train, rare = experiment.features[split.train], experiment.rare[split.train]
    encoder = Encoder().fit(train, rare)
    rows = encoder.transform(train)
    try:
        if rare.mean() >= 0.5:
            raise skipped("not_rare")
        if not rows.native.shape[1]:
            raise skipped("no_columns")
        resampled = strategies(experiment.own.samplers)[strategy](rows, rare, experiment.seed)
    except NotRunError as error:
        return dict.fromkeys(models, error.failure)

    # Balancing wipes out the sampling's effect on the odds. A sampler that only tidies does not.
    kept = 1.0 if resampled.balanced else split.kept
    test = experiment.features[split.test]
    predicted: Predicted = {Key("balanced", variant=strategy): np.array([[resampled.balanced]])}
    for key, model in models.items():
        try:
            fitted = model.fit(resampled.rows, resampled.rare, experiment.seed, resampled.weights)
            chunks = (encoder.transform(chunk) for chunk in test.chunks())
            chunks = (Matrix.of_numbers(c.dense) if resampled.flattened else c for c in chunks)
            risks = np.concatenate([model.predict(fitted, chunk) for chunk in chunks])
            predicted[key] = reweigh(risks, 1 / kept).astype(np.float32)
        except NotRunError as error:
            predicted[key] = error.failure
    return predicted


def shuffled(experiment: Experiment, split: Split) -> Predicted:
    models = base_models(experiment, split.train, split.kept)
    return {Key("shuffled", n): each for n, each in _tested(models, experiment, split).items()}


def learning_curve(experiment: Experiment, split: Split) -> Predicted:
    order = np.random.default_rng(experiment.seed).permutation(split.train)
    classes = order[experiment.rare[order]], order[~experiment.rare[order]]
    predicted: Predicted = {}
    for share in LEARNING_SHARES:
        rows = np.concatenate([each[: int(np.ceil(share * len(each)))] for each in classes])
        models = base_models(experiment, rows, split.kept, LIGHT_MODELS)
        for name, risks in _tested(models, experiment, split).items():
            predicted[Key("learning", name, str(share))] = risks
    return predicted


def without(column: str, experiment: Experiment, split: Split) -> Predicted:
    """As if the column, and those that say the same, had been dropped."""
    places = [experiment.permuted[name] for name in experiment.twins(column)]
    rows = np.append(split.train, split.test)
    features = experiment.features[rows]
    for numbers, codes in places:
        features.numbers[:, numbers], features.codes[:, codes] = 0, 0
    train, test = features[: len(split.train)], features[len(split.train) :]
    models = BaseModels(experiment.seed, {}, LIGHT_MODELS)
    models.fit(train, experiment.rare[split.train], experiment.groups[split.train], split.kept)
    return {Key("without", name, column): risks for name, risks in models.predict(test).items()}


def anomalies(experiment: Experiment, split: Split) -> Predicted:
    train = experiment.features[split.train]
    encoder = Encoder().fit(train, np.zeros(len(train), bool))
    rows = encoder.transform(train).dense
    if not rows.shape[1]:
        return {Key("anomaly"): Failure("skipped", "no_columns")}
    forest = IsolationForest(random_state=experiment.seed).fit(rows)
    chunks = (encoder.transform(chunk).dense for chunk in experiment.features[split.test].chunks())
    return {Key("anomaly"): -np.concatenate([forest.score_samples(chunk) for chunk in chunks])}
