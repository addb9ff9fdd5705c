"""Checks of how the results change over time."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from ...results import Finding, Period, Results
from ..metrics import wilson
from .subject import Subject, found

# A fall in ROC AUC counts from this size, and this many standard errors, as several cuts are tried.
DECAY, DECAY_ERRORS = 0.04, 2.5
# Keeps a near-perfect ROC AUC from looking free of chance.
LEAST_VARIANCE = 0.02
# Savings that differ by less than this read as the same.
SAVINGS_GAP = 0.05
# The rate drifts if it differs by this factor between periods, and chance would do so that rarely.
DRIFT, DRIFT_CHANCE = 1.5, 0.01


def periods(subject: Subject) -> Iterator[Finding]:
    results, column = subject.results, subject.dataset.roles.time
    if not column:
        yield found("time_skipped", "skipped")
        return
    if not results.timeline:
        yield found("time_unusable", "warning", [column])
        return
    yield found(
        "tested_in_time_order" if results.audit else "tested_on_the_future", "note", [column]
    )
    yield trend(results.timeline.periods, results)
    yield from _goal_slips(results.timeline.periods, results)
    yield from _drift(results.timeline.periods)
    shuffled, savings = results.timeline.shuffled, results.decision.savings
    bar = max(savings.high, savings.value + SAVINGS_GAP)
    if shuffled and shuffled.savings.value > bar and results.advice.bill and not results.goal:
        yield found("shuffling_flatters", "warning", savings=shuffled.savings.value)


def trend(every: list[Period], results: Results) -> Finding:
    """Says only what the table of periods bears out."""
    ranked = [p for p in every if p.roc_auc is not None and p.savings is not None]
    if len(ranked) < 2 or results.advice.too_early:
        return found("decay_skipped", "skipped")
    savings = np.array([period.savings for period in ranked])
    cut = _sorts_worse_from(ranked)
    if results.goal:
        return found("sorts_worse", "serious") if cut else found("no_decay", "passed")
    if cut and savings[cut:].max() < savings[:cut].mean() - SAVINGS_GAP:
        return found("decay", "serious", before=savings[:cut].mean(), after=savings[cut:].mean())
    loses = round(savings.min(), 2) < 0 < savings.mean()
    halves = savings[-1] == savings.min() and savings[-1] < savings[0] / 2 - SAVINGS_GAP
    ends = {"worst": savings.min(), "best": savings.max()}
    if (cut or loses or halves) and np.ptp(savings) > SAVINGS_GAP:
        return found(
            "savings_swing", "warning" if results.advice.follows_decision else "note", **ends
        )
    return found("no_decay", "passed")


def _sorts_worse_from(ranked: list[Period]) -> int | None:
    """The first period from which the model sorts cases clearly worse than before."""

    def area(part: list[Period]) -> tuple[float, float]:
        cases = [min(period.rare, period.rows - period.rare) for period in part]
        mean = float(np.average([period.roc_auc or 0 for period in part], weights=cases))
        return mean, max(mean * (1 - mean), LEAST_VARIANCE) / (2 * sum(cases))

    drops = {}
    for cut in range(1, len(ranked)):
        (before, early_variance), (after, late_variance) = area(ranked[:cut]), area(ranked[cut:])
        if before - after >= DECAY:
            drops[cut] = (before - after) / np.sqrt(early_variance + late_variance)
    clear = (cut for cut in drops if drops[cut] > DECAY_ERRORS)
    return max(clear, key=drops.__getitem__, default=None)


def _goal_slips(every: list[Period], results: Results) -> Iterator[Finding]:
    """A recall that holds over all periods together can still fail in the latest."""
    goal, last = results.goal, every[-1]
    if goal and goal.min_recall and goal.attained.met and last.recall is not None:
        below = wilson(last.recall * last.rare, last.rare).high < goal.min_recall
        if below and results.advice.follows_decision:
            yield found("goal_slips", "serious", recall=last.recall)


def _drift(every: list[Period]) -> Iterator[Finding]:
    sizes, cases = np.array([(period.rows, period.rare) for period in every]).T
    rate = cases.sum() / sizes.sum()
    chi_square = ((cases - sizes * rate) ** 2 / (sizes * rate * (1 - rate))).sum()
    lowest, highest = min(p.rate for p in every), max(p.rate for p in every)
    if chdtrc(len(every) - 1, chi_square) < DRIFT_CHANCE and highest > DRIFT * lowest:
        yield found("rate_drifts", "warning", low=lowest, high=highest)
