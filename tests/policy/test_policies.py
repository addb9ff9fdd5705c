"""Hand-worked flags."""

import numpy as np
import pytest

from imbalance_report.policy.caseload import Batches, Caseload
from imbalance_report.policy.costs import Costs
from imbalance_report.policy.policies import AboveHalf, Blanket, ExpectedGain

ROWS = np.arange(100)


def costs(miss=5, alarm=1, catch=0, success=1):
    return Costs(*(np.array(each, float) for each in (miss, alarm, catch)), success)


def caseload(risks, batch=None, **prices):
    rows, weights = np.arange(len(risks)), np.ones(len(risks))
    batches = Batches.of_size(batch or len(risks), rows, weights)
    return Caseload(np.array(risks, float), costs(**prices), batches)


def flagged(policy, cases):
    return np.flatnonzero(policy.fit(cases).predict(cases)).tolist()


def test_the_cut_off_follows_elkan():
    assert costs().cutoff() == pytest.approx(1 / 6)
    assert costs(miss=10, catch=1, success=0.5).cutoff() == pytest.approx(1 / 5)
    assert flagged(ExpectedGain(None), caseload([0.166, 1 / 6, 0.167, np.nan])) == [2]


def test_a_free_false_alarm_is_always_flagged_and_a_useless_catch_never():
    cases = caseload([1e-9, 0.999, 0.1], alarm=[0, 1, 1], catch=[0, 5, 0])
    assert flagged(ExpectedGain(None), cases) == [0]


def test_capacity_goes_to_the_largest_expected_gains():
    assert flagged(ExpectedGain(0.03), caseload([0.5] * 100, miss=ROWS + 5)) == [97, 98, 99]


def test_capacity_is_not_filled_with_cases_that_do_not_pay():
    assert flagged(ExpectedGain(0.5), caseload([0.1, 0.9, 0.1, 0.1])) == [1]


def test_ties_under_capacity_do_not_follow_the_files_order():
    chosen = flagged(ExpectedGain(0.1), caseload([0.5] * 100))
    assert len(chosen) == 10
    assert sum(row < 10 for row in chosen) < 5


def test_each_batch_has_its_own_places():
    risks = [0.9, 0.8, 0.7, 0.6, 0.3, 0.2, 0.4, 0.2]
    assert flagged(ExpectedGain(0.25), caseload(risks)) == [0, 1]
    assert flagged(ExpectedGain(0.25), caseload(risks, batch=4)) == [0, 6]


@pytest.mark.parametrize(("risks", "flags"), [([0.95], 1), ([0.85], 0), ([0.99, 0.98, 0.97], 1)])
def test_a_batch_too_small_for_one_place_gets_a_case_that_would_have_earned_one(risks, flags):
    policy = ExpectedGain(0.1).fit(caseload(ROWS / 100))
    assert policy.predict(caseload(risks)).sum() == flags


def test_the_other_policies_keep_to_the_limit_too():
    cases = caseload(ROWS / 100)
    assert flagged(AboveHalf(None), cases) == list(range(51, 100))
    assert flagged(AboveHalf(0.02), cases) == [98, 99]
    assert flagged(Blanket(0.2, everybody=False), cases) == []
    by_lot = flagged(Blanket(0.2, everybody=True), cases)
    assert len(by_lot) == 20
    assert 30 < np.mean(by_lot) < 70
