"""Checks of the model, its costs and how it serves each group."""

from collections.abc import Iterator

import numpy as np

from ...results import ENOUGH_CASES, NO_MODEL, SMALLEST_GROUP, Finding, Results, RiskBand, Severity
from .subject import Subject, found

# A band of risk is off if it misses by this share. As several are tested, the miss must also be
# that many times its 95% margin.
OFF_BY, MARGINS = 0.25, 1.5
# The last doubling of the data helped if average precision rose by this factor and that step.
GAIN_FACTOR, GAIN_STEP = 1.03, 0.01
# It is beyond chance from this many standard errors over the folds.
GAIN_ERRORS = 1.5
# Rough costs are easily off by this factor.
ROUGH_COSTS = 2
# From this share of the savings on, the amounts deserve much of the credit.
MUCH_OF_THE_SAVING = 0.5
# A group of fewer rare cases could be served very badly without it showing.
CASES_TO_COMPARE = 10


def calibration(subject: Subject) -> Iterator[Finding]:
    """An audited model is judged on its own probabilities, not on our corrected ones."""
    results, audit = subject.results, subject.results.audit
    bands = (audit.as_given if audit else results.decision.ranking).calibration
    if audit and audit.kind != "probability":
        yield found("no_probabilities", "skipped")
    elif results.decision.verdict == "too_few_cases" or not bands:
        yield found("calibration_skipped", "skipped")
    else:
        yield judge_bands(bands, results.decision.cutoff or results.costs.break_even)


def judge_bands(bands: list[RiskBand], line: float) -> Finding:
    """Quotes a band that is acted on where it can: one above the line, or else the top one."""

    def gap(band: RiskBand) -> float:
        return abs(band.predicted - band.observed.value)

    def margins(band: RiskBand) -> float:
        seen = band.observed
        margin = seen.high - seen.value if band.predicted > seen.value else seen.value - seen.low
        return gap(band) / margin if margin else np.inf

    off = [band for band in bands if gap(band) > OFF_BY * band.predicted]
    clearly_off = [band for band in off if margins(band) > MARGINS]
    acted_on = [band for band in off if band.predicted > line or band is bands[-1]]
    doubtful = [band for band in acted_on if margins(band) > 1]
    if not (clearly_off or doubtful):
        return found("calibrated", "passed")
    quoted = max((acted_on or clearly_off) if clearly_off else doubtful, key=gap)
    figures = {"predicted": quoted.predicted, "observed": quoted.observed.value}
    if not clearly_off:
        return found("calibration_doubtful", "note", None, **figures)
    return found("miscalibrated", "warning" if acted_on else "note", None, **figures)


def learning(subject: Subject) -> Iterator[Finding]:
    points, gains = subject.results.learning, subject.doubling
    if not points:
        yield found("learning_skipped", "skipped")
        return
    half, full = (point.average_precision.mean for point in points[-2:])
    climbs = full >= max(GAIN_FACTOR * half, half + GAIN_STEP)
    if climbs and gains.mean() > GAIN_ERRORS * gains.std(ddof=1) / np.sqrt(len(gains)):
        yield found("more_data_helps", "note", half=half, full=full)
    elif climbs or subject.results.validation.tested_rare < ENOUGH_CASES:
        yield found("more_data_may_help", "note")
    else:
        yield found("more_data_unproven", "note")


def _prices_a_few_rows(results: Results) -> bool:
    """Whether a leading rule's money would have shown someone's amount, and so is not exact."""
    prices, used = results.costs, results.audit.as_used if results.audit else None
    sizes, today = [], results.today.within_limit if results.today else None
    for rule in filter(None, (results.advice.counts, results.decision, used, today)):
        sizes += [rule.caught, rule.missed] if prices.miss.column or prices.catch.column else []
        sizes += [rule.false_alarms, rule.cleared] if prices.false_alarm.column else []
    return results.advice.bill is not None and any(0 < size < SMALLEST_GROUP for size in sizes)


def costs(subject: Subject) -> Iterator[Finding]:
    results, decision, advice = subject.results, subject.results.decision, subject.results.advice
    if results.costs.assumed and not results.goal:
        yield found("costs_assumed", "serious")
    elif _turns_on_rough_costs(results):
        yield found("sensitive_to_costs", "warning")
    if _prices_a_few_rows(results):
        yield found("amounts_pooled", "warning")
    alone, share = decision.costs_alone, MUCH_OF_THE_SAVING * decision.savings.value
    modelled = advice.follows_decision or advice.action == "use_simple_rule"
    if alone and modelled and alone.value >= share > 0:
        severity: Severity = "warning" if decision.beats_costs_alone else "serious"
        yield found("costs_do_the_work", severity, savings=alone.value)
    if results.data.prevalence:
        yield found("prevalence_applied", "note")


def _turns_on_rough_costs(results: Results) -> bool:
    decision, advice = results.decision, results.advice
    if results.goal and advice.reason != "saves":
        return False
    if advice.follows_decision:
        rough = (o for o in decision.other_costs if 1 / ROUGH_COSTS <= o.setting <= ROUGH_COSTS)
        return decision.verdict == "use" and any(other.verdict != "use" for other in rough)
    span = advice.holds
    if not (span and advice.needs_no_rule):
        return False
    return (span.low or 0) > 1 / ROUGH_COSTS or (span.high or np.inf) < ROUGH_COSTS


def estimators(subject: Subject) -> Iterator[Finding]:
    if failed := sum(each.status == "failed" for each in subject.results.candidates):
        yield found("own_estimator_failed", "warning", candidates=failed)


def kinds(subject: Subject) -> Iterator[Finding]:
    results = subject.results
    in_use = not results.advice.too_early and results.advice.action not in NO_MODEL
    if in_use and any(kind.worse for kind in results.kinds):
        yield found("kind_missed", "warning")


def segments(subject: Subject) -> Iterator[Finding]:
    results = subject.results
    worst = {each.column: group for each in results.segments if (group := each.worst)}
    columns = sorted(worst, key=lambda name: (not worst[name].worse, worst[name].chance))
    if clear := [name for name in columns if worst[name].worse]:
        in_use = not results.advice.too_early and results.advice.action not in NO_MODEL
        yield found("segment_served_worse", "serious" if in_use else "note", clear)
    elif columns:
        yield found("segment_may_be_worse", "note", columns)
    elif results.decision.flagged and any(
        sum(group.rare >= CASES_TO_COMPARE for group in each.groups) > 1
        for each in results.segments
    ):
        yield found("segments_even", "passed")
    else:
        yield found("segments_skipped", "skipped")
