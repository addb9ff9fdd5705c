"""Every fit of the study, as independent tasks, gathered into held-out scores."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

import numpy as np
import sklearn
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import IsolationForest
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import ThreadpoolController

from ..arrays import Array
from ..dataset.features import Features
from ..models.base_models import ROWS_AT_ONCE, Ensemble
from ..models.encoding import Encoder, Matrix
from ..models.estimators import BLENDED, compared, risk
from ..models.samplers import NotApplicableError, strategies
from ..results import TOO_FEW_CASES
from .executor import Crew
from .experiment import Study
from .predictions import UNTREATED, Failure, Key, Scores
from .splits import Split

Harvest = dict[Key, Array | Failure]
Job = Callable[[Study, Split], Harvest]
LEARNERS = ("splines", "boosting")
LEARNING_SHARES = (0.25, 0.5)
PROBED_RARE, PROBED_COMMON = 120, 240


def fit_all(study: Study, crew: Crew) -> Scores:
    names = [UNTREATED, *strategies(study.extras.samplers)]
    models = compared(study.extras.models)
    scores = Scores([Key("candidate", model, name) for model in models for name in names])
    scores.arrays[Key("dummy")] = _dummy(study)
    tasks = _tasks(study, scores)
    harvests = crew.run(study, [partial(_run, *task) for task in tasks])
    probes: dict[Key, list[Array]] = {}
    for place, (_, shuffled, index) in enumerate(tasks):
        split = _split(study, shuffled, index)
        for key, found in harvests.pop(place).items():
            if isinstance(found, Failure):
                scores.failures.setdefault(key, found)
            elif key.kind == "probe":
                probes.setdefault(key, []).append(found)
            else:
                repeats = len(study.plan.fold) if key.kind in ("candidate", "member") else 1
                if key not in scores.arrays:
                    scores.arrays[key] = np.full((repeats, len(study.rare)), np.nan, np.float32)
                scores.arrays[key][split.repeat, split.test] = found
    scores.arrays |= {key: np.hstack(parts) for key, parts in probes.items()}
    for key in scores.failures:
        scores.arrays.pop(key, None)
    return scores


def fit_final(study: Study, members: list[str]) -> Ensemble:
    rows, kept = study.final_rows()
    with steady():
        return _ensemble(study, rows, kept, members)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def steady() -> Iterator[None]:
    """One thread, so that sums come out alike on any machine, and no chatter from the solvers."""
    quick = sklearn.config_context(skip_parameter_validation=True, transform_output="default")
    with _thread_pools().limit(limits=1), warnings.catch_warnings(action="ignore"), quick:
        yield


def _tasks(study: Study, scores: Scores) -> list[tuple[Job, bool, int]]:
    """Long jobs first, so that no core waits at the end. Notes the candidates that cannot run."""
    splits = study.plan.splits
    jobs: list[Job] = [_untreated]
    reason = None
    if not study.probed:
        jobs, reason = [], "no_columns"
    elif not all(0 < study.rare[split.train].sum() < len(split.train) for split in splits):
        jobs, reason = [], "one_class"
    elif study.rebalance:
        jobs += [partial(_treated, name) for name in strategies(study.extras.samplers)]
    for key in scores.candidates:
        if reason or (key.variant != UNTREATED and not study.rebalance):
            scores.failures[key] = Failure("skipped", reason or "not_rare")

    tasks = [(job, False, index) for job in jobs for index in range(len(splits))]
    if jobs and study.shuffled:
        tasks = [(_shuffled, True, index) for index in range(len(study.shuffled.splits))] + tasks
    scarce = study.distinct_rare <= TOO_FEW_CASES
    if study.probed and (scarce or jobs):
        extra = _anomalies if scarce else _learning
        tasks += [(extra, False, index) for index, split in enumerate(splits) if not split.repeat]
    return tasks


def _split(study: Study, shuffled: bool, index: int) -> Split:
    return (study.shuffled if shuffled and study.shuffled else study.plan).splits[index]


def _run(job: Job, shuffled: bool, index: int, study: Study) -> Harvest:
    with steady():
        return job(study, _split(study, shuffled, index))


def _ensemble(study: Study, rows: Array, kept: float, only: list[str] | None = None) -> Ensemble:
    train, rare, units = study.features[rows], study.rare[rows], study.units[rows]
    return Ensemble(train, rare, units, kept, study.seed, study.extras.models, only)


def _dummy(study: Study) -> Array:
    rare = study.rare[study.plan.graded]
    totals = [(~rare).sum() * study.common_weight, rare.sum()]
    dummy = DummyClassifier(strategy="most_frequent").fit([[0], [0]], [0, 1], sample_weight=totals)
    return np.array(dummy.predict([[0]]), bool)


def _untreated(study: Study, split: Split) -> Harvest:
    ensemble = _ensemble(study, split.train, split.kept)
    found = ensemble.outcomes(study.features[split.test])
    harvest: Harvest = {
        Key("member", name) if name in BLENDED else Key("candidate", name, UNTREATED): result
        for name, result in found.items()
    }
    return harvest if split.repeat else harvest | _probe(study, split, ensemble)


def _probe(study: Study, split: Split, ensemble: Ensemble) -> Harvest:
    """Score a sample of held-out rows as they are, then with each column taken from other rows."""
    rng = np.random.default_rng(study.seed)
    test = rng.permutation(split.test)
    rare = study.rare[test]
    rows = np.append(test[rare][:PROBED_RARE], test[~rare][:PROBED_COMMON])
    copies = study.features[np.tile(rows, len(study.probed) + 1)]
    donors = study.features[rng.choice(test, len(rows))]
    for turn, (numbers, codes) in enumerate(study.probed.values(), start=1):
        block = slice(turn * len(rows), (turn + 1) * len(rows))
        copies.numbers[block, numbers] = donors.numbers[:, numbers]
        copies.codes[block, codes] = donors.codes[:, codes]
    harvest: Harvest = {Key("probe"): rows[None]}
    for name, risks in ensemble.risks(copies).items():
        harvest[Key("probe", name)] = risks.reshape(-1, len(rows))
    return harvest


def _treated(strategy: str, study: Study, split: Split) -> Harvest:
    models = {Key("candidate", n, strategy): m for n, m in compared(study.extras.models).items()}
    train, rare = study.features[split.train], study.rare[split.train]
    encode = Encoder(train, rare)
    try:
        if rare.mean() >= 0.5:
            raise NotApplicableError("not_rare")
        treated = strategies(study.extras.samplers)[strategy](encode(train), rare, study.seed)
    except NotApplicableError as error:
        return dict.fromkeys(models, Failure("skipped", str(error)))
    except Exception as error:
        return dict.fromkeys(models, Failure.of(error))

    # Balancing wipes out the sampling's effect on the odds. A sampler that only tidies does not.
    kept = 1.0 if treated.balanced else split.kept
    weights = {} if treated.weights is None else {"sample_weight": treated.weights}
    harvest: Harvest = {}
    for key, model in models.items():
        try:
            estimator = model.make(treated.rows, study.seed)
            if weights and not has_fit_parameter(estimator, "sample_weight"):
                harvest[key] = Failure("skipped", "takes_no_weights")
                continue
            estimator.fit(model.design(treated.rows), treated.rare.astype(int), **weights)
            tests = (encode(part) for part in _parts(study, split))
            tests = (Matrix.of_numbers(t.dense) if treated.flattened else t for t in tests)
            harvest[key] = np.concatenate([risk(estimator, model.design(t), kept) for t in tests])
        except Exception as error:
            harvest[key] = Failure.of(error)
    return harvest


def _parts(study: Study, split: Split) -> Iterator[Features]:
    for start in range(0, len(split.test), ROWS_AT_ONCE):
        yield study.features[split.test[start : start + ROWS_AT_ONCE]]


def _shuffled(study: Study, split: Split) -> Harvest:
    ensemble = _ensemble(study, split.train, split.kept)
    found = ensemble.outcomes(study.features[split.test])
    return {Key("shuffled", name): each for name, each in found.items()}


def _learning(study: Study, split: Split) -> Harvest:
    order = np.random.default_rng(study.seed).permutation(split.train)
    classes = order[study.rare[order]], order[~study.rare[order]]
    harvest: Harvest = {}
    for share in LEARNING_SHARES:
        rows = np.concatenate([each[: int(np.ceil(share * len(each)))] for each in classes])
        ensemble = _ensemble(study, rows, split.kept, list(LEARNERS))
        found = ensemble.outcomes(study.features[split.test])
        harvest |= {Key("learning", n, str(share)): r for n, r in found.items()}
    return harvest


def _anomalies(study: Study, split: Split) -> Harvest:
    train = study.features[split.train]
    encode = Encoder(train, np.zeros(len(train), bool))
    try:
        forest = IsolationForest(random_state=study.seed).fit(encode(train).dense)
        oddness = [-forest.score_samples(encode(part).dense) for part in _parts(study, split)]
    except ValueError as error:
        return {Key("anomaly"): Failure.of(error)}
    return {Key("anomaly"): np.concatenate(oddness)}
