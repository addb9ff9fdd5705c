"""scikit-learn's fitted estimators as plain arrays. Only this module knows their insides."""

from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier

from ..arrays import Array
from .engineering import Design
from .ensemble import Linear, Trees
from .estimators import Booster

CODES = np.arange(32)


def export(estimator: Any, design: Design, rows: Array) -> Linear | Trees:
    """`rows` are those that it was fitted on."""
    if isinstance(estimator, Booster):
        boosted = estimator.trees
        trees = [_boosted_tree(boosted, each) for [each] in boosted._predictors]
        for tree in trees:
            # With weights, it was given bins in place of numbers, and splits between two of them.
            for node in np.flatnonzero(~tree["leaf"] & np.isin(tree["column"], [*estimator.edges])):
                edges = estimator.edges[tree["column"][node]]
                tree["threshold"][node] = edges[int(tree["threshold"][node])]
        return _joined(trees, design, "boosted", float(boosted._baseline_prediction.item()))
    if isinstance(estimator, ExtraTreesClassifier):
        return _joined(
            [_forest_tree(each.tree_) for each in estimator.estimators_], design, "forest", 0
        )
    if isinstance(estimator, DummyClassifier):
        return Linear(design, np.empty(0), float(logit(estimator.class_prior_[1])), np.empty(0))
    weights = estimator.coef_[0].astype(float)
    return Linear(design, weights, float(estimator.intercept_[0]), rows.mean(0, dtype=float))


def _forest_tree(tree: Any) -> dict[str, Array]:
    return {
        "leaf": tree.children_left < 0,
        "column": tree.feature,
        "threshold": tree.threshold,
        "codes_to_right": np.zeros(tree.node_count),
        "children": np.column_stack([tree.children_left, tree.children_right]),
        "value": tree.value[:, 0, 1],
    }


def _boosted_tree(boosted: Any, tree: Any) -> dict[str, Array]:
    nodes = tree.nodes
    leaf, children = nodes["is_leaf"] > 0, np.column_stack([nodes["left"], nodes["right"]])
    value, column = nodes["value"].copy(), nodes["feature_idx"]
    for node in np.flatnonzero(~leaf)[::-1]:
        value[node] = np.average(value[children[node]], weights=nodes["count"][children[node]])
    threshold, to_right = nodes["num_threshold"].copy(), np.zeros(len(nodes))
    if boosted.is_categorical_ is not None:
        # It moves the categories to the front, and numbers each one's codes afresh.
        known = boosted._preprocessor.named_transformers_["encoder"].categories_
        for node in np.flatnonzero(nodes["is_categorical"]):
            seen, to_left = (
                known[column[node]],
                tree.raw_left_cat_bitsets[nodes["bitset_idx"][node], 0],
            )
            left = np.full(len(CODES), bool(nodes["missing_go_to_left"][node]))
            left[seen.astype(int)] = to_left >> CODES[: len(seen)] & 1
            threshold[node], to_right[node] = np.inf, (1 << CODES[~left]).sum()
        column = np.argsort(~boosted.is_categorical_, kind="stable")[column]
    return {
        "leaf": leaf,
        "column": column,
        "threshold": threshold,
        "codes_to_right": to_right,
        "children": children,
        "value": value,
    }


def _joined(trees: list[dict[str, Array]], design: Design, kind: Any, intercept: float) -> Trees:
    sizes = [len(tree["leaf"]) for tree in trees]
    roots = np.cumsum(sizes) - sizes
    nodes = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    leaf, exact = nodes["leaf"], nodes["threshold"]
    children = nodes["children"] + roots.repeat(sizes)[:, None]
    children[leaf] = np.flatnonzero(leaf)[:, None]
    # The rows have 32 bits, so a threshold that is rounded down splits them just the same.
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, -np.inf), threshold)
    return Trees(
        design,
        kind,
        intercept,
        roots.astype(np.int32),
        np.where(leaf, 0, nodes["column"]).astype(np.int16),
        threshold,
        nodes["codes_to_right"].astype(np.uint32),
        children.astype(np.int32),
        nodes["value"].astype(np.float32),
    )
