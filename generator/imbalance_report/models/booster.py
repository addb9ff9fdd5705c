"""scikit-learn's gradient boosting, whose trees then predict as plain arrays, which is quicker."""

from typing import Any, Self

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from ..arrays import Array
from .encoding import Matrix
from .trees import Trees

# A quarter of scikit-learn's default fits faster, and lost nothing on the tuning tables.
BINS = 63
CODES = np.arange(32)


class Booster:
    """On `Matrix.native`, with true categories."""

    def __init__(self, train: Matrix, seed: int, **settings: float) -> None:
        self.first_number = len(train.levels)
        # Undersampling can leave so few rows that a full-sized leaf would allow no split.
        settings["min_samples_leaf"] = min(
            settings.get("min_samples_leaf", 20), len(train) // 8 + 1
        )
        self.estimator = HistGradientBoostingClassifier(
            categorical_features=np.flatnonzero(train.levels > 2).tolist() or None,
            # Its own early stopping would put oversampled copies on both sides of an inner split.
            early_stopping=False,
            random_state=seed,
            **{"l2_regularization": 5, "max_bins": BINS} | settings,
        )

    def fit(self, design: Array, rare: Array, sample_weight: Array | None = None) -> Self:
        self.edges: dict[int, Array] = {}
        if sample_weight is not None:
            # With weights, scikit-learn sorts a column once for every bin, unless it comes binned.
            for j in range(self.first_number, design.shape[1]):
                self.edges[j] = np.unique(np.quantile(design[:, j], np.arange(1, BINS) / BINS))
                design[:, j] = self.edges[j].searchsorted(design[:, j])
        self.estimator.fit(design, rare, sample_weight=sample_weight)
        self.trees = _plain_trees(self.estimator, self.edges)
        return self

    def predict_proba(self, design: Array) -> Array:
        risks = self.trees.predict(design)
        return np.column_stack([1 - risks, risks])


def _plain_trees(boosted: Any, edges: dict[int, Array]) -> Trees:
    fitted = [each for [each] in boosted._predictors]
    sizes = [len(each.nodes) for each in fitted]
    nodes = np.frombuffer(b"".join(each.nodes.tobytes() for each in fitted), fitted[0].nodes.dtype)
    leaf, column = nodes["is_leaf"] > 0, nodes["feature_idx"]
    threshold, to_right = nodes["num_threshold"].copy(), np.zeros(len(nodes))
    if boosted.is_categorical_ is not None:
        # It moves the categories to the front, and numbers each one's codes afresh.
        by_code = np.flatnonzero(nodes["is_categorical"])
        to_left = np.concatenate(
            [
                t.raw_left_cat_bitsets[t.nodes["bitset_idx"][t.nodes["is_categorical"] > 0], 0]
                for t in fitted
            ]
        )
        left = np.tile(nodes["missing_go_to_left"][by_code, None] > 0, len(CODES))
        for j, seen in enumerate(boosted._preprocessor.named_transformers_["encoder"].categories_):
            own = np.flatnonzero(column[by_code] == j)
            left[np.ix_(own, seen.astype(int))] = to_left[own, None] >> CODES[: len(seen)] & 1
        threshold[by_code], to_right[by_code] = np.inf, ~left @ (1 << CODES)
        column = np.argsort(~boosted.is_categorical_, kind="stable")[column]
    for j, between_bins in edges.items():
        splits = ~leaf & (column == j)
        threshold[splits] = between_bins[threshold[splits].astype(int)]
    children, value = np.column_stack([nodes["left"], nodes["right"]]), nodes["value"].copy()
    below = children + np.repeat(np.cumsum(sizes) - sizes, sizes)[:, None]
    for depth in reversed(range(nodes["depth"].max())):
        splits = ~leaf & (nodes["depth"] == depth)
        value[splits] = (value * nodes["count"])[below[splits]].sum(1) / nodes["count"][splits]
    parts = {"leaf": leaf, "column": column, "threshold": threshold, "codes_to_right": to_right}
    parts |= {"children": children, "value": value}
    return Trees.of("boosted", float(boosted._baseline_prediction.item()), sizes, parts)
