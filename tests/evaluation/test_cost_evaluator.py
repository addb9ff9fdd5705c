"""Hand-worked costs. Of 100 rows, the first 10 are rare."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_report.evaluation.bootstrap import Bootstrap
from imbalance_report.evaluation.cost_evaluator import CostEvaluator
from imbalance_report.policy.costs import Costs

ROWS = np.arange(100)
RARE = ROWS < 10
# Catches 6 and raises 9 false alarms.
FLAGS = (ROWS >= 4) & (ROWS < 19)


def pricing(miss=5, alarm=1, catch=0, success=1, weight=1, reach=1, groups=ROWS, rare=RARE):
    costs = Costs(*(np.array(each, float) for each in (miss, alarm, catch)), success)
    return CostEvaluator(rare, costs, weight, reach, [Bootstrap(rare, groups, weight != 1, 0)])


def performance(flags, **settings):
    evaluator = pricing(**settings)
    return evaluator.performance(flags, evaluator.draws(flags))


@pytest.mark.parametrize(
    ("settings", "baseline", "cost", "savings"),
    [
        ({}, "nobody", 29, 1 - 29 / 50),
        ({"miss": 20}, "everybody", 89, 1 - 89 / 90),
        ({"miss": 1}, "nobody", 13, -0.3),
        ({"catch": 1, "success": 0.8}, "nobody", 41, 1 - 41 / 50),
        ({"miss": 20, "reach": 0.2}, "random", 89, 1 - 89 / 178),
        ({"miss": ROWS + 1}, "nobody", 19, 1 - 19 / 55),
        ({"weight": 2}, "nobody", 38, 1 - 38 / 50),
        ({"alarm": 0}, "everybody", 20, 0),
    ],
)
def test_savings(settings, baseline, cost, savings):
    found = performance(FLAGS, **settings)
    assert pricing(**settings).baseline == baseline
    assert (found.cost * found.total, found.savings.value) == pytest.approx((cost, savings))


def test_the_bill():
    assert pricing(miss=20, catch=2, success=0.8).bill(FLAGS) == pytest.approx(
        {
            "at_stake": 2,
            "caught_stake": 1.2,
            "averted": 0.96,
            "catch_cost": 0.12,
            "false_alarm_cost": 0.09,
            "baseline_gain": 0.5,
        }
    )


def test_catching_every_case_seen_is_not_certainty():
    savings = performance(RARE).savings
    assert savings.value == 1
    assert savings.low < 0.8


def test_groups_widen_the_interval():
    alone, grouped = (performance(FLAGS, groups=each).savings for each in (ROWS, ROWS // 4))
    assert grouped.high - grouped.low > 1.5 * (alone.high - alone.low)


@pytest.mark.parametrize("rows", [2_000, 200_000, 1_000_000])
def test_the_range_is_as_wide_as_the_exact_one_at_any_size(rows):
    rng, shares = np.random.default_rng(0), np.array([0.04, 0.03, 0.13, 0.8])
    cell = np.repeat(np.arange(4), (shares * rows).round().astype(int))
    savings = performance(cell % 2 == 0, miss=10, rare=cell < 2, groups=np.arange(rows)).savings
    caught, missed, alarms, cleared = rng.multinomial(rows, shares, 20_000).T
    exact = 1 - (10 * missed + alarms) / np.minimum(10 * (caught + missed), alarms + cleared)
    width = np.ptp(np.quantile(exact, [0.025, 0.975]))
    assert savings.high - savings.low == pytest.approx(width, rel=0.12)


@given(
    st.integers(0, 999), st.floats(0.1, 99), st.sampled_from([1, 0.05]), st.sampled_from([1, 7.3])
)
def test_any_flags_are_priced_consistently(seed, miss, reach, weight):
    flags = np.random.default_rng(seed).random(100) < 0.3
    found = performance(flags, miss=miss, weight=weight, reach=reach)
    assert (found.rare, found.total) == (10, 10 + round(90 * weight))
    assert found.savings.low <= found.savings.value <= found.savings.high <= 1
