"""Whole analyses of tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

import imbalance_report
from support import COSTS, analysed, codes, days, table


def test_the_textbook_trap():
    results = analysed(table(1000).assign(y=np.arange(1000) % 20 == 0))
    dummy = results.dummy
    assert (results.data.imbalance_ratio, dummy.accuracy, dummy.recall, dummy.roc_auc) == (
        19,
        0.95,
        0,
        0.5,
    )
    assert results.costs.assumed
    assert (results.costs.miss.amount, results.decision.cutoff) == (19, 0.05)
    assert {"costs_assumed", "few_cases"} <= codes(results)


@pytest.mark.parametrize("seed", range(3))
def test_the_claim_comes_true_on_new_rows(seed):
    report = imbalance_report.analyse(table(seed=seed), "y", jobs=1, **COSTS)
    fresh = table(50_000, seed=99)
    flags = report.classifier.predict(fresh)
    cost = 100 * (fresh.y > flags).sum() + 10 * (fresh.y < flags).sum()
    decision = report.results.decision
    assert decision.verdict == "use"
    assert (
        decision.savings.low
        < 1 - cost / min(100 * fresh.y.sum(), 10 * (fresh.y == 0).sum())
        < decision.savings.high
    )


def test_the_comparison_and_the_tables_around_the_decision():
    results = analysed(table(4000), **COSTS)
    decision = results.decision
    assert results.rebalancing == "no_gain"
    plain, *treated = (c for c in results.candidates if c.model == "logistic")
    for candidate in treated:
        assert candidate.at_half.savings.value > plain.at_half.savings.value + 0.15
        assert candidate.against_untreated == "tie"
        assert candidate.mean_risk > 3 * plain.mean_risk
        assert candidate.own_cutoff > 3 * plain.own_cutoff
    assert decision.cost * 4000 == pytest.approx(100 * decision.missed + 10 * decision.false_alarms)
    stop = decision.stops[decision.recommended_stop]
    assert (stop.at, stop.caught, stop.false_alarms) == (
        1 / 11,
        decision.caught,
        decision.false_alarms,
    )
    assert [load.flagged for load in decision.workload] == [40, 80, 200, 400, 800]
    break_even = 10 * decision.false_alarms / decision.caught / 100
    assert decision.rule_pays.low == pytest.approx(break_even)
    assert [driver.column for driver in results.drivers][:2] == ["a", "kind"]
    assert [point.rare for point in results.learning][-1] == round(0.8 * results.data.positives)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_with_a_many_level_category_are_not_used(seed):
    rng = np.random.default_rng(seed)
    frame = table(strength=0, offset=-2.4, seed=seed + 10).assign(
        shop=rng.integers(300, size=2000).astype(str) + "x"
    )
    results = analysed(frame, **COSTS)
    assert results.decision.verdict != "use"
    assert np.mean([c.roc_auc for c in results.candidates]) == pytest.approx(0.5, abs=0.06)


def test_copied_rare_rows_do_not_flatter():
    frame = table(strength=0, offset=-3.3)
    frame = pd.concat([frame, *[frame[frame.y == 1]] * 5], ignore_index=True)
    results = analysed(frame)
    assert results.decision.verdict != "use"
    assert "copied_rare_rows" in codes(results)
    assert analysed(frame, no_copies=True).decision.savings.value > 0.5


def test_a_returning_customer_does_not_flatter():
    people = table(400, strength=0, offset=-1.8)
    frame = people.loc[people.index.repeat(6)].reset_index(names="customer_id")
    frame["c"] = np.random.default_rng(5).normal(size=len(frame))
    assert analysed(frame).decision.verdict != "use"
    assert analysed(frame, no_group=True).decision.savings.value > 0.5


def test_a_pattern_that_turns_round_is_found():
    frame = table(5000).assign(day=days(5000))
    frame.loc[3700:, "a"] *= -1
    results = analysed(frame, **COSTS)
    assert {"decay", "tested_on_the_future"} <= codes(results)
    periods = results.timeline.periods
    assert sum(period.rows for period in periods) == 5000
    assert sum(period.rows for period in periods[1:]) == results.decision.total
    assert periods[-1].savings < 0.1 < 0.3 < periods[1].savings
    assert "decay" not in codes(analysed(table(5000).assign(day=days(5000)), **COSTS))


def test_cases_that_cluster_by_day_flatter_only_shuffled_folds():
    rng = np.random.default_rng(0)
    day = np.arange(4000) // 20
    frame = table(4000).assign(tick=day, weather=rng.normal(size=200)[day])
    frame["y"] = rng.random(4000) < np.where(rng.random(200) < 0.1, 0.6, 0.01)[day]
    results = analysed(frame, time="tick", **COSTS)
    assert results.decision.verdict != "use"
    assert "shuffling_flatters" in codes(results)


def test_an_enriched_sample_is_reweighted():
    world = table(150_000, offset=-5.8)
    sample = pd.concat([world[world.y == 1].head(600), world[world.y == 0].head(2400)])
    costs = {"cost_miss": 500, "cost_false_alarm": 10}
    report = imbalance_report.analyse(sample, "y", prevalence=world.y.mean(), jobs=1, **costs)
    decision, flags = report.results.decision, report.classifier.predict(world)
    assert decision.rare / decision.total == pytest.approx(world.y.mean(), rel=1e-3)
    assert decision.precision == pytest.approx(world.y[flags == 1].mean(), rel=0.15)
    assert decision.flagged / decision.total == pytest.approx(flags.mean(), rel=0.15)
    assert report.classifier.predict_proba(world)[:, 1].mean() == pytest.approx(
        world.y.mean(), rel=0.15
    )


def test_all_the_cost_options_work_together():
    options = {"cost_catch": 5, "success_rate": "80%", "capacity": "3%", "prevalence": "4%"}
    report = imbalance_report.analyse(
        table(4000), "y", cost_miss="b", cost_false_alarm=2, jobs=1, **options
    )
    decision = report.results.decision
    assert "b" not in report.results.data.columns_used
    assert decision.flagged / decision.total == pytest.approx(0.03, abs=0.001)
    assert report.classifier.predict(table(1000, seed=1)).sum() == 30
    costs = [other.cost for other in decision.other_capacities]
    assert costs == sorted(costs, reverse=True)


@pytest.mark.parametrize("cases", [1, 2, 6, 30])
def test_very_few_cases(cases):
    frame = table(400).assign(y=np.arange(400) < cases)
    frame.loc[frame.y, "a"] += 2.5
    results = analysed(frame, keep="a")
    assert results.decision.verdict == "too_few_cases"
    assert results.findings[0].code == "too_few_cases"
    assert results.anomalies[-1].flagged == 80
    smote = next(c for c in results.candidates if c.strategy == "smote")
    assert smote.reason == {1: "one_class", 30: None}.get(cases, "too_few_neighbours")


@pytest.mark.parametrize(("offset", "positive"), [(-0.3, None), (-3.6, 0)])
def test_balanced_classes_or_a_majority_label(offset, positive):
    results = analysed(table(offset=offset), positive=positive)
    assert "not_rare" in codes(results)
    assert {c.reason for c in results.candidates if c.strategy != "none"} == {"not_rare"}
    assert results.dummy.recall == (positive == 0)
