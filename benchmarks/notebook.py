"""The speed baseline: two models under six strategies, on all cores. Usage: notebook.py TABLE"""

import sys

from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import ClusterCentroids, RandomUnderSampler
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict

from rivals import FOLDS, preparation
from tables import usable

SAMPLERS = RandomOverSampler, SMOTE, RandomUnderSampler, ClusterCentroids


def main():
    table, labels = usable(sys.argv[1])
    strategies = [("passthrough", None), ("passthrough", "balanced")]
    strategies += [(sampler(random_state=0), None) for sampler in SAMPLERS]
    for model in LogisticRegression(max_iter=1000), HistGradientBoostingClassifier(random_state=0):
        for sampler, weights in strategies:
            steps = make_pipeline(
                preparation(table), sampler, model.set_params(class_weight=weights)
            )
            risks = cross_val_predict(
                steps, table, labels, cv=FOLDS, method="predict_proba", n_jobs=-1
            )
            print(model, sampler, average_precision_score(labels, risks[:, 1]))


if __name__ == "__main__":
    main()
