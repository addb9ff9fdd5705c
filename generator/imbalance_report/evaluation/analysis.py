"""The analysis from end to end."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..dataset.dataset import Dataset
from ..policy.caseload import Caseload, queue
from ..policy.policies import AboveHalf
from ..results import Dummy, Results, Run, Workload
from ..settings import Settings
from ..validation.cache import cached_predictions, fingerprint
from ..validation.executor import Executor
from ..validation.experiment import Experiment, OwnEstimators
from ..validation.predictions import Key, Predictions
from . import record
from .advice import Contest
from .audit import describe_audit, rank_offers
from .checks import Subject, run_checks
from .comparison import compare
from .contenders import Contenders
from .decision import decide, describe_goal, describe_simple_rule, workload
from .diagnostics import diagnose
from .evaluator import Evaluator
from .importance import drivers, reliance
from .learning_curve import learning_curve
from .metrics import ThresholdCurve
from .segments import event_kinds, segment
from .timeline import timeline
from .today import describe_today


@dataclass(frozen=True)
class Analysis:
    results: Results
    contest: Contest
    dataset: Dataset
    # What the fits were made for, or None where they are not kept.
    fingerprint: str | None
    reused: bool

    @property
    def experiment(self) -> Experiment:
        return self.contest.evaluator.experiment


def analyse(
    dataset: Dataset,
    settings: Settings,
    own: OwnEstimators,
    executor: Executor,
    cache: Path | None = None,
) -> Analysis:
    run = record.describe_run(settings)
    experiment = Experiment.design(dataset, settings, own)
    made_for = fingerprint(experiment, run.versions) if cache else None
    predictions, reused = cached_predictions(experiment, executor, cache, made_for)
    with threadpool_limits(1):
        evaluator = Evaluator.prepare(dataset, experiment, settings)
        contenders = Contenders.gather(dataset, predictions, evaluator)
        contest = Contest.discreet(contenders, evaluator)
        results = _evaluate(dataset, settings, predictions, contest, run)
    return Analysis(results, contest, dataset, made_for, reused)


def _evaluate(
    dataset: Dataset, settings: Settings, predictions: Predictions, contest: Contest, run: Run
) -> Results:
    contenders, evaluator = contest.contenders, contest.evaluator
    prices = record.describe_costs(dataset, settings, evaluator)
    audit = describe_audit(dataset, contest)
    decision, advice = decide(contest, prices, audit)
    candidates, rebalancing = compare(predictions, contenders.selection, evaluator)
    learning, doubling = learning_curve(predictions, evaluator)
    simple = contest.simple if advice.action == "use_simple_rule" else None
    flags = (simple or contest.in_service[1]).flags
    results = Results(
        run=run,
        data=dataset.profile,
        costs=prices,
        validation=record.describe_validation(dataset, evaluator),
        dummy=_dummy(predictions, evaluator),
        candidates=candidates,
        rebalancing=rebalancing,
        candidates_rate=decision.rate,
        decision=decision,
        advice=advice,
        audit=audit,
        goal=describe_goal(contest),
        simple_rule=describe_simple_rule(dataset, contest),
        today=describe_today(contest),
        offers=rank_offers(contest),
        kinds=event_kinds(dataset, (contest.choice.graded or contest.model).flags, evaluator),
        diagnostics=diagnose(dataset, contest) if decision.modelled else None,
        unsaved_members=[]
        if audit or decision.chosen
        else [n for n in evaluator.experiment.own.models if decision.blend.get(n)],
        anomalies=_anomalies(predictions, evaluator),
        drivers=drivers(dataset, predictions, contenders.blend, evaluator),
        reliance=reliance(predictions, contenders, evaluator),
        segments=[segment(name, dataset, flags, evaluator) for name in dataset.segments],
        timeline=timeline(dataset, predictions, contest),
        learning=learning,
        findings=[],
        other_checks=[],
    )
    return run_checks(Subject(results, dataset, doubling))


def _dummy(predictions: Predictions, evaluator: Evaluator) -> Dummy:
    always = np.broadcast_to(predictions.arrays[Key("dummy")], evaluator.rare.shape).astype(float)
    graded = evaluator.grade(evaluator.caseload(always), AboveHalf(None))
    return Dummy(**dict(graded.performance), roc_auc=ThresholdCurve(always, evaluator.rare).roc_auc)


def _anomalies(predictions: Predictions, evaluator: Evaluator) -> list[Workload]:
    if Key("anomaly") not in predictions.arrays:
        return []
    oddness = predictions.arrays[Key("anomaly")][0, evaluator.graded]
    caseload = Caseload(oddness, evaluator.costs, evaluator.batches, queue(oddness))
    return workload(evaluator.pricing, caseload)
