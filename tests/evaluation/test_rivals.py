"""Today's practice, several vendors and several kinds of event, against hand-worked figures."""

import numpy as np
import pandas as pd
import pytest

import imbalance_report
from imbalance_report import InputError
from support import COSTS, analysed, audited, dataset, pages, run, table, true_risk

BASE = table(6000)
RISK, RARE = true_risk(BASE), BASE.y == 1
NOISE = np.random.default_rng(1).normal(size=(3, 6000))
WEAK = BASE.a + 2 * NOISE[0] > 2.2


def cost(flags):
    return 100 * (RARE & ~flags).sum() + 10 * (~RARE & flags).sum()


def offered(columns, **settings):
    frame = pd.DataFrame({"y": BASE.y} | columns)
    scores = [name for name in columns if name != "now"]
    return imbalance_report.analyse(frame, "y", scores=scores, **settings)


def test_todays_flags_are_the_baseline_and_no_feature():
    now = BASE.a + NOISE[0] > 1.3
    results = analysed(BASE.assign(now=now), current="now", **COSTS)
    decision, advised, today = results.decision, results.advice.counts, results.today
    assert results.data.columns_set_aside == {"now": "current"}
    assert (decision.verdict, decision.baseline) == ("use", "current")
    assert decision.savings.value == pytest.approx(1 - decision.cost * 6000 / cost(now))
    assert today.performance.caught == (now & RARE).sum()
    assert today.only_other - today.only_today == advised.caught - today.performance.caught
    assert today.more_flagged.value * 6000 == pytest.approx(advised.flagged - now.sum())
    assert "less than today’s practice" in pages(results)["index"]


def test_the_range_is_paired():
    results = audited(BASE.assign(now=RISK > 0.1), RISK, current="now", **COSTS)
    alone = audited(BASE, RISK, **COSTS).decision.saved
    assert results.decision.saved.high - results.decision.saved.low < (alone.high - alone.low) / 3


def test_a_better_hand_rule_is_kept_and_applied(tmp_path):
    frame = BASE.assign(now=np.where(RISK > 0.09, "yes", "no"), a=BASE.a + NOISE[0])
    assert analysed(frame, drop="now", **COSTS).decision.verdict == "use"
    frame.drop(columns="now").to_csv(tmp_path / "new.csv", index=False)
    options = {"out": tmp_path / "out", "apply": tmp_path / "new.csv", "jobs": 1}
    report = imbalance_report.build(frame, "y", current="now", **options, **COSTS)
    assert report.results.advice.action == "keep_current"
    assert report.results.advice.counts.flagged == (RISK > 0.09).sum()
    assert report.classifier.predict(frame).tolist() == (RISK > 0.09).tolist()
    written = pd.read_csv(tmp_path / "out" / "flags.csv")
    assert written.flag.isna().all()
    assert written.probability.notna().all()


def test_beating_a_practice_that_loses_money_takes_no_model():
    now = pd.Series(NOISE[1] > 0)
    results = audited(
        BASE.assign(now=now), NOISE[0], current="now", cost_miss=50, cost_false_alarm=10
    )
    assert results.advice.action == "review_nothing"
    lost = 10 * (now & ~RARE).sum() - 50 * (now & RARE).sum()
    assert results.today.saved.value * 6000 == pytest.approx(lost)
    assert "Against today, the saving is about" in pages(results)["index"]


def test_new_rows_follow_today_when_a_dear_vendor_loses_to_it_and_to_our_model():
    frame = BASE.assign(now=BASE.a + NOISE[1] > 1.3, s=NOISE[0])
    report = imbalance_report.analyse(frame, "y", scores="s", fee=3, current="now", jobs=1, **COSTS)
    assert report.results.advice.reason == "own_model_better"
    assert report.classifier.predict(frame).tolist() == frame.now.tolist()


def test_a_practice_over_the_limit_competes_within_it():
    results = audited(BASE.assign(now=RISK > 0.1), RISK, current="now", capacity="10%", **COSTS)
    assert (results.decision.baseline, results.today.within_limit.flagged) == (
        "current_limited",
        600,
    )
    assert results.today.performance.flagged == (RISK > 0.1).sum()


@pytest.mark.parametrize(
    ("now", "action"),
    [(RISK > 0.075, "keep_current"), (RISK > 0.02, "use_scores"), (RISK > 0.3, "use_scores")],
    ids=["as few flags", "far more flags", "misses the goal"],
)
def test_under_a_goal_today_is_kept_if_it_meets_it_as_cheaply(now, action):
    scores = np.log(RISK) + NOISE[0] / 2
    assert (
        audited(BASE.assign(now=now), scores, current="now", min_recall=0.75).advice.action
        == action
    )


