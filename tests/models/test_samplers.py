import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
from imblearn.under_sampling import ClusterCentroids
from sklearn.cluster import KMeans

from imbalance_report.models import samplers
from imbalance_report.models.encoding import Encoder, Matrix
from imbalance_report.models.estimators import COMPARED
from imbalance_report.models.samplers import STRATEGIES
from support import dataset, table

BASE = table(1500)
SHAPES = {
    "mixed": BASE,
    "numbers": BASE[["a", "b", "y"]],
    "one feature": BASE[["a", "y"]],
    "categories": BASE.assign(
        a="band " + BASE.a.round().astype(int).astype(str), b=(BASE.b > 50).astype(str)
    ),
    "booleans among categories": BASE.assign(a=BASE.a > 0.8, b=BASE.b > 50),
    "gaps": BASE.assign(b=BASE.b.mask(BASE.b > 90)),
}


def encoded(frame):
    loaded = dataset(frame)
    return Encoder().fit(loaded.features, loaded.rare).transform(loaded.features), loaded.rare


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_balances_every_shape_with_real_levels(name, shape):
    rows, rare = encoded(SHAPES[shape])
    resampled = STRATEGIES[name](rows, rare, 0)
    rows = Matrix.of_numbers(rows.dense) if resampled.flattened else rows
    assert np.average(resampled.rare, weights=resampled.weights) == pytest.approx(0.5)
    assert (resampled.rows.codes < rows.levels).all()
    assert as_set(rows[rare].native) <= as_set(resampled.rows[resampled.rare].native)
    for model in COMPARED.values():
        fitted = model.fit(resampled.rows, resampled.rare, 0, resampled.weights)
        assert model.predict(fitted, rows).mean() > 2 * rare.mean()


def as_set(rows):
    return {row.tobytes() for row in rows}


@pytest.mark.parametrize(
    ("shape", "sampler"),
    [("numbers", SMOTE()), ("mixed", SMOTENC([0])), ("categories", SMOTEN())],
)
def test_smote_gives_the_rows_that_imbalanced_learn_gives(shape, sampler):
    rows, rare = encoded(SHAPES[shape])
    theirs, _ = sampler.set_params(random_state=0).fit_resample(rows.native, rare)
    np.testing.assert_allclose(STRATEGIES["smote"](rows, rare, 0).rows.native, theirs, atol=1e-5)


def test_cluster_centroids_gives_the_rows_that_imbalanced_learn_gives():
    rows, rare = encoded(BASE)
    k_means = KMeans(init="random", n_init=1, max_iter=5, random_state=0)
    theirs, _ = ClusterCentroids(estimator=k_means).fit_resample(rows.dense, rare)
    ours = STRATEGIES["cluster_centroids"](rows, rare, 0).rows.dense
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("name", ["smote", "cluster_centroids"])
def test_in_parts_they_still_keep_every_rare_row_and_balance(monkeypatch, name):
    rows, rare = encoded(BASE)
    whole = STRATEGIES[name](rows, rare, 0)
    for bound in "SMOTE_CASES", "CENTROID_CASES", "MOST_VOTES", "FEWEST_INVENTED":
        monkeypatch.setattr(samplers, bound, 50)
    parts = STRATEGIES[name](rows, rare, 0)
    assert np.bincount(parts.rare).tolist() == np.bincount(whole.rare).tolist()
    assert as_set(rows[rare].dense) <= as_set(parts.rows[parts.rare].dense)
    assert as_set(parts.rows.dense) != as_set(whole.rows.dense)
