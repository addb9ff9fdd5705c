"""Goals in place of costs, and beside them."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import imbalance_report
from imbalance_report import InputError
from imbalance_report.evaluation.goals import GoalTest
from imbalance_report.policy.caseload import Batches, Caseload
from imbalance_report.policy.costs import Costs
from support import COSTS, analysed, audited, codes, days, noise, pages, table, true_risk

BASE = table(6000)
RISK = true_risk(BASE)


def fitted(risks, rare, recall=None, precision=None, capacity=None, miss=None, groups=None):
    rows = np.arange(len(rare))
    test = GoalTest(
        recall, precision, miss is not None, rare, 1, [rows if groups is None else groups]
    )
    costs = Costs(np.array(9 if miss is None else miss, float), np.array(1.0), np.array(0.0))
    cases = Caseload(risks, costs, Batches.one(np.ones(len(rare))))
    found = test.fit(cases, capacity)
    return found.policy.predict(cases), found.attained


# 200 rare rows, with four common ones after each, in falling order of risk.
LADDER, EVERY_FIFTH = np.repeat(np.geomspace(0.5, 1e-5, 200), 5), np.arange(1000) % 5 == 0


def test_a_goal_of_90_percent_on_200_cases_allows_14_misses():
    assert binom.cdf(14, 200, 0.1) < 0.1 < binom.cdf(15, 200, 0.1)
    flags, attained = fitted(LADDER, EVERY_FIFTH, recall=0.9)
    assert ((EVERY_FIFTH & ~flags).sum(), flags.sum(), attained.met) == (14, 930, True)
    assert binom.cdf(14, 200, 1 - attained.recall) == pytest.approx(0.1)


def test_cases_that_are_missed_together_need_a_wider_margin():
    flags, _ = fitted(LADDER, EVERY_FIFTH, recall=0.8, groups=np.arange(1000) // 25)
    assert flags.sum() > fitted(LADDER, EVERY_FIFTH, recall=0.8)[0].sum() + 25


def test_a_precision_goal_takes_the_most_catches():
    rare = (np.arange(1000) < 100) | (np.arange(1000) % 10 == 0)
    flags, attained = fitted(np.repeat(np.geomspace(0.5, 1e-3, 100), 10), rare, precision=0.7)
    # 103 right of 130 passes, and 104 of 140 does not.
    assert binom.sf(102, 130, 0.7) < 0.1 < binom.sf(103, 140, 0.7)
    assert (flags.sum(), attained.met) == (130, True)


@settings(max_examples=40)
@given(
    st.integers(0, 999),
    st.sampled_from([None, 0.5, 0.9]),
    st.sampled_from([0.15, 0.4]),
    st.sampled_from([None, 0.3]),
    st.sampled_from([None, "fixed", "by row"]),
)
def test_a_goal_that_is_called_met_held_on_the_tested_rows(
    seed, recall, precision, capacity, costs
):
    rng = np.random.default_rng(seed)
    risks = rng.beta(0.3, 2, 1500)
    rare = rng.random(1500) < risks
    miss = {None: None, "fixed": 3, "by row": rng.gamma(1, 5, 1500)}[costs]
    flags, attained = fitted(risks, rare, recall, precision, capacity, miss)
    assert flags.mean() <= (capacity or 1)
    assert attained.recall <= flags[rare].mean()
    assert attained.precision <= rare[flags].mean()
    assert attained.met == (attained.recall >= (recall or 0) and attained.precision >= precision)


def test_without_costs_there_is_workload_and_no_money():
    report = imbalance_report.analyse(BASE, "y", min_recall="90%", currency="EUR", jobs=1)
    results, texts = report.results, pages(report.results)
    assert (results.advice.action, results.advice.bill) == ("use_model", None)
    assert "costs_assumed" not in codes(results)
    assert "The workload is" in texts["index"]
    del texts["analysts"]
    assert not re.search(r"(?i)€|\bsav(es|ing)|so few cases", " ".join(texts.values()))
    fresh = table(60_000, seed=1)
    flags = report.classifier.predict(fresh) == 1
    assert 0.9 < flags[fresh.y == 1].mean() < 0.94
    printed = float(re.search(r"risk is above ([\d.]+)%", texts["index"])[1]) / 100
    assert (flags == (report.classifier.predict_proba(fresh)[:, 1] > printed)).all()


def test_with_costs_it_is_the_cheapest_rule_that_meets_the_goal():
    free = audited(BASE, RISK, **COSTS)
    easy, hard = (audited(BASE, RISK, min_recall=goal, **COSTS) for goal in (0.5, 0.95))
    assert (easy.goal.binds, easy.decision.cutoff) == (False, free.decision.cutoff)
    assert hard.goal.binds
    assert hard.decision.recall > 0.95 > free.decision.recall
    assert hard.decision.cost > free.decision.cost


def test_a_goal_can_cost_more_than_doing_nothing():
    results = audited(BASE, RISK, min_recall=0.9, cost_miss=20, cost_false_alarm=10)
    assert (results.advice.action, results.advice.bill.saved.high < 0) == ("use_scores", True)
    assert re.search(r"That costs about [\d,]+ more .* The extra cost is", pages(results)["index"])


@pytest.mark.parametrize(
    ("goal", "term"), [("min_recall", "sure_risk"), ("min_precision", "least_risk")]
)
def test_with_costs_by_row_the_printed_rule_is_the_one_in_service(goal, term):
    frame = pd.DataFrame({"y": BASE.y, "s": RISK, "b": BASE.b})
    asked = {goal: 0.85 if goal == "min_recall" else 0.35, "cost_miss": "b", "cost_false_alarm": 10}
    report = imbalance_report.analyse(frame, "y", scores="s", **asked)
    risks, line = (
        report.classifier.predict_proba(frame)[:, 1],
        getattr(report.results.advice.terms, term),
    )
    pays = risks * frame.b > (1 - risks) * 10
    followed = pays | (risks > line) if term == "sure_risk" else pays & (risks > line)
    assert report.classifier.predict(frame).tolist() == followed.tolist()
    assert report.results.advice.counts.flagged == followed.sum()


@pytest.mark.parametrize(
    ("asked", "nearest"),
    [
        ({"min_precision": 0.95}, "min_precision"),
        ({"min_recall": 0.9, "capacity": 0.1}, "min_recall"),
        ({"min_recall": 0.8, "min_precision": 0.5}, "min_precision"),
    ],
)
def test_out_of_reach_names_a_goal_that_is_not(asked, nearest):
    results = audited(BASE, RISK, **asked)
    assert results.advice.action == "goal_out_of_reach"
    offered = re.search(r"can promise \D+([\d.]+%)", pages(results)["index"])[1]
    assert audited(BASE, RISK, **asked | {nearest: offered}).goal.attained.met
    higher = f"{float(offered[:-1]) + 2}%"
    assert not audited(BASE, RISK, **asked | {nearest: higher}).goal.attained.met


def test_noise_is_not_recommended_for_a_goal():
    assert analysed(noise(), min_recall=0.9).advice.action == "review_everything"
    results = analysed(noise(), min_precision=0.3)
    assert (results.advice.action, results.advice.counts.flagged) == ("goal_out_of_reach", 0)


def test_yes_or_no_answers_meet_a_goal_whole_or_not_at_all():
    results = audited(BASE, RISK > 0.1, min_recall=0.5)
    assert results.decision.flagged == (RISK > 0.1).sum()


def test_the_real_rate_counts_in_the_precision():
    results = audited(BASE, RISK, min_precision=0.2, prevalence=0.02)
    assert 0.2 < results.decision.precision < 0.3


def test_a_capacity_can_be_a_count():
    frame = BASE.assign(day=days(6000))
    counted = audited(frame, RISK, capacity=40, volume=300, period="day", **COSTS)
    assert counted.costs.places == 40
    assert counted.decision == audited(frame, RISK, capacity=40 / 300, volume=300, **COSTS).decision
    assert "40 per 300 cases a day" in pages(counted)["index"]
    with pytest.raises(InputError, match="needs a --volume"):
        audited(BASE, RISK, capacity=40)
    with pytest.raises(InputError, match="one case or all"):
        audited(BASE, RISK, capacity=1, volume=400)
