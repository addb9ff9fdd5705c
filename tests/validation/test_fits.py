from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, BorderlineSMOTE
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbalance_report.models.encoding import MOST_COLUMNS, MOST_LEVELS, Encoder
from imbalance_report.validation import splits as folds
from support import COSTS, analysed, codes, dataset, table


class Spy(ClassifierMixin, BaseEstimator):
    calls: ClassVar[list] = []

    def fit(self, X, y, sample_weight=None):
        self.seen_ = X[:, 0].copy()
        return self

    def predict_proba(self, X):
        Spy.calls.append((self.seen_, X[:, 0].copy()))
        return np.full((len(X), 2), 0.5)


def test_only_real_held_out_rows_are_scored():
    frame = table().assign(a=np.random.default_rng(1).normal(size=2000))[["a", "y"]]
    analysed(frame, models={"spy": Spy()})
    plan = folds.shuffled_plan(frame.y.to_numpy(bool), np.arange(2000), 0)
    scored = [call for call in Spy.calls if len(call[1]) == 400]
    assert len(scored) == 6 * 5
    for (trained, tested), split in zip(scored, plan.splits * 6, strict=True):
        # Scaled by the training fold alone, the scored rows are exactly the fold's own.
        train = frame.a.to_numpy()[split.train]
        assert tested == pytest.approx(
            (frame.a.to_numpy()[split.test] - train.mean()) / train.std(), abs=1e-5
        )
        assert len(np.intersect1d(trained, tested)) <= 1


def test_plain_logistic_regression_equals_a_scikit_learn_pipeline():
    frame = table()[["a", "b", "y"]]
    rows, rare = frame[["a", "b"]].to_numpy(), frame.y.to_numpy(bool)
    expected = []
    for split in folds.shuffled_plan(rare, np.arange(2000), 0).splits:
        model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
        risks = model.fit(rows[split.train], rare[split.train]).predict_proba(rows[split.test])[
            :, 1
        ]
        expected.append(
            [f(rare[split.test], risks) for f in (roc_auc_score, average_precision_score)]
        )
    plain = analysed(frame).candidates[0]
    assert (plain.model, plain.strategy) == ("logistic", "none")
    assert [plain.spread["roc_auc"].mean, plain.spread["average_precision"].mean] == pytest.approx(
        np.mean(expected, 0), abs=1e-3
    )


def test_the_seed_alone_decides_the_figures():
    assert analysed(table(), jobs=1) == analysed(table(), jobs=2)
    assert analysed(table(), seed=1).decision != analysed(table()).decision


def test_what_cannot_run_says_why_and_the_rest_go_on():
    frame = table(600).assign(y=np.arange(600) < 40)
    frame["a"] += 30 * frame.y
    samplers = {"adasyn": ADASYN(), "borderline": BorderlineSMOTE()}
    results = analysed(frame, keep="a", models={"near": KNeighborsClassifier()}, samplers=samplers)
    reasons = {(c.model, c.strategy): c.reason for c in results.candidates if c.status != "ok"}
    assert reasons.pop(("near", "class_weight")) == "takes_no_weights"
    assert {(strategy, why) for (_, strategy), why in reasons.items()} == {
        ("adasyn", "error"),
        ("borderline", "changed_nothing"),
    }
    assert "near" in results.decision.blend


def test_levels_and_values_that_one_fold_alone_has():
    frame = table().assign(lonely=np.nan, word="")
    frame.loc[0, ["lonely", "word", "kind"]] = 1.5, "once", "east"
    assert {candidate.status for candidate in analysed(frame).candidates} == {"ok"}


def test_thousands_of_levels_and_columns_are_bounded():
    rng = np.random.default_rng(0)
    frame = table(5000).assign(kind=rng.integers(2000, size=5000).astype(str) + "x")
    loaded = dataset(
        pd.concat([pd.DataFrame(rng.random((5000, 1000))).add_prefix("n"), frame], axis=1)
    )
    encoder = Encoder(loaded.features, loaded.rare)
    assert encoder(loaded.features).native.shape[1] == MOST_COLUMNS
    assert 1000 in encoder.scaled
    loaded = dataset(frame)
    assert Encoder(loaded.features, loaded.rare).levels.tolist() == [MOST_LEVELS]


def test_sampling_the_common_rows_leaves_risks_and_savings_true(monkeypatch):
    frame = table(12_000, offset=-4.5)
    whole = analysed(frame, **COSTS)
    monkeypatch.setattr(folds, "COMMON_ROWS", 2000)
    sampled = analysed(frame, **COSTS)
    assert "common_rows_sampled" in codes(sampled) - codes(whole)
    assert sampled.decision.total == 12_000
    assert sampled.decision.savings.value == pytest.approx(whole.decision.savings.value, abs=0.03)
    for candidate in sampled.candidates:
        if candidate.strategy == "none":
            assert candidate.mean_risk == pytest.approx(frame.y.mean(), rel=0.1)
