"""What is fitted on one split's training rows, and predicted for its test rows."""

from collections.abc import Callable, Collection

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import IsolationForest

from ..arrays import Array
from ..dataset.features import Features
from ..models.base_models import BaseModels
from ..models.encoding import Encoder, Matrix
from ..models.estimators import BLENDED, compared
from ..models.failures import Failure, NotRunError, skipped
from ..models.samplers import strategies
from ..models.stacker import reweigh
from ..models.text import fit_together, predict_together
from .experiment import Experiment
from .predictions import UNTREATED, Key
from .splits import Split

Predicted = dict[Key, Array | Failure]
Fit = Callable[[Experiment, Split], Predicted]
# One linear model and one of trees stand for the blend where it would be refitted many times.
LIGHT_MODELS = ("splines", "boosting")
# Where the point is what shuffling lets a model memorise, the trees are the deeper ones.
SHUFFLED_MODELS = ("splines", "deep_boosting")
LEARNING_SHARES = (0.25, 0.5)
# Over five folds, these give a ROC AUC to about a hundredth, which is enough to rank columns.
PERMUTED_RARE, PERMUTED_COMMON = 120, 240


def text_scores(
    experiment: Experiment, split: Split, shares: Collection[float]
) -> dict[bytes, tuple[Array, Array]]:
    """For the split, and for its thinned forms."""
    train, rare, seed = split.train, experiment.rare, experiment.seed
    splits = [split, *(split.thinned(share, rare, seed) for share in shares)]
    subsets = [train.searchsorted(each.train) for each in splits]
    taught, tested = [], []
    for texts in experiment.texts:
        fitted = fit_together(texts[train], rare[train], experiment.groups[train], subsets, seed)
        taught.append([scores for _, scores in fitted])
        tested.append(predict_together([model for model, _ in fitted], texts[split.test]))
    return {
        each.key: (np.hstack([s[n] for s in taught]), np.hstack([s[n] for s in tested]))
        for n, each in enumerate(splits)
    }


def _fitted(
    experiment: Experiment, split: Split, train: Features, only: Collection[str] | None = None
) -> BaseModels:
    models = BaseModels(experiment.seed, experiment.own.models, only)
    rows = split.train
    return models.fit(train, experiment.rare[rows], experiment.groups[rows], split.kept)


def _tested(models: BaseModels, test: Features) -> dict[str, Array | Failure]:
    return {**models.predict(test), **models.failures}


def dummy(experiment: Experiment) -> Array:
    """The commoner answer, which the rule with no skill always gives."""
    rare = experiment.rare[experiment.cv.graded]
    totals = [(~rare).sum() * experiment.common_weight, rare.sum()]
    model = DummyClassifier(strategy="most_frequent").fit([[0], [0]], [0, 1], sample_weight=totals)
    return np.array(model.predict([[0]]), bool)


def untreated(experiment: Experiment, split: Split) -> Predicted:
    train, test = experiment.rows(split)
    models = _fitted(experiment, split, train)
    predicted = {
        Key("member", name) if name in BLENDED else Key("candidate", name, UNTREATED): result
        for name, result in _tested(models, test).items()
    }
    return predicted if split.repeat else predicted | _permuted(models, experiment, split, test)


def _permuted(
    models: BaseModels, experiment: Experiment, split: Split, test: Features
) -> Predicted:
    """Score a sample of held-out rows as they are, then with each column taken from other rows."""
    rng = np.random.default_rng(experiment.seed)
    order = rng.permutation(len(test))
    rare = experiment.rare[split.test[order]]
    rows = np.append(order[rare][:PERMUTED_RARE], order[~rare][:PERMUTED_COMMON])
    copies = test[np.tile(rows, len(experiment.permuted) + 1)]
    donors = test[rng.choice(order, len(rows))]
    for turn, (numbers, codes) in enumerate(experiment.permuted.values(), start=1):
        block = slice(turn * len(rows), (turn + 1) * len(rows))
        copies.numbers[block, numbers] = donors.numbers[:, numbers]
        copies.codes[block, codes] = donors.codes[:, codes]
    predicted: Predicted = {Key("permuted"): split.test[rows][None]}
    for name, risks in models.predict(copies).items():
        predicted[Key("permuted", name)] = risks.reshape(-1, len(rows))
    return predicted


def treated(strategy: str, experiment: Experiment, split: Split) -> Predicted:
    models = {Key("candidate", n, strategy): m for n, m in compared(experiment.own.models).items()}
    (train, test), rare = experiment.rows(split), experiment.rare[split.train]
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
    train, test = experiment.rows(split)
    tested = _tested(_fitted(experiment, split, train, SHUFFLED_MODELS), test)
    return {Key("shuffled", name): each for name, each in tested.items()}


def learning_curve(experiment: Experiment, split: Split) -> Predicted:
    predicted: Predicted = {}
    for share in LEARNING_SHARES:
        thinned = split.thinned(share, experiment.rare, experiment.seed)
        train, test = experiment.rows(thinned)
        for name, risks in _tested(_fitted(experiment, thinned, train, LIGHT_MODELS), test).items():
            predicted[Key("learning", name, str(share))] = risks
    return predicted


def without(column: str, experiment: Experiment, split: Split) -> Predicted:
    """As if the column, and those that say the same, had been dropped."""
    train, test = experiment.rows(split)
    for numbers, codes in (experiment.permuted[name] for name in experiment.twins(column)):
        for features in train, test:
            features.numbers[:, numbers], features.codes[:, codes] = 0, 0
    models = _fitted(experiment, split, train, LIGHT_MODELS)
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
