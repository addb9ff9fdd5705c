"""Hand-worked costs. Of 100 rows, the first 10 are rare."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_report.evaluation.bootstrap import Bootstrap
from imbalance_report.evaluation.cost_evaluator import Ledger
from imbalance_report.evaluation.decision import verdict
from imbalance_report.policy.costs import Costs

ROWS = np.arange(100)
RARE = ROWS < 10
# Catches 6 and raises 9 false alarms.
FLAGS = (ROWS >= 4) & (ROWS < 19)


def ledger(miss=5, alarm=1, catch=0, success=1, weight=1, capacity=None, units=ROWS):
    costs = Costs(*(np.array(each, float) for each in (miss, alarm, catch)), success)
    bootstrap = Bootstrap(RARE, units, weight != 1, 0)
    return Ledger(RARE, costs, weight, capacity, [slice(None)], [bootstrap])


def test_the_cut_off_follows_elkan():
    assert ledger().costs.cutoff() == pytest.approx(1 / 6)
    assert ledger(miss=10, catch=1, success=0.5).costs.cutoff() == pytest.approx(1 / 5)
    assert ledger().flags(np.resize([0.166, 1 / 6, 0.167], 100))[:3].tolist() == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("settings", "baseline", "cost", "savings"),
    [
        ({}, "nobody", 29, 1 - 29 / 50),
        ({"miss": 20}, "everybody", 89, 1 - 89 / 90),
        ({"miss": 1}, "nobody", 13, -0.3),
        ({"catch": 1, "success": 0.8}, "nobody", 41, 1 - 41 / 50),
        ({"miss": 20, "capacity": 0.2}, "random", 89, 1 - 89 / 178),
        ({"miss": ROWS + 1}, "nobody", 19, 1 - 19 / 55),
        ({"weight": 2}, "nobody", 38, 1 - 38 / 50),
        ({"alarm": 0}, "everybody", 20, 0),
    ],
)
def test_savings(settings, baseline, cost, savings):
    book = ledger(**settings)
    outcome = book.outcome(FLAGS)
    assert book.no_model_costs()[0] == baseline
    assert (outcome.cost * outcome.total, outcome.savings.value) == pytest.approx((cost, savings))


def test_a_free_false_alarm_is_always_flagged_and_a_useless_catch_never():
    book = ledger(alarm=ROWS != 0, catch=5 * (ROWS == 1))
    assert book.flags(np.array([1e-9, 0.999, *[0.1] * 98]))[:3].tolist() == [True, False, False]


def test_capacity_goes_to_the_largest_expected_gains():
    assert np.flatnonzero(
        ledger(miss=ROWS + 5, capacity=0.03).flags(np.full(100, 0.5))
    ).tolist() == [97, 98, 99]


def test_ties_under_capacity_do_not_follow_the_files_order():
    assert ledger(capacity=0.1).flags(np.full(100, 0.5))[RARE].sum() < 5


def test_catching_every_case_seen_is_not_certainty():
    savings = ledger().outcome(RARE).savings
    assert savings.value == 1
    assert savings.low < 0.8


def test_groups_widen_the_interval():
    alone, grouped = (ledger(units=units).outcome(FLAGS).savings for units in (ROWS, ROWS // 4))
    assert grouped.high - grouped.low > 1.5 * (alone.high - alone.low)


def test_verdicts():
    book = ledger()
    assert verdict(book.outcome(RARE), 31) == "use"
    assert verdict(book.outcome(FLAGS), 31) == "uncertain"
    assert verdict(book.outcome(ROWS < 0), 31) == "do_not_use"
    assert verdict(book.outcome(RARE), 30) == "too_few_cases"


@given(
    st.integers(0, 999),
    st.floats(0.1, 99),
    st.sampled_from([None, 0.05, 0.5]),
    st.sampled_from([1, 7.3]),
)
def test_any_rule_is_consistent(seed, miss, capacity, weight):
    book = ledger(miss, weight=weight, capacity=capacity)
    flags = book.flags(np.random.default_rng(seed).random(100))
    outcome = book.outcome(flags)
    assert (outcome.rare, outcome.total) == (10, 10 + round(90 * weight))
    assert outcome.savings.low <= outcome.savings.value <= outcome.savings.high <= 1
    assert np.average(flags, weights=book.weights) <= (capacity or 1) + 1e-9
