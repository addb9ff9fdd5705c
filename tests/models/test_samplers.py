import numpy as np
import pytest
from imblearn.over_sampling import SMOTENC
from imblearn.under_sampling import ClusterCentroids
from scipy.spatial.distance import cdist

from imbalance_report.models import synthetic
from imbalance_report.models.encoding import Encoder
from imbalance_report.models.estimators import COMPARED, risk
from imbalance_report.models.samplers import STRATEGIES
from support import dataset, table

BASE = table(1500)
SHAPES = {
    "mixed": BASE,
    "numbers": BASE[["a", "b", "y"]],
    "one feature": BASE[["a", "y"]],
    "categories": BASE.assign(a=BASE.a.round().astype(str) + "x", b=(BASE.b > 50).astype(str)),
    "booleans among categories": BASE.assign(a=BASE.a > 0.8, b=BASE.b > 50),
    "gaps": BASE.assign(b=BASE.b.mask(BASE.b > 90)),
}


def encoded(frame):
    loaded = dataset(frame)
    return Encoder(loaded.features, loaded.rare)(loaded.features), loaded.rare


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_balances_every_shape_with_real_levels(name, shape):
    rows, rare = encoded(SHAPES[shape])
    treated = STRATEGIES[name](rows, rare, 0)
    assert np.average(treated.rare, weights=treated.weights) == pytest.approx(0.5)
    assert (treated.rows.codes < rows.levels).all()
    assert {row.tobytes() for row in rows[rare].native} <= {
        row.tobytes() for row in treated.rows[treated.rare].native
    }
    for model in COMPARED.values():
        fitted = model.make(treated.rows, 0).fit(
            model.design(treated.rows), treated.rare, treated.weights
        )
        assert risk(fitted, model.design(rows)).mean() > 2 * rare.mean()


def test_smote_invents_what_imbalanced_learn_does():
    rows, rare = encoded(BASE)
    theirs, _ = SMOTENC([0], sampling_strategy={True: 20_000}, random_state=0).fit_resample(
        rows.native, rare
    )
    theirs, ours = theirs[len(rare) :], synthetic.smote(rows[rare], 20_000, 0).native
    assert np.bincount(ours[:, 0].astype(int)) / len(ours) == pytest.approx(
        np.bincount(theirs[:, 0].astype(int)) / len(theirs), abs=0.02
    )
    assert ours.std(0) == pytest.approx(theirs.std(0), abs=0.02)
    # Both draw from the same segments between neighbours.
    assert np.quantile(cdist(ours[:500, 1:], theirs[:, 1:]).min(1), 0.99) < 0.03


def test_centroids_cover_the_common_rows_about_as_well_as_imbalanced_learns():
    rows, rare = encoded(table(8000)[["a", "b", "y"]])
    theirs, labels = ClusterCentroids(random_state=0).fit_resample(rows.numbers, rare)
    ours = synthetic.centroids(rows[~rare], rare.sum(), 0).numbers
    gaps = [cdist(rows.numbers[~rare], each).min(1).mean() for each in (ours, theirs[~labels])]
    assert gaps[0] < 1.25 * gaps[1]
