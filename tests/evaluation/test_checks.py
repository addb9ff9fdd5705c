"""Every finding has a table that raises it, and one that does not."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from imbalance_report.evaluation.checks.model import judge_bands
from imbalance_report.evaluation.checks.time import trend
from imbalance_report.evaluation.metrics import wilson
from imbalance_report.report.text.findings import FINDINGS
from imbalance_report.results import Period, RiskBand
from support import COSTS, analysed, audited, days, noise, notes, pages, table, true_risk

BASE = table(6000)
RISK = true_risk(BASE)
SMALL = table(2000)
RNG = np.random.default_rng(0)


def dated(frame):
    return frame.assign(day=days(len(frame)))


def messy():
    frame = table(1000).assign(customer_id=np.arange(1000) // 2, late=lambda t: t.y)
    frame = pd.concat([frame, frame[frame.y == 0].head(5), frame.head(99).assign(y=None)])
    return analysed(frame, models={"mine": LogisticRegression(C=-1)})


def waves():
    day = np.arange(4000) // 20
    rng = np.random.default_rng(0)
    frame = table(4000).assign(tick=day, weather=rng.normal(size=200)[day])
    frame["y"] = rng.random(4000) < np.where(rng.random(200) < 0.1, 0.6, 0.01)[day]
    return analysed(frame, time="tick", **COSTS)


def by_region(scores, region):
    return audited(BASE.assign(region=region), scores, segment="region", drop="region", **COSTS)


def wide():
    columns = pd.DataFrame(RNG.random((120, 210))).add_prefix("n")
    return analysed(columns.assign(y=np.arange(120) % 2))


def intricate():
    rng = np.random.default_rng(0)
    columns = pd.DataFrame(rng.normal(size=(2000, 40))).add_prefix("n")
    return analysed(
        columns.assign(y=rng.logistic(size=2000) < columns.sum(axis=1) / 4 - 3), **COSTS
    )


TABLES = {
    "plain": lambda: analysed(table(4000), segment="kind", **COSTS),
    "messy": messy,
    "one miss": lambda: audited(
        SMALL.assign(fee=SMALL.b + 50),
        SMALL.y.mask(SMALL.index == SMALL.y.idxmax(), 0),
        cost_miss="fee",
        cost_false_alarm=20,
    ),
    "scarce": lambda: analysed(dated(table(150))),
    "kept leak": lambda: analysed(SMALL.assign(late=SMALL.y), keep="late", **COSTS),
    "perfect": lambda: audited(BASE, BASE.a + 9 * BASE.y, **COSTS),
    "strong": lambda: analysed(table(strength=3, offset=-5), **COSTS),
    "copied": lambda: analysed(pd.concat([SMALL, SMALL[SMALL.y == 1]]), **COSTS),
    "dated": lambda: analysed(dated(SMALL), **COSTS),
    "waves": waves,
    "fading": lambda: audited(
        dated(BASE), RISK.mask(BASE.index > 4300, RNG.random(6000) / 5), **COSTS
    ),
    "one bad spell": lambda: audited(
        dated(BASE), RISK.mask((BASE.index > 3500) & (BASE.index < 4300), 0.15 - RISK / 7), **COSTS
    ),
    "two dates": lambda: audited(BASE.assign(day=BASE.index // 3000), RISK, time="day", **COSTS),
    "vendor": lambda: by_region(RISK, np.resize(["east", "west"], 6000)),
    "inflated": lambda: audited(BASE, RISK**0.4, **COSTS),
    "top band off": lambda: audited(SMALL, (1.28 * true_risk(SMALL)).clip(0, 1), **COSTS),
    "backwards": lambda: audited(BASE, -BASE.a.mask(BASE.index < 9), **COSTS),
    "blind spot": lambda: by_region(RISK.mask(BASE.index < 600, 0), BASE.index < 600),
    "small gap": lambda: by_region(RISK.mask(BASE.index < 30, 0), BASE.index < 160),
    "sample": lambda: audited(
        BASE, RISK, prevalence="0.1%", capacity="0.05%", cost_miss=900, cost_false_alarm=1
    ),
    "noise": lambda: analysed(noise(), cost_miss=120, cost_false_alarm=10),
    "amounts": lambda: analysed(
        table(6000, strength=0.8).assign(b=lambda t: t.b**2 / 30), cost_miss="b", cost_false_alarm=9
    ),
    "large": lambda: analysed(
        table(56_000)[["a", "y"]].assign(y=lambda t: t.y * (t.index % 9 == 0))
    ),
    "unripe": lambda: audited(dated(BASE).assign(y=BASE.y * (BASE.index < 5000)), RISK, **COSTS),
    "small leak": lambda: analysed(
        SMALL.assign(
            kind=SMALL.kind.mask(SMALL.y.cumsum() * SMALL.y > SMALL.y.sum() - 20, "x"),
            b=SMALL.b.mask(SMALL.index == 0),
        ),
        cost_miss="b",
        cost_false_alarm=9,
    ),
    "messages": lambda: analysed(pd.concat([notes(600), notes(600).head(20)]), **COSTS),
    "fading goal": lambda: audited(
        dated(BASE), RISK.mask(BASE.index > 5200, RNG.random(6000) / 20), min_recall=0.5
    ),
    "kinds": lambda: audited(
        BASE.assign(y=BASE.y * (1 + (BASE.a < 0.5))), RISK, positive=[1, 2], **COSTS
    ),
    "wide": wide,
    "intricate": intricate,
}
RAISED_BY = {
    "plain": "enough_cases no_leaks no_copies time_skipped calibrated more_data_unproven",
    "messy": "few_cases rows_without_outcome leaks_set_aside ids_set_aside copies_kept_together "
    "grouped costs_assumed own_estimator_failed more_data_may_help",
    "scarce": "too_few_cases time_unusable calibration_skipped learning_skipped",
    "kept leak": "leaks_kept",
    "perfect": "near_perfect leaks_skipped copies_skipped no_probabilities segments_skipped",
    "strong": "one_column_dominates",
    "copied": "copied_rare_rows",
    "dated": "tested_on_the_future no_decay",
    "waves": "shuffling_flatters rate_drifts",
    "fading": "decay tested_in_time_order",
    "one bad spell": "savings_swing",
    "two dates": "decay_skipped",
    "vendor": "audit_may_have_seen_rows segments_even",
    "inflated": "miscalibrated",
    "top band off": "calibration_doubtful",
    "backwards": "scores_reversed rows_without_score",
    "blind spot": "segment_served_worse",
    "small gap": "segment_may_be_worse",
    "sample": "too_few_common_rows prevalence_applied",
    "noise": "sensitive_to_costs",
    "amounts": "costs_do_the_work",
    "large": "common_rows_sampled",
    "wide": "strongest_columns_used not_rare",
    "unripe": "too_recent",
    "one miss": "amounts_pooled",
    "small leak": "values_set_aside blank_costs",
    "messages": "messages_kept_together",
    "fading goal": "sorts_worse goal_slips",
    "kinds": "kind_missed",
    "intricate": "more_data_helps",
}
# What the plain table raises must be absent from these. All the rest is absent from the plain one.
NOT_RAISED_BY = {
    "enough_cases": "messy",
    "no_leaks": "messy",
    "no_copies": "copied",
    "time_skipped": "dated",
    "calibrated": "inflated",
    "more_data_unproven": "intricate",
    "segment_served_worse": "vendor",
    "one_column_dominates": "intricate",
    "no_decay": "fading",
    "segments_even": "small gap",
    "miscalibrated": "vendor",
    "decay": "one bad spell",
    "tested_on_the_future": "fading",
    "rate_drifts": "dated",
    "shuffling_flatters": "dated",
    "savings_swing": "dated",
}


@cache
def results_of(name):
    return TABLES[name]()


def raised(name):
    return {each.code for each in (*results_of(name).findings, *results_of(name).other_checks)}


@pytest.mark.parametrize("code", FINDINGS)
def test_each_finding(code):
    [name] = [name for name, codes in RAISED_BY.items() if code in codes.split()]
    assert code in raised(name)
    assert code not in raised(NOT_RAISED_BY.get(code, "plain"))


@pytest.mark.parametrize("name", ["messy", "backwards", "blind spot", "waves"])
def test_every_serious_finding_and_warning_is_on_the_summary(name):
    results = results_of(name)
    titles = [FINDINGS[f.code][0] for f in results.findings if f.severity != "note"]
    assert len(titles) > 1
    assert [title for title in titles if title not in pages(results)["index"]] == []


def test_no_decay_is_claimed_against_the_table_of_periods():
    figures = zip((0.15, 0.13, -0.06, 0.06, 0.18), (0.8, 0.8, 0.6, 0.65, 0.7), strict=True)
    periods = [
        Period(start=0, end=0, rows=3000, rare=200, rate=0.07, savings=savings, roc_auc=area)
        for savings, area in figures
    ]
    found = trend(periods, results_of("plain"))
    assert (found.code, found.figures) == ("savings_swing", {"worst": -0.06, "best": 0.18})


def test_the_calibration_warning_quotes_the_band_that_is_acted_on():
    bands = [
        RiskBand(predicted=predicted, observed=wilson(hits, rows), rows=rows)
        for predicted, hits, rows in ((0.011, 160, 8000), (0.05, 50, 1000), (0.35, 11, 100))
    ]
    assert judge_bands(bands, line=0.09).figures == {"predicted": 0.35, "observed": 0.11}
    assert judge_bands(bands[:2], line=0.03).severity == "note"
