"""The clinical measures, against hand-worked values and scikit-learn's."""

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from imbalance_report.evaluation.diagnostics import net_benefit
from imbalance_report.evaluation.metrics import wilson
from support import COSTS, analysis, audited, table, true_risk

BASE = table(6000)
RISK = true_risk(BASE)


def test_net_benefit_by_hand():
    """Of 100, 10 are ill. The test finds 6 of them, and 9 who are not."""
    rows = np.arange(100)
    ill, positive = rows < 10, (rows >= 4) & (rows < 19)
    assert net_benefit(positive, ill, 1, 0.2) == pytest.approx(0.06 - 0.09 / 4)
    assert net_benefit(rows >= 0, ill, 1, 0.2) == pytest.approx(0.1 - 0.9 / 4)
    assert net_benefit(positive, ill, 2, 0.2) == pytest.approx((6 - 18 / 4) / 190)


def test_the_decision_curve_is_that_of_the_held_out_risks():
    done = analysis(BASE[["y"]].assign(s=RISK, now=RISK > 0.3), scores="s", current="now", **COSTS)
    found, risks, ill = (
        done.results.diagnostics,
        done.contest.contenders.model.caseload.risks,
        BASE.y == 1,
    )
    for curve, treated in (
        (found.net_benefit, lambda t: risks >= t),
        (found.net_benefit_of_all, lambda t: risks >= 0),
        (found.net_benefit_today, lambda t: RISK > 0.3),
    ):
        assert len(curve) == 20
        for t, benefit in curve:
            by_hand = (treated(t) & ill).mean() - (treated(t) & ~ill).mean() * t / (1 - t)
            assert benefit == pytest.approx(by_hand)


def test_the_four_shares_have_about_wilsons_ranges():
    results = audited(BASE, RISK, **COSTS)
    found, rule = results.diagnostics, results.decision
    for interval, hits, trials in (
        (found.sensitivity, rule.caught, rule.rare),
        (found.specificity, rule.cleared, rule.common),
        (found.positive_predictive_value, rule.caught, rule.flagged),
        (found.negative_predictive_value, rule.cleared, rule.cleared + rule.missed),
    ):
        exact = wilson(hits, trials)
        assert interval.value == pytest.approx(exact.value)
        assert interval.high - interval.low == pytest.approx(exact.high - exact.low, rel=0.15)


def test_a_vendors_roc_auc_and_slope():
    extreme = expit(2 * logit(RISK) + 2)
    found, rng = audited(BASE, extreme, **COSTS).diagnostics, np.random.default_rng(0)

    def measures(rows):
        odds, y = logit(extreme.clip(1e-6, 1 - 1e-6).to_numpy()[rows]), BASE.y.to_numpy()[rows]
        fit = LogisticRegression(C=1e9, tol=1e-8).fit(odds[:, None], y)
        return roc_auc_score(y, odds), fit.coef_[0, 0]

    exact = measures(slice(None))
    spreads = np.std([measures(rng.integers(6000, size=6000)) for _ in range(80)], axis=0)
    pairs = zip((found.roc_auc, found.calibration_slope), exact, spreads, strict=True)
    for interval, value, spread in pairs:
        assert interval.value == pytest.approx(value, rel=1e-3)
        assert interval.high - interval.low == pytest.approx(3.92 * spread, rel=0.25)
    assert audited(BASE, BASE.a, **COSTS).diagnostics.calibration_slope is None