@pytest.mark.parametrize(("now", "said"), [(RISK, "yes or no"), (WEAK.mask(RARE), "is blank in")])
def test_todays_flags_must_be_plain(now, said):
    with pytest.raises(InputError, match=said):
        audited(BASE.assign(now=now), RISK, current="now")


def test_the_best_vendor_is_advised_in_any_order_and_none_is_a_feature():
    frame = BASE.assign(good=RISK, poor=BASE.a + 2 * NOISE[0], now=WEAK)
    results = analysed(frame, scores=["good", "poor"], current="now", **COSTS)
    assert results.data.columns_used == ["a", "b", "kind"]
    assert (results.advice.action, results.advice.column) == ("use_scores", "good")
    standings = {each.column or each.kind: each.standing for each in results.offers}
    assert (standings["poor"], standings["today"]) == ("worse", "worse")
    assert {standings["good"], standings["own"]} == {None, "tie"}
    assert offered({"poor": frame.poor, "good": RISK}, **COSTS).results.advice.column == "good"


def test_a_fee_is_paid_for_every_case_and_can_turn_the_ranking():
    columns = {"dear": RISK, "cheap": BASE.a + NOISE[0]}
    free = offered(columns, **COSTS).results
    report = offered(columns, fee={"dear": 2, "cheap": 0.25}, **COSTS)
    cheap, dear = report.results.offers
    assert (free.advice.column, report.results.advice.column) == ("dear", "cheap")
    assert dear.worth.value == pytest.approx(free.decision.saved.value)
    assert dear.at_best.cost == pytest.approx(free.decision.cost + 2)
    assert dear.as_used.cost == pytest.approx(cost(RISK >= 0.5) / 6000 + 2)
    assert report.results.advice.bill.gain == pytest.approx(cheap.worth.value - 0.25)
    assert report.classifier.predict(pd.DataFrame({"cheap": [-3, 4]})).tolist() == [0, 1]


def test_a_dropped_score_is_no_group():
    assert dataset(BASE.assign(s=RISK.round(3)), drop="s").roles.group is None


def test_a_fee_above_the_worth_is_not_paid():
    assert audited(BASE, RISK, fee=5, **COSTS).advice.action == "review_nothing"


@pytest.mark.parametrize("asked", [COSTS, {"min_recall": 0.8}])
def test_equal_vendors_tie(asked):
    report = offered({"one": BASE.a + NOISE[1] / 2, "two": BASE.a + NOISE[2] / 2}, **asked)
    assert report.results.offers[1].standing == "tie"
    assert "which ties with" in report.headline


def test_each_vendor_has_its_own_cut_off():
    results = offered({"p": RISK, "z": BASE.a}, scores_cutoff=["z=1", "p=0.2"], **COSTS).results
    flagged = {each.column: each.as_used.flagged for each in results.offers}
    assert flagged == {"p": (RISK >= 0.2).sum(), "z": (BASE.a >= 1).sum()}


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"fee": 1, **COSTS}, "which model"),
        ({"fee": "q=1", **COSTS}, "not under --scores"),
        ({"fee": ["p=1", "p=2"], **COSTS}, "twice"),
        ({"fee": "p=1"}, "needs --cost-miss"),
        ({"keep": "p"}, "cannot learn"),
    ],
)
def test_unclear_offers_are_refused(settings, said):
    with pytest.raises(InputError, match=said):
        offered({"p": RISK, "z": BASE.a}, **settings)


@pytest.mark.parametrize(
    "words",
    [
        "build t.csv --target a --target=b",
        "build t.csv --target a --capacity 5% --capacity 6%",
        "publish r --to a --to b",
    ],
)
def test_an_option_with_one_value_is_refused_twice(words, tmp_path):
    done = run(*words.split(), cwd=tmp_path)
    assert (done.returncode, "given twice" in done.stderr) == (2, True)


def test_each_kind_of_event_gets_its_recall():
    kinds = np.where(RARE, np.where(BASE.a < 0.6, "Late", "Charged Off"), "Paid")
    frame = pd.DataFrame({"y": kinds, "s": RISK})
    report = imbalance_report.analyse(
        frame, "y", positive=["late", "Charged Off"], scores="s", min_recall=0.7
    )
    results, flags = report.results, report.classifier.predict(frame) == 1
    assert results.data.positives == RARE.sum()
    assert [(each.label, each.recall.value, each.worse) for each in results.kinds] == [
        (label, pytest.approx(flags[kinds == label].mean()), label == "Late")
        for label in ("Late", "Charged Off")
    ]
    summary = pages(results)["index"]
    assert "“Late” or “Charged Off”" in summary
    assert f"{flags[kinds == 'Late'].mean():.0%} of “Late”" in summary
    with pytest.raises(InputError, match="every label"):
        analysed(frame, positive=["Late", "Charged Off", "Paid"])
