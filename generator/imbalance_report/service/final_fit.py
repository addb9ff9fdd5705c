"""From an analysis to its saved model: the blend's members are fitted once more, on all rows."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..dataset.new_rows import NewRowReader
from ..dataset.row_digests import RowDigests
from ..errors import InputError
from ..evaluation.analysis import Analysis
from ..evaluation.promise import Promise
from ..models.encoding import Matrix
from ..models.ensemble import Ensemble
from ..models.failures import NotRunError
from ..models.scorers import Blend
from ..models.simple_rule import LineScorer
from ..models.text import fit_together
from ..policy.policies import Matched
from ..settings import Reading
from ..validation.experiment import Experiment, training_rows
from ..validation.predictions import UNTREATED, Key
from .rule import Rule
from .saved_model import SavedModel

# More trees only steady a forest. They are worth their time where it has this share of the blend.
LEADING_SHARE, MORE_TREES = 0.2, 100


def fit_model(analysis: Analysis, reading: Reading, earlier: Path | None = None) -> SavedModel:
    """The members are taken from the `earlier` saved model if only the costs have changed."""
    contest, dataset, results = analysis.contest, analysis.dataset, analysis.results
    fingerprint = analysis.fingerprint
    model: Any = contest.contenders.model.scorer
    scorer: Any = contest.in_service[0].scorer
    scorer = None if scorer is model else scorer
    if isinstance(model, Blend) and model.coef_.any():
        model, chosen = copy(model), contest.contenders.selection.chosen
        fingerprint = fingerprint and f"{fingerprint} {chosen}"
        reused = _reused(earlier, fingerprint) if earlier and analysis.reused else None
        model.ensemble = reused or _fitted(analysis.experiment, model.shares, chosen)
    policy: Any = contest.policy
    success_rate, simple = results.costs.success_rate, None
    if contest.simple and contest.contenders.simple:
        lines, policy_of_lines = contest.contenders.simple.scorer, contest.simple.policy
        assert isinstance(lines, LineScorer) and isinstance(policy_of_lines, Matched)
        reader = NewRowReader.like(dataset, reading, only=lines.columns)
        simple = Rule(reader, lines, None, policy_of_lines, success_rate)
    reader = NewRowReader.like(dataset, reading)
    # Of several vendors, only the best is in service.
    audited = [each.vendor.type for each in contest.contenders.vendors[:1]]
    rule = Rule(replace(reader, audited=audited), model, scorer, policy, success_rate)
    ids = _case_ids(dataset)
    return SavedModel(
        stamp=results.stamp,
        fingerprint=fingerprint,
        rule=rule,
        simple_rule=simple,
        promise=Promise.of(contest),
        meanings=dataset.meanings,
        learned_rows=_learned_rows(dataset, rule.reader, ids),
        learned_ids=RowDigests.of(dataset.columns, ids) if ids else None,
    )


def _case_ids(dataset: Dataset) -> list[str]:
    """A column that only counts the rows starts again in the next file."""
    numbered = (dataset.columns[name] for name in dataset.roles.row_ids)
    return [
        each.type.name
        for each in numbered
        if each.type.kind != "number" or each.values[0] > 1 or (np.diff(each.values) != 1).any()
    ]


def _learned_rows(dataset: Dataset, reader: NewRowReader, ids: list[str]) -> list[RowDigests]:
    """By ID and day, by all that tells rows apart, and by the columns that the rule needs."""
    needed = [each.name for each in (*reader.layout.types, *reader.others)]
    needed += [each.column for each in reader.audited]
    time = [dataset.roles.time] if dataset.roles.time else []
    dated = [*ids, *time] if ids and time and dataset.columns[time[0]].type.kind == "date" else []
    # A blank cost was filled in, and so no longer looks as it did in the file.
    choices = dict.fromkeys(
        tuple(name for name in dict.fromkeys(names) if not dataset.costs.blanks.get(name))
        for names in (dated, [*needed, *dataset.roles.used, *reader.ids, *time], needed)
    )
    return [RowDigests.of(dataset.columns, names) for names in choices if names]


def _reused(earlier: Path, fingerprint: str | None) -> Ensemble | None:
    with suppress(InputError, OSError):
        saved = SavedModel.read(earlier)
        return saved.ensemble if saved.fingerprint == fingerprint else None
    return None


def _fitted(experiment: Experiment, shares: dict[str, float], chosen: Key | None) -> Ensemble:
    # scikit-learn takes a second to load, and a rebuild can do without it.
    from ..models.base_models import BaseModels
    from ..models.estimators import BLENDED, COMPARED, DESIGNS, forest, single_threaded
    from ..models.export import export
    from ..models.samplers import STRATEGIES

    seed, (rows, kept) = experiment.seed, training_rows(experiment.rare, experiment.seed)
    train, rare, groups = experiment.features[rows], experiment.rare[rows], experiment.groups[rows]
    treated = chosen if chosen and chosen.variant != UNTREATED else None
    names = [name for name, share in shares.items() if share and not treated]
    blended = dict(BLENDED)
    if shares.get("forest", 0) >= LEADING_SHARE:
        blended["forest"] = replace(BLENDED["forest"], make=partial(forest, trees=MORE_TREES))
    with single_threaded():
        every = [np.arange(len(rows))]
        texts = [
            fit_together(each[rows], rare, groups, every, seed)[0] for each in experiment.texts
        ]
        if texts:
            train = train.with_text_scores(np.hstack([scores for _, scores in texts]))
        models = BaseModels(seed, experiment.own.models, names, blended).fit(
            train, rare, groups, kept
        )
        views = models.engineer.transform(train)
        members = {
            name: export(estimator, DESIGNS[name], views.select(DESIGNS[name]))
            for name, estimator in models.estimators.items()
            if name in DESIGNS
        }
        if treated:
            new = STRATEGIES[treated.variant](views.plain, rare, seed)
            estimator = COMPARED[treated.model].fit(new.rows, new.rare, seed, new.weights)
            design = DESIGNS["logistic" if new.flattened else treated.model]
            members[treated.model] = export(estimator, design, views.select(design))
            kept = 1.0 if new.balanced else kept
    for name, failure in models.failures.items():
        raise _failed(name, failure.detail)
    own = {
        name: partial(_predict_own, name, estimator)
        for name, estimator in models.estimators.items()
        if name not in members
    }
    return Ensemble([model for model, _ in texts], models.engineer, members, kept, dict(own))


def _predict_own(name: str, estimator: Any, rows: Matrix) -> Array:
    from ..models.estimators import compared, single_threaded

    try:
        with single_threaded():
            return compared({name: estimator})[name].predict(estimator, rows)
    except NotRunError as error:
        raise _failed(name, error.failure.detail) from None


def _failed(name: str, detail: str | None) -> InputError:
    return InputError(f"Your model {name!r} failed ({detail}). Fix it, or leave it out.")
