"""The blend's fitted members as plain arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier

from ..arrays import Array
from .booster import Booster
from .engineering import Design
from .ensemble import Linear
from .trees import Trees


def export(estimator: Any, design: Design, rows: Array) -> Linear | Trees:
    """`rows` are those that it was fitted on."""
    if isinstance(estimator, Booster):
        return replace(estimator.trees, design=design)
    if isinstance(estimator, ExtraTreesClassifier):
        trees = [_nodes(each.tree_) for each in estimator.estimators_]
        nodes = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
        forest = Trees.of("forest", 0, [len(tree["leaf"]) for tree in trees], nodes)
        return replace(forest, design=design)
    if isinstance(estimator, DummyClassifier):
        return Linear(design, np.empty(0), float(logit(estimator.class_prior_[1])), np.empty(0))
    weights = estimator.coef_[0].astype(float)
    return Linear(design, weights, float(estimator.intercept_[0]), rows.mean(0, dtype=float))


def _nodes(tree: Any) -> dict[str, Array]:
    return {
        "leaf": tree.children_left < 0,
        "column": tree.feature,
        "threshold": tree.threshold,
        "codes_to_right": np.zeros(tree.node_count),
        "children": np.column_stack([tree.children_left, tree.children_right]),
        "value": tree.value[:, 0, 1],
    }
