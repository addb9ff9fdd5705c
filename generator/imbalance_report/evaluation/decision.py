"""The model at the line that the costs set, and at others."""

import numpy as np

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..models.simple_rule import LineScorer
from ..policy.caseload import Caseload
from ..policy.policies import AboveHalf, AboveLine
from ..results import (
    Advice,
    Audit,
    Decision,
    Goal,
    Prices,
    RuleColumn,
    RuleLine,
    SimpleRule,
    Workload,
)
from ..tables.levels import label_of_a_blank
from .advice import Contest
from .cost_evaluator import CostEvaluator
from .operating_points import operating_points
from .repricing import repricings
from .sensitivity import Sensitivity

WORKLOADS = (0.01, 0.02, 0.05, 0.1, 0.2)


def workload(pricing: CostEvaluator, caseload: Caseload) -> list[Workload]:
    """What the most urgent shares of the cases hold, whether or not acting on them pays."""
    depth: Array = caseload.batches.depth(caseload.order)
    return [Workload(share=share, **dict(pricing.counts(depth <= share))) for share in WORKLOADS]


def describe_simple_rule(dataset: Dataset, contest: Contest) -> SimpleRule | None:
    contender, graded, evaluator = contest.contenders.simple, contest.simple, contest.evaluator
    if not (contender and graded and isinstance(rule := contender.scorer, LineScorer)):
        return None
    rows = np.flatnonzero(evaluator.experiment.cv.fold[0] >= 0)
    weights = np.where(dataset.rare[rows], 1, evaluator.experiment.common_weight)
    sizes = np.bincount(
        rule.first_match(dataset.columns, rows), weights, len(rule.lines) + 1
    ).round()
    model = contest.own or contest.model
    saved = model.performance.saved.value
    return SimpleRule(
        **dict(graded.performance),
        lines=[
            RuleLine(conditions=line, cases=size, hit_rate=rate)
            for line, size, rate in zip(rule.lines, sizes, rule.hit_rates, strict=False)
        ],
        excepting=rule.excepting,
        rest_cases=sizes[-1],
        rest_hit_rate=rule.hit_rates[-1],
        columns=[_rule_column(dataset, name) for name in rule.columns],
        keeps=graded.performance.saved.value / saved
        if saved > 0 and not evaluator.goal_only
        else None,
        standing=contest.compare(graded, model),
        meets_goal=graded.meets_goal if evaluator.goal else None,
    )


def _rule_column(dataset: Dataset, name: str) -> RuleColumn:
    learned = dataset.columns[name].type
    return RuleColumn(
        name=name,
        position=dataset.header.index(name),
        numeric=learned.kind == "number",
        blank_label=label_of_a_blank(learned.labels, learned.shares),
    )


def describe_goal(contest: Contest) -> Goal | None:
    goal, choice, model = contest.evaluator.goal, contest.choice, contest.model
    advised = model if choice.action == "goal_out_of_reach" else choice.graded or model
    if not (goal and advised.attained):
        return None
    return Goal(
        min_recall=goal.min_recall,
        min_precision=goal.min_precision,
        attained=advised.attained,
        at_min_precision=advised.at_min_precision,
        binds=isinstance(model.policy, AboveLine),
        others=Sensitivity(contest).other_goals(),
    )


def decide(contest: Contest, prices: Prices, audit: Audit | None) -> tuple[Decision, Advice]:
    contenders, evaluator, model = contest.contenders, contest.evaluator, contest.model
    pricing, caseload = evaluator.pricing, contenders.model.caseload
    answers = audit is not None and audit.kind == "answers"
    advice = contest.advice(prices, (audit.column, answers) if audit else None)
    terms = contest.terms(contenders.model, model.policy, prices, answers)
    decision = Decision(
        **dict(model.performance),
        verdict=contest.choice.verdict,
        modelled=bool(audit or contenders.blend.members),
        baseline=pricing.baseline,
        cost_baseline=pricing.cost(float(pricing.totals.baseline_gain(pricing.reach))),
        cost_nobody=pricing.cost(0),
        cost_everybody=pricing.cost(pricing.totals.gains),
        reach=pricing.reach,
        terms=terms,
        bill=evaluator.bill(model),
        cutoff=model.policy.cutoff(evaluator.costs),
    )
    if not decision.modelled:
        return decision, advice

    sensitivity, amounts = Sensitivity(contest), contest.amounts
    advice = advice.model_copy(update={"holds": sensitivity.holds(advice)})
    details = {
        "blend": contenders.blend.shares,
        "chosen": chosen[1:] if (chosen := contenders.selection.chosen) else None,
        "at_half": evaluator.grade(caseload, AboveHalf(evaluator.capacity)).performance,
        "costs_alone": amounts and amounts.performance.savings,
        "beats_costs_alone": amounts and contest.compare(model, amounts) == "better",
        "ranking": evaluator.rank(caseload.risks[None]),
        "workload": workload(pricing, caseload),
        "other_costs": [] if evaluator.goal_only else sensitivity.other_costs(),
        "other_capacities": sensitivity.other_capacities(),
        "other_success_rates": sensitivity.other_success_rates(),
        "repricings": repricings(contenders, evaluator) if advice.bill else [],
        "verdict_stands": advice.holds,
        "rule_pays": pricing.cheapest_between(decision.bill) if decision.saved.value > 0 else None,
        **operating_points(contenders, model, evaluator),
    }
    return decision.model_copy(update=details), advice
