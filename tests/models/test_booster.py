import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from imbalance_report.models import trees
from imbalance_report.models.booster import Booster
from imbalance_report.models.encoding import Matrix
from imbalance_report.models.estimators import single_threaded


@settings(max_examples=25, phases=[Phase.generate])
@given(
    seed=st.integers(0, 99),
    levels=st.sampled_from([[], [2], [30], [2, 5, 30]]),
    leaves=st.sampled_from([2, 8, 200]),
    weighted=st.booleans(),
    penalty=st.sampled_from([1, 1e12]),
)
def test_the_plain_trees_predict_what_scikit_learns_do(seed, levels, leaves, weighted, penalty):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(1500, 2)).round(2).astype(np.float32)
    codes = (rng.random((1500, len(levels))) ** 4 * levels).astype(np.uint8)
    # Training never sees some of the codes.
    codes[:1000] = np.where(codes[:1000] % 7 == 2, 0, codes[:1000])
    rows = Matrix(numbers, codes, np.array(levels, int))
    rare = rng.logistic(size=1500) < numbers[:, 0] + (codes % 2).sum(1) - 2
    options = {"max_leaf_nodes": leaves, "min_samples_leaf": 2, "l2_regularization": penalty}
    with single_threaded(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(trees, "AT_ONCE", 400)
        booster = Booster(rows, seed, max_iter=4, **options)
        booster.fit(rows.native[:1000], rare[:1000], 1.0 + rare[:1000] if weighted else None)
        binned = rows.native
        for column, edges in booster.edges.items():
            binned[:, column] = edges.searchsorted(binned[:, column])
        expected = booster.estimator.predict_proba(binned)
        assert booster.predict_proba(rows.native) == pytest.approx(expected, abs=1e-6)
