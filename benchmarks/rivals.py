"""What the report is measured against: the recipes that people use by hand, and AutoGluon."""

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def preparation(table):
    numeric = table.select_dtypes("number").columns
    for_numbers = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True), StandardScaler()
    )
    for_labels = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=30, sparse_output=False
    )
    return make_column_transformer(
        (for_numbers, numeric), (for_labels, table.columns.difference(numeric))
    )


def tutorial(train, labels, miss, test):
    """SMOTE and logistic regression, flagging at 0.5."""
    steps = preparation(train), SMOTE(random_state=0), LogisticRegression(max_iter=1000)
    return make_pipeline(*steps).fit(train, labels).predict(test)


def expert(train, labels, miss, test):
    """Default gradient boosting, at the cut-off that cross-validation finds cheapest."""

    def less_cost(rare, flags):
        return -float(miss * (rare > flags).sum() + (rare < flags).sum())

    tuned = TunedThresholdClassifierCV(
        make_pipeline(preparation(train), HistGradientBoostingClassifier(random_state=0)),
        scoring=make_scorer(less_cost),
        cv=FOLDS,
        thresholds=np.geomspace(1e-5, 0.99, 200),
    )
    return tuned.fit(train, labels).predict(test)


def small_tree(train, labels, miss, test):
    """Eight leaves, weighted by the costs: the usual way to a rule that can be read."""
    tree = DecisionTreeClassifier(
        max_leaf_nodes=8, min_samples_leaf=20, class_weight={0: 1, 1: miss}, random_state=0
    )
    return make_pipeline(preparation(train), tree).fit(train, labels).predict(test)


def autogluon(train, labels, miss, test, folder):
    """Seven models, each bagged over five folds and blended by log loss, at the costs' cut-off."""
    from autogluon.tabular import TabularPredictor

    extra_trees = {"extra_trees": True, "ag_args": {"name_suffix": "XT"}}
    models = {"GBM": [{}, extra_trees], "CAT": {}, "XGB": {}, "LR": {}}
    models |= {name: {"criterion": "entropy"} for name in ("RF", "XT")}
    predictor = TabularPredictor("outcome", eval_metric="log_loss", path=folder, verbosity=0).fit(
        train.assign(outcome=labels),
        hyperparameters=models,
        num_bag_folds=5,
        num_cpus=1,
        ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
    )
    return predictor.predict_proba(test)[1] > 1 / (1 + miss)
