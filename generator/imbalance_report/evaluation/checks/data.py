"""Checks of the rows and columns."""

from collections.abc import Iterator

import numpy as np

from ...models.encoding import MOST_COLUMNS
from ...results import ENOUGH_CASES, Finding, Severity
from ..evaluator import COMMON_ROWS_PER_LIST
from .subject import Subject, found

# With more than this share of the rows missing, the rest may not speak for them.
MANY_ROWS = 0.05
# Honest models rarely reach this ROC AUC, or these savings.
PERFECT_AUC, PERFECT_SAVINGS = 0.998, 0.97
# A column carries "about half" of the saving if no more than this share is left without it.
LEFT_WITHOUT = 0.55
# Rare rows were copied if they repeat this much more than twice as often as the common ones.
COPIED_SHARE = 0.15


def cases(subject: Subject) -> Iterator[Finding]:
    results, validation = subject.results, subject.results.validation
    data, reason = results.data, results.advice.reason
    tested = min(validation.distinct_rare, validation.tested_rare)
    if reason == "too_few_cases":
        yield found("too_few_cases", "serious", cases=validation.distinct_rare)
    elif tested < ENOUGH_CASES:
        yield found("few_cases", "serious", cases=tested)
    else:
        yield found("enough_cases", "passed", cases=tested)
    if reason == "too_few_common_rows" and results.costs.capacity:
        common = validation.tested_rows - validation.tested_rare
        share = common / (data.rows - data.positives)
        wanted = float(f"{COMMON_ROWS_PER_LIST / results.costs.capacity / share:.2g}")
        yield found("too_few_common_rows", "serious", rows=common, wanted=wanted)
    if data.band == "balanced" and not data.prevalence:
        yield found("not_rare", "warning")
    if unknown := data.rows_set_aside.get("no_outcome", 0):
        many = unknown > MANY_ROWS * data.rows_read
        yield found("rows_without_outcome", "serious" if many else "note", rows=unknown)
    if recent := data.rows_set_aside.get("too_recent", 0):
        severity: Severity = "note" if "until" in results.run.options else "warning"
        yield found("too_recent", severity, rows=recent)
    for column, blanks in subject.dataset.costs.blanks.items():
        if blanks:
            yield found(
                "blank_costs",
                "note",
                [column],
                rows=blanks,
                amount=subject.dataset.costs.typical[column],
            )
    if unscored := results.audit and results.audit.unscored:
        # They count as not flagged, so even a few matter if the rare cases are among them.
        yield found("rows_without_score", "warning", rows=unscored)


def leaks(subject: Subject) -> Iterator[Finding]:
    results, roles = subject.results, subject.dataset.roles
    aside, kept = results.data.columns_set_aside, roles.kept_leaks
    leaking = [name for name in aside if aside[name] == "leak"]
    if kept:
        yield found("leaks_kept", "serious", kept)
    if leaking:
        yield found("leaks_set_aside", "warning", leaking)
    if roles.leaking_rows:
        rows = int(np.logical_or.reduce(list(roles.leaking_rows.values())).sum())
        yield found("values_set_aside", "warning", list(roles.leaking_rows), rows=rows)
    if not (kept or leaking or roles.leaking_rows):
        # Never a pass: no test can find every column that is filled in late.
        yield found("no_leaks", "note") if roles.used else found("leaks_skipped", "skipped")
    personal = [name for name in roles.repeated_ids if aside.get(name) == "group"]
    if ids := [name for name in aside if aside[name] == "identifier" or name in personal]:
        yield found("ids_set_aside", "note", ids)
    if kept:
        return
    area = results.decision.ranking.roc_auc or 0
    savings = results.decision.savings.value
    if results.audit and results.audit.own and results.advice.reason == "own_model_better":
        area, savings = results.audit.own_roc_auc or 0, results.audit.own.savings.value
    if area >= PERFECT_AUC or (savings >= PERFECT_SAVINGS and not results.goal_only):
        yield found("near_perfect", "serious")
    reliance, advice = results.reliance, results.advice
    if (
        reliance
        and advice.action in ("use_model", "use_simple_rule", "trial")
        and not advice.column
    ):
        left = max(reliance.savings.value, 0)
        if results.goal and reliance.skill is not None and reliance.skill <= LEFT_WITHOUT:
            yield found("one_column_dominates", "warning", reliance.columns)
        elif advice.bill and not results.goal and left <= LEFT_WITHOUT * advice.bill.savings.value:
            yield found("one_column_dominates", "warning", reliance.columns, savings=left)


def copies(subject: Subject) -> Iterator[Finding]:
    data, validation, dataset = subject.results.data, subject.results.validation, subject.dataset
    rare = data.positives - len(np.unique(dataset.roles.copies[dataset.rare]))
    common_share = (validation.copies - rare) / (data.rows - data.positives)
    if rare / data.positives > COPIED_SHARE + 2 * max(common_share, 0):
        yield found("copied_rare_rows", "warning" if data.prevalence else "serious", rows=rare)
    elif validation.copies:
        yield found("copies_kept_together", "note", rows=validation.copies)
    elif validation.repeated_messages:
        yield found("messages_kept_together", "note", rows=validation.repeated_messages)
    elif data.columns_used and "no_copies" not in subject.results.run.options:
        yield found("no_copies", "passed")
    else:
        yield found("copies_skipped", "skipped")
    if validation.group:
        yield found("grouped", "note", [validation.group], groups=validation.groups or 0)


def scope(subject: Subject) -> Iterator[Finding]:
    results = subject.results
    if results.validation.common_sampled:
        yield found("common_rows_sampled", "note", rows=results.validation.common_sampled)
    if len(results.data.columns_used) > MOST_COLUMNS:
        yield found("strongest_columns_used", "note", columns_kept=MOST_COLUMNS)
    if results.audit:
        yield found("audit_may_have_seen_rows", "warning")
        if results.audit.reversed:
            yield found("scores_reversed", "warning", [results.audit.column])
