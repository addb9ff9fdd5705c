import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from imbalance_report.models.stacker import Stacker

RNG = np.random.default_rng(0)
SIGNALS = RNG.normal(size=(8000, 2))
RARE = RNG.random(8000) < 1 / (1 + np.exp(2 - SIGNALS @ [1.2, 0.4]))


@pytest.mark.parametrize("scale", [1, 0.05, 20])
def test_it_is_logistic_regression(scale):
    stacker = Stacker(shrinkage=0).fit(scale * SIGNALS, RARE)
    expected = LogisticRegression(C=1e9).fit(SIGNALS, RARE)
    assert [*stacker.coef_ * scale, stacker.intercept_] == pytest.approx(
        [*expected.coef_[0], *expected.intercept_], abs=0.01
    )


def test_a_signal_worse_than_chance_is_ignored_and_not_reversed():
    assert Stacker().fit(-SIGNALS, RARE).predict(SIGNALS) == pytest.approx(RARE.mean(), abs=1e-3)
