"""The rule that is graded is the one that is printed and run on new rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import imbalance_report
from imbalance_report.dataset.cases import Cases
from imbalance_report.service.rule import Rule
from support import COSTS, analysed, analysis, audited, days, noise, pages, table, true_risk

BASE = table(3000).assign(day=days(3000), s=lambda t: true_risk(t).round(2))


class HeldOut:
    """Hands the held-out risks to the code that serves new rows."""

    def read(self, cases):
        return cases.scores

    def predict(self, risks):
        return risks


@settings(max_examples=30)
@given(
    miss=st.sampled_from([30, 100, 400, "b"]),
    catch=st.sampled_from([0, 8]),
    success=st.sampled_from([1, 0.6]),
    capacity=st.sampled_from([None, 0.03, 0.125, 0.6]),
    volume=st.sampled_from([None, 7, 150, 40_000]),
    prevalence=st.sampled_from([None, 0.03]),
    timed=st.booleans(),
    audit=st.booleans(),
)
def test_the_policy_on_the_held_out_risks_gives_the_reports_counts(
    miss, catch, success, capacity, volume, prevalence, timed, audit
):
    done = analysis(
        BASE,
        cost_miss=miss,
        cost_false_alarm=10,
        cost_catch=catch,
        success_rate=success,
        capacity=capacity,
        volume=volume,
        prevalence=prevalence,
        drop=["b"] * (miss != "b") + ["s"] * (not audit) + ["day"] * (not timed),
        scores="s" if audit else None,
    )
    contest, results = done.contest, done.results
    for contender, graded, counts in (
        (contest.contenders.model, contest.model, results.decision),
        (contest.choice.contender, contest.choice.graded, results.advice.counts),
    ):
        if contender is None:
            continue
        cases, rare = contender.caseload, contest.evaluator.rare
        flags, weights = graded.policy.predict(cases), cases.batches.weights
        assert (flags & rare).sum() == counts.caught
        assert round(weights[flags & ~rare].sum()) == pytest.approx(counts.false_alarms, abs=1)
        assert weights[flags].sum() <= (capacity or 1) * weights.sum() + 1e-6

    # Worked out apart from the policy: each batch's best cases that pay, as many as fit.
    cases, flags = contest.contenders.model.caseload, contest.model.flags
    amounts = BASE.b.to_numpy()[contest.evaluator.graded] if miss == "b" else miss
    gains = cases.risks * (success * amounts - catch) - (1 - cases.risks) * 10
    assert (gains[flags] > 0).all()
    served = Rule(None, HeldOut(), None, contest.model.policy, success)
    for batch in np.unique(cases.batches.of_row)[:20]:
        rows = cases.batches.of_row == batch
        assert gains[rows & flags].min(initial=np.inf) >= gains[rows & ~flags].max(initial=0) - 1e-9
        if prevalence:
            continue
        if places := int((capacity or 1) * rows.sum() + 1e-6):
            assert flags[rows].sum() == min(places, (gains[rows] > 1e-9).sum())
        new = Cases(np.empty(rows.sum()), [], cases.risks[rows], list(cases.costs[rows].amounts))
        assert sorted(gains[rows][served.predict(new)[1]]) == sorted(gains[rows & flags])
    if capacity and not prevalence and volume in (7, 150):
        assert results.costs.batch == np.median(cases.batches.sizes) == volume


@pytest.mark.parametrize("rule", [False, True], ids=["quieter batch", "yes/no rule"])
def test_the_list_fills_the_capacity_whenever_that_many_pay(rule):
    frame, new = table(4000).assign(day=days(4000)), table(600, seed=1).assign(day=days(600))
    new["a"] *= 0.7
    if rule:
        frame, new = (
            each.assign(s=each.a > 0.6).drop(columns=["a", "b", "kind"]) for each in (frame, new)
        )
    options = {"cost_miss": 400, "cost_false_alarm": 10, "capacity": "10%", "jobs": 1}
    report = imbalance_report.analyse(frame, "y", scores="s" if rule else None, **options)
    assert report.results.decision.flagged_share == pytest.approx(0.1, abs=0.002)
    assert report.classifier.predict(new).sum() == 60


def test_the_figures_are_for_batches_of_the_volume():
    frame = table(20_000)
    whole, small = (
        audited(frame, frame.a, capacity="5%", volume=volume, **COSTS) for volume in (None, 20)
    )
    best_of_each = frame.groupby(frame.index // 20).a.idxmax()
    assert small.decision.caught == pytest.approx(frame.y[best_of_each].sum(), rel=0.08)
    assert small.decision.caught < 0.9 * whole.decision.caught
    assert "tested in batches of 20 cases" in pages(small)["line"]


def test_each_period_has_its_own_capacity_and_the_printed_rule_says_so():
    frame = table(5000).assign(day=days(5000))
    frame.loc[4300:, "a"] += 1.5
    done = analysis(
        frame[["y", "a", "day"]], scores="a", capacity="6%", cost_miss=400, cost_false_alarm=5
    )
    flags = done.contest.model.flags
    assert [flags[rows].sum() for rows in done.contest.evaluator.folds[0]] == [
        int(0.06 * period.rows) for period in done.results.timeline.periods[1:]
    ]
    for page in "index", "line":
        assert "In each batch, flag the" in pages(done.results)[page]
        assert "Flag every case" not in pages(done.results)[page]


def test_a_list_that_is_always_full_has_a_range_to_match():
    """Its length does not vary, so only what is in it does: here 200 draws of a one in two."""
    rng = np.random.default_rng(0)
    frame = table(20_000).assign(a=np.arange(20_000) % 10 == 0)
    frame["y"] = rng.random(20_000) < np.where(frame.a, 0.5, 0.001)
    saved = audited(frame, frame.a, capacity="1%", cost_miss=15, cost_false_alarm=1).decision.saved
    exact = 2 * 1.96 * 16 * np.sqrt(200 * 0.25) / 20_000
    assert saved.high - saved.low == pytest.approx(exact, rel=0.2)


def test_cases_that_come_in_waves_widen_the_range():
    rng = np.random.default_rng(0)
    wave = np.arange(12_000) // 200
    frame = table(12_000).assign(day=days(12_000))
    scores = frame.a * np.where(rng.random(60) < 0.35, 0, 1)[wave]
    waves, mixed = (
        audited(frame, scores, no_time=shuffled, **COSTS).decision.savings
        for shuffled in (False, True)
    )
    assert waves.high - waves.low > 1.7 * (mixed.high - mixed.low)


def test_a_sample_too_small_for_the_list_gets_no_advice_and_a_range_of_false_alarms():
    frame = table(4000, strength=4, offset=-7)
    options = {"cost_miss": 120, "cost_false_alarm": 5, "prevalence": "0.172%", "volume": 142_000}
    short = audited(frame, frame.a, capacity="0.028%", **options)
    assert (short.advice.action, short.advice.reason) == ("collect_more", "too_few_common_rows")
    assert short.decision.verdict != "use"
    assert "false alarms could be anywhere from 0 to 40" in pages(short)["index"]
    longer = audited(frame, frame.a, capacity="2%", **options)
    alarms = longer.advice.false_alarms
    assert longer.advice.action == "use_scores"
    assert alarms.low < 0.8 * alarms.value < 1.2 * alarms.value < alarms.high
    assert "false alarms could be anywhere from" in pages(longer)["index"]


def test_seven_customers_are_seven_cases():
    who = np.arange(3000) // 20
    frame = table(3000).assign(customer_id=who, y=who < 7)
    results = analysed(frame.assign(a=frame.a + 2.5 * frame.y), group="customer_id", **COSTS)
    assert (results.decision.verdict, results.validation.distinct_rare) == ("too_few_cases", 7)
    assert "140. They repeat or belong together, so they count as 7" in pages(results)["index"]
    assert "copied_rare_rows" not in results.advice.caveats


@pytest.mark.parametrize(
    ("options", "action", "flagged"),
    [
        ({"cost_miss": 135}, "review_nothing", 0),
        ({"cost_miss": 160}, "review_everything", 500),
        ({"cost_miss": 160, "capacity": "10%"}, "review_everything", 50),
    ],
)
def test_under_do_not_use_the_flags_follow_the_advice(tmp_path, options, action, flagged):
    noise(500, seed=9).to_csv(tmp_path / "new.csv", index=False)
    options |= {"cost_false_alarm": 10, "out": tmp_path, "apply": tmp_path / "new.csv", "jobs": 1}
    frame = noise().assign(y=lambda t: t.y | ((t.a > 2) & (t.index % 9 == 0)))
    report = imbalance_report.build(frame, "y", **options)
    flags = pd.read_csv(tmp_path / "flags.csv")
    assert (report.results.decision.verdict, report.results.advice.action) == ("do_not_use", action)
    assert flags.flag.sum() == flagged
    assert flags.probability.mean() == pytest.approx(frame.y.mean(), abs=0.01)


@pytest.mark.parametrize(
    ("frame", "verdict"),
    [(table(700, strength=0.7, offset=-2.8), "uncertain"), (table(250), "too_few_cases")],
    ids=["uncertain", "too few"],
)
def test_until_it_is_disproved_the_flags_stay_the_models(frame, verdict):
    report = imbalance_report.analyse(frame, "y", jobs=1, **COSTS)
    flags, risks = report.classifier.predict(frame), report.classifier.predict_proba(frame)[:, 1]
    assert report.results.decision.verdict == verdict
    assert flags.any()
    assert flags.tolist() == (risks > 1 / 11).tolist()


def test_where_the_amounts_do_the_work_they_are_the_rule():
    frame = noise(6000, offset=-2.3).assign(b=lambda t: (t.b**2 / 100).round(2))
    costs = {"cost_miss": "b", "cost_false_alarm": 9, "cost_catch": 2, "success_rate": 0.8}
    report = imbalance_report.analyse(frame, "y", jobs=1, **costs)
    advice, rate = report.results.advice, frame.y.mean()
    line = (9 * (1 - rate) / rate + 2) / 0.8
    above = frame.b > line
    assert (advice.action, report.results.decision.verdict) == ("by_amount", "do_not_use")
    assert (advice.counts.flagged, advice.counts.caught) == (above.sum(), frame.y[above].sum())
    assert report.classifier.predict(frame).tolist() == above.tolist()
    assert report.headline.startswith(f"Review amounts above {int(100 * line) / 100}:")
    assert pages(report.results)["index"].startswith("No model needed")


def test_in_batches_too_small_for_one_place_the_printed_line_is_the_bar():
    frame = table(6000)[["a", "y"]]
    options = {"scores": "a", "capacity": "1%", "volume": 50, **COSTS}
    report = imbalance_report.analyse(frame, "y", **options)
    line = report.results.advice.terms.line
    assert (frame.a > line).mean() == pytest.approx(0.01, abs=0.003)
    assert "Take only the most urgent one from each batch of 50" in pages(report.results)["index"]
    for start in range(0, 1500, 50):
        batch = frame[start : start + 50]
        assert report.classifier.predict(batch).sum() == (batch.a.max() > line)


def test_places_are_whole_and_the_rule_says_how_many():
    frame = table(6000)
    results = audited(frame, frame.a, capacity="3%", volume=50, **COSTS)
    assert results.decision.flagged == 6000 / 50
    assert "In a batch of 50, that is at most 1." in pages(results)["index"]
