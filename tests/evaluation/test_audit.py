import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, recall_score

import imbalance_report
from imbalance_report import InputError
from support import COSTS, analysed, codes, days, pages, table

BASE = table(6000)
RISK = 1 / (1 + np.exp(3.6 - 1.5 * (BASE.a + 0.6 * (BASE.kind == "west"))))


def audit(scores, labels=BASE.y, **settings):
    return analysed(pd.DataFrame({"y": labels, "s": scores}), scores="s", **COSTS | settings)


def test_probabilities_alone_are_enough():
    results = audit(RISK)
    used, flags = results.audit.as_used, RISK >= 0.5
    assert (used.accuracy, used.recall) == pytest.approx(
        (accuracy_score(BASE.y, flags), recall_score(BASE.y, flags))
    )
    assert used.cost * 6000 == pytest.approx(
        100 * (BASE.y > flags).sum() + 10 * (BASE.y < flags).sum()
    )
    assert results.audit.best_cutoff == pytest.approx(1 / 11, abs=0.02)
    assert results.decision.savings.low > used.savings.high
    assert results.audit.own is None


@pytest.mark.parametrize("scores", [np.exp(20 * RISK), 900 - 500 * RISK], ids=["steep", "falling"])
def test_any_ranking_score_does_as_well(scores):
    results = audit(scores)
    assert results.decision.savings.value == pytest.approx(
        audit(RISK).decision.savings.value, abs=0.02
    )
    assert results.audit.as_used is None
    assert ("scores_reversed" in codes(results)) == (scores.min() > 100)


def test_a_ranking_score_as_used():
    results = audit(900 - 500 * RISK, scores_cutoff=800)
    assert results.audit.as_used.flagged == (RISK >= 0.2).sum()


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("Yes", "No"), (True, False), ("bad", "good")])
def test_answers(yes, no):
    results = audit(np.where(RISK > 0.1, yes, no), np.where(BASE.y, "bad", "good"))
    assert results.audit.kind == "answers"
    assert results.audit.as_used.flagged == results.decision.flagged == (RISK > 0.1).sum()


def test_a_vendor_that_always_says_no():
    results = audit(np.zeros(6000))
    assert (results.audit.as_used.recall, results.decision.verdict) == (0, "do_not_use")
    assert results.audit.as_used.accuracy == results.dummy.accuracy


def test_cases_without_a_score_count_as_not_flagged():
    skipped = (BASE.y == 1) & (BASE.index % 2 == 0)
    frame = pd.DataFrame({"y": BASE.y, "s": RISK.mask(skipped)})
    report = imbalance_report.analyse(frame, "y", scores="s", **COSTS)
    results, flags = report.results, (RISK >= 0.5) & ~skipped
    assert (results.decision.rare, results.audit.unscored) == (BASE.y.sum(), skipped.sum())
    assert results.audit.as_used.recall == pytest.approx(recall_score(BASE.y, flags))
    assert results.decision.recall < 0.5
    assert not report.classifier.predict(frame)[skipped].any()
    assert "count as not flagged" in pages(results)["index"]


def test_unknown_answers_are_refused():
    with pytest.raises(InputError, match="neither numbers nor answers"):
        audit(BASE.kind)


def test_our_own_model_is_compared_and_theirs_is_applied():
    frame = BASE.assign(s=BASE.a + np.random.default_rng(1).normal(0, 2, 6000))
    report = imbalance_report.analyse(frame, "y", scores="s", jobs=1, **COSTS)
    assert "s" not in report.results.data.columns_used
    advice = report.results.advice
    assert (advice.action, advice.reason, advice.column) == ("use_model", "own_model_better", None)
    assert advice.bill.savings == report.results.audit.own.savings
    assert pages(report.results)["index"].startswith("You can do better")
    line = report.results.audit.best_cutoff
    assert report.classifier.predict(pd.DataFrame({"s": [line - 0.05, line + 0.05]})).tolist() == [
        0,
        1,
    ]


def test_answers_about_the_common_outcome():
    results = audit(np.where(RISK > 0.1, 0, 1), np.where(BASE.y, "No", "Yes"))
    assert results.audit.as_used.flagged == (RISK > 0.1).sum()
    assert "scores_reversed" in codes(results)


def test_alerts_that_are_blank_for_no():
    alerts = np.where(RISK > 0.1, "Y", "")
    with pytest.raises(InputError, match="--blank-means-no"):
        audit(alerts)
    used = audit(alerts, blank_means_no=True).audit.as_used
    assert (used.flagged, used.total) == ((RISK > 0.1).sum(), 6000)


@pytest.mark.parametrize(
    "scores",
    [RISK, (900 - 500 * RISK).round(), 1e6 + RISK.round(2)],
    ids=["risk", "falling", "close"],
)
def test_the_printed_cut_off_flags_what_the_classifier_flags(scores):
    frame = pd.DataFrame({"y": BASE.y, "s": scores})
    report = imbalance_report.analyse(frame, "y", scores="s", **COSTS)
    terms = report.results.advice.terms
    followed = scores < terms.line if terms.below else scores > terms.line
    assert report.classifier.predict(frame).tolist() == followed.tolist()
    printed = re.search(r"scores (?:above|below) ([\d,.]+\d)", pages(report.results)["index"])[1]
    assert float(printed.replace(",", "")) == terms.line


def test_a_vendor_is_judged_on_its_own_probabilities():
    inflated = 7 * RISK / (7 * RISK + 1 - RISK)
    assert "miscalibrated" in audit(inflated).advice.caveats
    assert "miscalibrated" not in codes(audit(RISK))


def test_the_advice_weighs_how_it_is_used_today():
    assert audit(RISK).advice.reason == "move_cutoff"
    right = audit(RISK, scores_cutoff=1 / 11)
    assert (right.advice.action, right.advice.reason) == ("use_scores", "saves")
    assert "does about as well" in pages(right)["index"]


def test_todays_cut_off_is_kept_and_applied_when_no_other_does_as_well():
    # The scores were useless at first, so a cut-off that is chosen from the past is too high.
    scores = RISK.mask(BASE.index < 3600, RISK.to_numpy()[::-1])
    frame = pd.DataFrame(
        {
            "y": BASE.y.mask((BASE.index < 1800) & (BASE.index % 4 > 0), 0),
            "s": scores,
            "day": days(6000),
        }
    )
    report = imbalance_report.analyse(frame, "y", scores="s", scores_cutoff=0.12, **COSTS)
    results = report.results
    assert results.advice.action == "keep_current"
    assert results.advice.bill.savings == results.audit.as_used.savings
    assert report.classifier.predict(frame).tolist() == (scores >= 0.12).tolist()
    assert "learned from earlier rows" not in " ".join(pages(results).values())


def test_random_numbers_get_no_trial():
    rngs = map(np.random.default_rng, range(12))
    actions = [audit(rng.random(6000), cost_miss=112).advice.action for rng in rngs]
    assert set(actions) <= {"review_nothing", "review_everything"}
