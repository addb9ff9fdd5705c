import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, recall_score

import imbalance_report
from imbalance_report import InputError
from support import COSTS, analysed, codes, table

BASE = table(6000)
RISK = 1 / (1 + np.exp(3.6 - 1.5 * (BASE.a + 0.6 * (BASE.kind == "west"))))


def audit(scores, labels=BASE.y, **settings):
    return analysed(pd.DataFrame({"y": labels, "s": scores}), scores="s", **COSTS, **settings)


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


def test_rows_without_a_score_are_counted():
    assert audit(RISK.mask(BASE.index < 7)).data.rows_set_aside == {"no_score": 7}


def test_unknown_answers_are_refused():
    with pytest.raises(InputError, match="neither numbers nor answers"):
        audit(BASE.kind)


def test_our_own_model_is_compared_and_theirs_is_applied():
    frame = BASE.assign(s=BASE.a + np.random.default_rng(1).normal(0, 2, 6000))
    report = imbalance_report.analyse(frame, "y", scores="s", jobs=1, **COSTS)
    assert "s" not in report.results.data.columns_used
    assert report.results.audit.own_standing == "better"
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
