"""The analysis from end to end."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..dataset.dataset import Dataset
from ..policy.costs import depth
from ..results import Dummy, Results, Run, Workload
from ..service.rule import Rule
from ..settings import Settings
from ..validation.executor import Crew
from ..validation.experiment import Extras, Study
from ..validation.predictions import Key, Scores, fingerprint
from . import record
from .audit import Audited
from .checks import Evidence, run_checks
from .comparison import compare
from .decision import decide, least_gain, workload
from .evaluator import Grader
from .importance import drivers
from .metrics import Sweep
from .segments import segment
from .timeline import learning_curve, timeline


@dataclass(frozen=True)
class Analysis:
    results: Results
    study: Study
    rule: Rule
    reused: bool


def analyse(
    dataset: Dataset, settings: Settings, extras: Extras, crew: Crew, cache: Path | None = None
) -> Analysis:
    run = record.describe_run(settings)
    study = Study.design(dataset, settings, extras)
    # A user's estimator can change without a trace, so its scores are never stored.
    scores, reused = _scores(study, run, crew, None if extras.models or extras.samplers else cache)
    with threadpool_limits(1):
        results, rule = _judge(dataset, settings, study, scores, run)
    return Analysis(results, study, rule, reused)


def _scores(study: Study, run: Run, crew: Crew, cache: Path | None) -> tuple[Scores, bool]:
    facts = run.versions, study.seed, study.plan.timed, study.probed, study.distinct_rare
    made_for = fingerprint(study.arrays(), facts, study.common_weight) if cache else ""
    if cache and (scores := Scores.load(cache, made_for)):
        return scores, True
    # Imported here because scikit-learn takes a second to load, and a rebuild can do without it.
    from ..validation.fits import fit_all

    scores = fit_all(study, crew)
    if cache:
        scores.save(cache, made_for)
    return scores, False


def _judge(
    dataset: Dataset, settings: Settings, study: Study, scores: Scores, run: Run
) -> tuple[Results, Rule]:
    grader = Grader.prepare(dataset, study, settings)
    ledger = grader.ledger
    members = scores.members()
    names = list(members)
    own = grader.calibrate(
        grader.log_odds(members.values()) if members else np.empty((len(study.rare), 0))
    )
    total = own.final.weights.sum() or 1
    shares = {name: float(w / total) for name, w in zip(names, own.final.weights, strict=True)}

    audited = Audited.find(dataset, grader)
    chosen = audited.calibrated if audited else own
    decision, flags = decide(chosen.risks, grader, shares if members or audited else None)
    audit = None
    if audited:
        own_risks = own.risks if members else None
        audit = audited.judge(settings.scores_cutoff, decision.cutoff, own_risks, grader)

    candidates, rebalancing = compare(scores, grader)
    lessons, doubling = learning_curve(scores, grader)
    always = np.broadcast_to(scores.arrays[Key("dummy")], ledger.rare.shape)
    results = Results(
        run=run,
        data=dataset.profile,
        costs=record.describe_costs(dataset, settings, grader),
        validation=record.describe_validation(dataset, grader),
        dummy=Dummy(**dict(ledger.outcome(always)), roc_auc=Sweep(always, ledger.rare).roc_auc),
        candidates=candidates,
        rebalancing=rebalancing,
        decision=decision,
        audit=audit,
        anomalies=_anomalies(scores, grader),
        drivers=drivers(dataset, scores, names, own.final, grader),
        segments=[segment(name, dataset, flags, grader) for name in dataset.segments],
        timeline=timeline(dataset, scores, chosen.risks, flags, grader),
        learning=lessons,
        findings=[],
        other_checks=[],
    )
    scale = audited.scale if audited else None
    bar = least_gain(ledger, chosen.risks)
    rule = Rule(
        names, grader.log_odds, scale, chosen.final, settings.success_rate, ledger.capacity, bar
    )
    return run_checks(Evidence(results, dataset, doubling)), rule


def _anomalies(scores: Scores, grader: Grader) -> list[Workload]:
    oddness = scores.arrays.get(Key("anomaly"))
    if oddness is None:
        return []
    return workload(grader.ledger, depth(oddness[0, grader.graded], grader.ledger.weights))
