"""The advised rule behind scikit-learn's interface."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from ..arrays import Array
from ..dataset.cases import Cases
from ..dataset.dataset import load
from ..dataset.outcome import read_target
from ..errors import InputError
from ..evaluation.analysis import analyse
from ..settings import Settings
from ..tables.cells import spelt
from ..tables.files import as_source
from ..validation.executor import Executor
from ..validation.experiment import OwnEstimators
from .final_fit import fit_model
from .rule import Rule


class RecommendedRule(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts the rare label where the advice is to act, which is rarely at a risk of 0.5."""

    def __init__(self, settings: Settings, own: OwnEstimators) -> None:
        self.settings = settings
        self.own = own

    @classmethod
    def around(cls, rule: Rule, settings: Settings, own: OwnEstimators) -> Self:
        """Its labels are 0 and 1, whatever the table's were."""
        classifier = cls(settings, own)
        classifier.classes_, classifier.rare_index_ = np.array([0, 1]), 1
        classifier.rule_ = rule
        return classifier

    def fit(self, X: Any, y: Any) -> Self:
        """Choose and fit the rule afresh, for any two labels."""
        y = column_or_1d(y)
        check_consistent_length(X, y)
        if pd.isna(y).any() or len(classes := np.unique(y)) != 2:
            raise InputError("Give `y` with exactly two labels, and none missing.")
        self.classes_, self.rare_index_ = classes, self._rare_index(y, classes)
        self._by_position = not hasattr(X, "columns")
        frame = self._frame(X)
        self.n_features_in_ = frame.shape[1]
        if not self._by_position:
            self.feature_names_in_ = np.asarray(frame.columns, object)

        settings = self.settings.model_copy(update={"positive": ("1",), "unknown": ()})
        outcomes = {settings.target: (y == classes[self.rare_index_]).astype(int)}
        dataset = load(frame.assign(**outcomes), settings)
        analysis = analyse(dataset, settings, self.own, Executor(settings.jobs, settings.dask))
        self.rule_ = fit_model(analysis, settings).rule
        return self

    def _rare_index(self, y: Array, classes: Array) -> int:
        """1 out of 0 and 1, the `positive` setting if it is a label, and otherwise the rarer."""
        if set(classes) == {0, 1} and y.dtype != bool:
            return 1
        try:
            [label] = read_target(pd.Series(y), self.settings.positive, False, [""]).labels
            return [spelt(each) for each in classes].index(label)
        except ValueError:
            return int((y == classes[1]).mean() <= 0.5)

    def predict_proba(self, X: Any) -> Array:
        cases = self._cases(X)
        risks = self.rule_.risks(cases)[0]
        return np.column_stack([1 - risks, risks] if self.rare_index_ else [risks, 1 - risks])

    def predict(self, X: Any) -> Array:
        cases = self._cases(X)
        flags = self.rule_.predict(cases)[1]
        if flags is None:
            raise InputError(f"The advice is to go by {self.settings.current!r}. Add that column.")
        labels: Array = self.classes_[np.where(flags, self.rare_index_, 1 - self.rare_index_)]
        return labels

    def _cases(self, X: Any) -> Cases:
        check_is_fitted(self)
        rows = self.rule_.reader.read(self._frame(X))
        if rows.unlike_training:
            listed = ", ".join(rows.unlike_training)
            warnings.warn(f"No longer like the training rows: {listed}.", stacklevel=3)
        return rows.cases

    def _frame(self, X: Any) -> pd.DataFrame:
        if getattr(self, "_by_position", False):
            rows = X.toarray() if hasattr(X, "toarray") else np.asarray(X)
            return pd.DataFrame(rows).infer_objects().add_prefix("x")
        if not (hasattr(X, "columns") and isinstance(frame := as_source(X), pd.DataFrame)):
            raise InputError("Give a DataFrame with the training table's column names.")
        return frame

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags
