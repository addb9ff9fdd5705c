"""What could overturn the advice. Each check yields coded findings, or says why it was skipped."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np
from scipy.special import chdtrc

from ..arrays import Array
from ..dataset.dataset import Dataset
from ..models.encoding import MOST_COLUMNS
from ..results import TOO_FEW_CASES, Finding, Period, Results, Severity

ENOUGH_CASES = 100


@dataclass(frozen=True)
class Evidence:
    results: Results
    dataset: Dataset
    # Each fold's gain in average precision from the last doubling of the data.
    doubling: Array


def found(
    code: str, severity: Severity, columns: list[str] | None = None, **figures: float
) -> Finding:
    return Finding(code=code, severity=severity, columns=columns or [], figures=figures)


def _cases(evidence: Evidence) -> Iterator[Finding]:
    results, validation = evidence.results, evidence.results.validation
    cases = min(validation.distinct_rare, validation.tested_rare)
    if validation.distinct_rare <= TOO_FEW_CASES:
        yield found("too_few_cases", "serious", cases=validation.distinct_rare)
    elif cases < ENOUGH_CASES:
        yield found("few_cases", "serious", cases=cases)
    else:
        yield found("enough_cases", "passed", cases=cases)
    if results.data.band == "balanced" and not results.data.prevalence:
        yield found("not_rare", "warning")
    for reason, code in ("no_outcome", "rows_without_outcome"), ("no_score", "rows_without_score"):
        if unknown := results.data.rows_set_aside.get(reason, 0):
            many = unknown > 0.05 * results.data.rows_read
            yield found(code, "serious" if many else "note", rows=unknown)


def _leaks(evidence: Evidence) -> Iterator[Finding]:
    results, kept = evidence.results, evidence.dataset.screened.kept_leaks
    aside = results.data.columns_set_aside
    leaks = [name for name in aside if aside[name] == "leak"]
    if kept:
        yield found("leaks_kept", "serious", kept)
    if leaks:
        yield found("leaks_set_aside", "warning", leaks)
    if not (kept or leaks):
        yield (
            found("no_leaks", "passed")
            if results.data.columns_used
            else found("leaks_skipped", "skipped")
        )
    personal = [
        name for name in evidence.dataset.screened.repeated_ids if aside.get(name) == "group"
    ]
    if ids := [name for name in aside if aside[name] == "identifier" or name in personal]:
        yield found("ids_set_aside", "note", ids)
    area = results.decision.ranking.roc_auc or 0
    if (area >= 0.998 or results.decision.savings.value >= 0.97) and not kept:
        yield found("near_perfect", "serious")
    elif area >= 0.9 and results.drivers and results.drivers[0].importance >= 0.5 and not kept:
        yield found("one_column_dominates", "warning", [results.drivers[0].column])


def _copies(evidence: Evidence) -> Iterator[Finding]:
    data, validation = evidence.results.data, evidence.results.validation
    rare = data.positives - validation.distinct_rare
    common_share = (validation.copies - rare) / (data.rows - data.positives)
    if rare / data.positives > 0.15 + 2 * max(common_share, 0):
        yield found("copied_rare_rows", "warning" if data.prevalence else "serious", rows=rare)
    elif validation.copies:
        yield found("copies_kept_together", "note", rows=validation.copies)
    elif data.columns_used and "no_copies" not in evidence.results.run.options:
        yield found("no_copies", "passed")
    else:
        yield found("copies_skipped", "skipped")
    if validation.group:
        yield found("grouped", "note", [validation.group], groups=validation.groups or 0)


def _time(evidence: Evidence) -> Iterator[Finding]:
    results, column = evidence.results, evidence.dataset.screened.time
    if not (results.timeline and column):
        yield (
            found("time_unusable", "warning", [column])
            if column
            else found("time_skipped", "skipped")
        )
        return
    periods, shuffled = results.timeline.periods, results.timeline.shuffled
    yield found("tested_on_the_future", "note", [column])
    ranked = [period for period in periods if period.roc_auc is not None]
    if len(ranked) < 2:
        yield found("decay_skipped", "skipped")
    elif cut := _decay(ranked):
        before, after = (
            np.mean([p.savings or 0 for p in part]) for part in (ranked[:cut], ranked[cut:])
        )
        yield found("decay", "serious", before=float(before), after=float(after))
    else:
        yield found("no_decay", "passed")
    sizes, cases = np.array([(period.rows, period.rare) for period in periods]).T
    rate = cases.sum() / sizes.sum()
    chi_square = ((cases - sizes * rate) ** 2 / (sizes * rate * (1 - rate))).sum()
    lowest, highest = min(p.rate for p in periods), max(p.rate for p in periods)
    if chdtrc(len(periods) - 1, chi_square) < 0.01 and highest > 1.5 * lowest:
        yield found("rate_drifts", "warning", low=lowest, high=highest)
    if shuffled and shuffled.savings.value > max(
        results.decision.savings.high, results.decision.savings.value + 0.05
    ):
        yield found("shuffling_flatters", "warning", savings=shuffled.savings.value)


def _decay(periods: list[Period]) -> int | None:
    """The first period from which the model sorts cases clearly worse than before."""

    def area(part: list[Period]) -> tuple[float, float]:
        cases = [min(period.rare, period.rows - period.rare) for period in part]
        mean = float(np.average([period.roc_auc or 0 for period in part], weights=cases))
        return mean, max(mean * (1 - mean), 0.02) / (2 * sum(cases))

    drops = {}
    for cut in range(1, len(periods)):
        (before, early_variance), (after, late_variance) = area(periods[:cut]), area(periods[cut:])
        if before - after >= 0.04:
            drops[cut] = (before - after) / np.sqrt(early_variance + late_variance)
    return max((cut for cut in drops if drops[cut] > 2.5), key=drops.__getitem__, default=None)


def _calibration(evidence: Evidence) -> Iterator[Finding]:
    results = evidence.results
    bands = results.decision.ranking.calibration
    if results.decision.verdict == "too_few_cases" or not bands:
        yield found("calibration_skipped", "skipped")
        return
    for band in bands:
        seen = band.observed
        margin = seen.high - seen.value if band.predicted > seen.value else seen.value - seen.low
        # Several bands are tested, so a gap must be well outside the 95% range, and must matter.
        if abs(band.predicted - seen.value) > max(1.5 * margin, 0.25 * band.predicted):
            yield found("miscalibrated", "warning", predicted=band.predicted, observed=seen.value)
            return
    yield found("calibrated", "passed")


def _learning(evidence: Evidence) -> Iterator[Finding]:
    lessons, gains = evidence.results.learning, evidence.doubling
    if not lessons:
        yield found("learning_skipped", "skipped")
        return
    half, full = (lesson.average_precision.mean for lesson in lessons[-2:])
    climbs = full >= max(1.03 * half, half + 0.01)
    if climbs and gains.mean() > 1.5 * gains.std(ddof=1) / np.sqrt(len(gains)):
        yield found("more_data_helps", "note", half=half, full=full)
    elif climbs or evidence.results.validation.tested_rare < ENOUGH_CASES:
        yield found("more_data_may_help", "note")
    else:
        yield found("more_data_unproven", "passed")


def _costs(evidence: Evidence) -> Iterator[Finding]:
    results, decision = evidence.results, evidence.results.decision
    if results.costs.assumed:
        yield found("costs_assumed", "serious")
    span = decision.verdict_stands
    if span and decision.verdict == "use" and ((span.low or 0) > 0.6 or (span.high or 99) < 1.6):
        yield found("sensitive_to_costs", "warning")
    alone = decision.costs_alone
    if alone and alone.value >= 0.5 * decision.savings.value > 0:
        severity: Severity = "warning" if decision.beats_costs_alone else "serious"
        yield found("costs_do_the_work", severity, savings=alone.value)
    if results.data.prevalence:
        yield found("prevalence_applied", "note")


def _segments(evidence: Evidence) -> Iterator[Finding]:
    segments = evidence.results.segments
    if uneven := [each.column for each in segments if any(g.worse for g in each.groups)]:
        advised = evidence.results.decision.verdict in ("use", "uncertain")
        yield found("segment_served_worse", "serious" if advised else "note", uneven)
    elif any(len(each.groups) > 1 for each in segments):
        yield found("segments_even", "passed")
    else:
        yield found("segments_skipped", "skipped")


def _scope(evidence: Evidence) -> Iterator[Finding]:
    results = evidence.results
    if results.validation.common_sampled:
        yield found("common_rows_sampled", "note", rows=results.validation.common_sampled)
    if len(results.data.columns_used) > MOST_COLUMNS:
        yield found("strongest_columns_used", "note", columns_kept=MOST_COLUMNS)
    if results.audit:
        yield found("audit_may_have_seen_rows", "warning")
        if results.audit.reversed:
            yield found("scores_reversed", "warning", [results.audit.column])


# Within a severity, the earlier check matters more.
CHECKS: tuple[Callable[[Evidence], Iterator[Finding]], ...] = (
    _leaks, _copies, _time, _cases, _costs, _scope, _segments, _calibration, _learning,
)  # fmt: skip


def run_checks(evidence: Evidence) -> Results:
    outcomes = [finding for check in CHECKS for finding in check(evidence)]
    outcomes.sort(key=lambda f: (get_args(Severity).index(f.severity), f.code != "too_few_cases"))
    clear = [finding for finding in outcomes if finding.severity in ("passed", "skipped")]
    findings = [finding for finding in outcomes if finding not in clear]
    return evidence.results.model_copy(update={"findings": findings, "other_checks": clear})
