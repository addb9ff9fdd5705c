import shutil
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

import imbalance_report
from imbalance_report.models import estimators, samplers
from imbalance_report.models.encoding import MOST_COLUMNS, MOST_LEVELS, Encoder
from imbalance_report.models.engineering import FeatureEngineer
from imbalance_report.validation import cache, splits
from support import COSTS, analysed, analysis, codes, dataset, table

pytestmark = pytest.mark.usefixtures("own_fits")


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
    plan = splits.shuffled_splits(frame.y.to_numpy(bool), np.arange(2000), 0)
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
    for split in splits.shuffled_splits(rare, np.arange(2000), 0).splits:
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
    own = {"adasyn": ADASYN(), "borderline": BorderlineSMOTE()}
    results = analysed(frame, keep="a", models={"near": KNeighborsClassifier()}, samplers=own)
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
    encoder = Encoder().fit(loaded.features, loaded.rare)
    assert encoder.transform(loaded.features).native.shape[1] == MOST_COLUMNS
    assert 1000 in encoder.scaled
    loaded = dataset(frame)
    assert Encoder().fit(loaded.features, loaded.rare).levels.tolist() == [MOST_LEVELS]


def test_sampling_the_common_rows_leaves_risks_and_savings_true(monkeypatch):
    frame = table(12_000, offset=-4.5)
    whole = analysed(frame, **COSTS)
    monkeypatch.setattr(splits, "COMMON_ROWS", 2000)
    sampled = analysed(frame, **COSTS)
    assert "common_rows_sampled" in codes(sampled) - codes(whole)
    assert sampled.decision.total == 12_000
    assert sampled.decision.savings.value == pytest.approx(whole.decision.savings.value, abs=0.03)
    for candidate in sampled.candidates:
        if candidate.strategy == "none":
            assert candidate.mean_risk == pytest.approx(frame.y.mean(), rel=0.1)


def test_every_built_in_model_is_in_the_blend():
    assert set(analysed(table()).decision.blend) == {*estimators.COMPARED, *estimators.BLENDED}


@pytest.mark.parametrize(
    ("owner", "method"),
    [
        (estimators.ExtraTreesClassifier, "fit"),
        (estimators.Booster, "predict_proba"),
        (samplers.ClusterCentroids, "fit_resample"),
    ],
)
def test_a_fault_in_a_built_in_fails_the_build(monkeypatch, tmp_path, owner, method):
    monkeypatch.setattr(owner, method, lambda *arguments, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        imbalance_report.build(table(), "y", out=tmp_path / "out", jobs=1)
    assert not (tmp_path / "out").exists()


def test_the_parameters_of_a_users_estimator_are_validated():
    results = analysed(table(), models={"mine": LogisticRegression(fit_intercept="no")}, **COSTS)
    details = {c.detail for c in results.candidates if c.model == "mine"}
    assert len(details) == 1
    assert details.pop().startswith("InvalidParameterError: The 'fit_intercept' parameter")
    assert "own_estimator_failed" in results.advice.caveats
    assert results.decision == analysed(table(), **COSTS).decision


def test_a_rows_own_outcome_never_reaches_the_rate_of_its_level():
    rng = np.random.default_rng(0)
    loaded = dataset(
        table(3000, strength=0, offset=-2).assign(
            kind=rng.integers(500, size=3000).astype(str) + "x"
        )
    )
    engineer = FeatureEngineer(Encoder().fit(loaded.features, loaded.rare))
    held_out = engineer.fit_transform(loaded.features, loaded.rare, np.arange(3000)).rates[:, 0]
    assert roc_auc_score(loaded.rare, held_out) == pytest.approx(0.5, abs=0.05)
    assert roc_auc_score(loaded.rare, engineer.transform(loaded.features).rates[:, 0]) > 0.75


@pytest.mark.parametrize("source", ["models/estimators.py", "validation/fits.py", "arrays.py"])
def test_the_cache_follows_the_code_in_every_folder(monkeypatch, tmp_path, source):
    experiment = analysis(table(300)[["y", "a"]], scores="a").experiment
    monkeypatch.setattr(cache, "PACKAGE", shutil.copytree(cache.PACKAGE, tmp_path / "package"))
    before = cache.fingerprint(experiment, {})
    (cache.PACKAGE / source).write_text("changed")
    assert cache.fingerprint(experiment, {}) != before
