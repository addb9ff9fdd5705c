import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbalance_report
from imbalance_report import InputError
from support import COSTS, table

FRAME = table(2000)
X, RARE = FRAME.drop(columns="y"), FRAME.y == 1


@pytest.fixture(scope="module")
def classifier():
    worded = FRAME.assign(y=np.where(RARE, "fraud", "ok"))
    return imbalance_report.analyse(worded, "y", jobs=1, **COSTS).classifier


def test_a_reports_own_keeps_0_and_1(classifier):
    assert classifier.classes_.tolist() == sorted(set(classifier.predict(X))) == [0, 1]


@pytest.mark.parametrize(
    ("rare", "common"), [("fraud", "ok"), (1, -1), (-1, 1), (2, 1), (False, True)]
)
def test_any_two_labels(classifier, rare, common):
    y = np.where(RARE, rare, common)
    fitted, flags = clone(classifier).fit(X, y), classifier.predict(X)
    assert fitted.classes_.tolist() == sorted([rare, common])
    assert fitted.predict(X).tolist() == np.where(flags, rare, common).tolist()
    assert fitted.score(X, y) == (flags == RARE).mean()
    assert roc_auc_score(y, fitted.predict_proba(X)[:, 1]) > 0.8


def test_in_a_pipeline_that_hands_on_arrays(classifier):
    pipeline = make_pipeline(StandardScaler(), classifier)
    y = np.where(RARE, "fraud", "ok")
    assert cross_val_score(pipeline, X[["a", "b"]], y, cv=2, scoring="roc_auc").min() > 0.75


@pytest.mark.parametrize(
    "y", [FRAME.kind, np.zeros(2000), RARE.astype(float).mask(RARE.index == 0)]
)
def test_other_than_two_labels_are_refused(classifier, y):
    with pytest.raises(InputError, match="exactly two labels"):
        clone(classifier).fit(X, y)


def test_a_column_that_arrives_blank_gets_a_warning(classifier):
    with pytest.warns(UserWarning, match="training rows: a"):
        classifier.predict(table(100).assign(a=np.nan))
