import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from imbalance_report.evaluation import metrics

rows = st.lists(st.tuples(st.integers(0, 20), st.booleans()), min_size=2, max_size=60).filter(
    lambda pairs: len({rare for _, rare in pairs}) == 2
)


@given(rows, st.sampled_from([1.0, 0.3, 57.0]))
def test_every_measure_equals_scikit_learns(pairs, weight):
    scores, rare = np.array([s / 20 for s, _ in pairs]), np.array([r for _, r in pairs])
    weights, flags = {"sample_weight": np.where(rare, 1, weight)}, scores > 0.5
    ranking = metrics.rank(scores[None], rare, [np.arange(len(rare))], weight, True)
    rates = metrics.rates(*metrics.confusion(flags, rare, weight))
    assert [ranking.roc_auc, ranking.average_precision, ranking.brier] == pytest.approx(
        [
            reference.roc_auc_score(rare, scores, **weights),
            reference.average_precision_score(rare, scores, **weights),
            reference.brier_score_loss(rare, scores, **weights),
        ]
    )
    assert rates == pytest.approx(
        {
            "accuracy": reference.accuracy_score(rare, flags, **weights),
            "precision": reference.precision_score(rare, flags, **weights) if flags.any() else None,
            "recall": reference.recall_score(rare, flags, **weights),
            "f1": reference.f1_score(rare, flags, **weights),
        }
    )


def test_wilson_interval_of_8_in_10():
    interval = metrics.wilson(8, 10)
    assert (interval.low, interval.high) == pytest.approx((0.490, 0.943), abs=1e-3)


def test_calibration_bands_cover_the_rows_and_show_inflation():
    rng = np.random.default_rng(0)
    risks = rng.uniform(0, 0.4, 50_000)
    bands = metrics.calibration(2 * risks, rng.random(50_000) < risks, 1.0)
    assert sum(band.rows for band in bands) == 50_000
    assert [b.observed.value / b.predicted for b in bands] == pytest.approx([0.5] * 8, abs=0.04)
